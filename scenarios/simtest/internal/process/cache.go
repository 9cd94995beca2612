package process

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim/kube"
)

// sharedCache is a manager's cache. It has one store for a kind, whatever forms that is read in.
type sharedCache struct {
	*incarnation
	cacheReader
	scopes  *scopes
	strict  bool
	started bool
	// unscoped means that it feeds the watches of other clients, and not the manager's.
	unscoped bool
	stores   []*store
	// waiting are called once all the stores have synced.
	waiting []func()
}

func (l *incarnation) newCache(o cache.Options) (*sharedCache, error) {
	scopes, err := newScopes(l.Server.Registry, o)
	c := &sharedCache{incarnation: l, scopes: scopes, strict: o.ReaderFailOnMissingInformer}
	c.cacheReader = cacheReader{cache: c}
	l.post(gate.Actor{}, func() { l.guest.Conn.Scope = scopes.filter() })
	return c, err
}

// find returns a kind's store, or nil. The caller holds the lock.
func (c *sharedCache) find(k *apiserver.Kind) *store {
	if i := slices.IndexFunc(c.stores, func(s *store) bool { return s.kind == k }); i >= 0 {
		return c.stores[i]
	}
	return nil
}

// open returns a kind's store, making it if need be. Once the cache has started, it can wait for the first list.
func (c *sharedCache) open(ctx context.Context, k *apiserver.Kind, wait bool) (*store, error) {
	var opened *store
	if err := c.await(ctx, "inform "+k.GVK.String(), func(_ gate.Actor, done func()) {
		s := c.find(k)
		if s == nil {
			s = newStore(c, k)
			c.stores = append(c.stores, s)
		}
		opened = s
		if c.started {
			s.start()
		}
		if wait && c.started && !s.synced.reached() {
			s.waiting = append(s.waiting, done)
		} else {
			done()
		}
	}); err != nil {
		return nil, err
	}
	return opened, nil
}

func (c *sharedCache) GetInformer(ctx context.Context, obj client.Object, opts ...cache.InformerGetOption) (cache.Informer, error) {
	k, err := c.Server.Of(obj)
	if err != nil {
		return nil, c.failOnUnknownKind(err)
	}
	var o cache.InformerGetOptions
	for _, opt := range opts {
		opt(&o)
	}
	s, err := c.open(ctx, k, ptr.Deref(o.BlockUntilSynced, true))
	if err != nil {
		return nil, err
	}
	c.Gate.Lock()
	defer c.Gate.Unlock()
	return &informerHandle{store: s, form: obj, actor: c.actor(ctx)}, nil
}

// failOnUnknownKind ends the trial when a controller watches a kind that does not exist. The real controller would
// retry for two minutes, log, and exit.
func (c *sharedCache) failOnUnknownKind(err error) error {
	c.post(gate.Actor{}, func() { c.Exited(err) })
	return err
}

func (c *sharedCache) GetInformerForKind(ctx context.Context, gvk schema.GroupVersionKind, opts ...cache.InformerGetOption) (cache.Informer, error) {
	made, err := c.Server.Scheme.New(gvk)
	if err != nil {
		return nil, err
	}
	obj, ok := made.(client.Object)
	if !ok {
		return nil, runtime.NewNotRegisteredErrForKind(c.Server.Scheme.Name(), gvk)
	}
	return c.GetInformer(ctx, obj, opts...)
}

func (c *sharedCache) RemoveInformer(context.Context, client.Object) error {
	err := apiserver.Unsupported("RemoveInformer")
	c.halt(err)
	return err
}

func (c *sharedCache) Start(ctx context.Context) error {
	c.post(gate.Actor{}, func() {
		c.started = true
		for _, s := range c.stores {
			s.start()
		}
		c.release()
	})
	<-ctx.Done()
	return nil
}

// WaitForCacheSync returns true after a crash, so that the crashed manager can go on to stop.
func (c *sharedCache) WaitForCacheSync(ctx context.Context) bool {
	c.Gate.Lock()
	synced := c.synced()
	c.Gate.Unlock()
	if synced {
		return true
	}
	select {
	case <-c.request(ctx, "sync", func(_ gate.Actor, done func()) {
		c.waiting = append(c.waiting, done)
		c.release()
	}):
		return true
	case <-c.ctx.Done():
		return true
	case <-ctx.Done():
		return c.ctx.Err() != nil
	}
}

func (c *sharedCache) synced() bool {
	return c.started && !slices.ContainsFunc(c.stores, func(s *store) bool { return !s.synced.reached() })
}

func (c *sharedCache) release() {
	if c.synced() {
		for _, done := range c.waiting {
			done()
		}
		c.waiting = nil
	}
}

func (c *sharedCache) IndexField(ctx context.Context, obj client.Object, field string, extract client.IndexerFunc) error {
	k, err := c.Server.Of(obj)
	if err != nil {
		return err
	}
	s, err := c.open(ctx, k, false)
	if err != nil {
		return err
	}
	c.Gate.Lock()
	defer c.Gate.Unlock()
	return s.addIndex(field, func(o *kube.Object) []string {
		defer c.catchLocked("an index function")
		return extract(s.view(o, obj))
	})
}
