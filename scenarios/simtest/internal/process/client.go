package process

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

// splitClient is a manager's client: it writes to the server, and mostly reads from the cache.
type splitClient struct {
	*access.Client
	cache        cacheReader
	uncached     []*apiserver.Kind
	unstructured bool
}

func newClient(live *access.Client, shared *sharedCache, o client.Options) (client.Client, error) {
	s := &splitClient{Client: live, cache: cacheReader{shared, readsOwnWrites(o.Cache)}, unstructured: o.Cache.Unstructured}
	for _, obj := range o.Cache.DisableFor {
		k, err := live.Kinds.Of(obj)
		if err != nil {
			return nil, err
		}
		s.uncached = append(s.uncached, k)
	}
	var c client.Client = s
	if ptr.Deref(o.DryRun, false) {
		c = client.NewDryRunClient(c)
	}
	if o.FieldOwner != "" {
		c = client.WithFieldOwner(c, o.FieldOwner)
	}
	if o.FieldValidation != "" {
		c = client.WithFieldValidation(c, client.FieldValidation(o.FieldValidation))
	}
	return c, nil
}

func (s *splitClient) reader(of runtime.Object) client.Reader {
	if _, loose := of.(runtime.Unstructured); loose && !s.unstructured {
		return s.Client
	}
	if s.uncached != nil {
		if k, err := s.Kinds.Of(of); err != nil || slices.Contains(s.uncached, k) {
			return s.Client
		}
	}
	return s.cache
}

func (s *splitClient) Get(ctx context.Context, key client.ObjectKey, obj client.Object, opts ...client.GetOption) error {
	return s.reader(obj).Get(ctx, key, obj, opts...)
}

func (s *splitClient) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	return s.reader(list).List(ctx, list, opts...)
}
