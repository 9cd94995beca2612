package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// cacheReader reads a cache, which takes no time. Its errors have the same text as the real cache's.
type cacheReader struct {
	cache *sharedCache
	// ownWrites makes a read wait until the cache holds the incarnation's last write to the kind.
	ownWrites bool
}

// picker returns what a read finds in some objects: the cache's or, for the Recording, the store's.
type picker func(from *kube.Index) []*kube.Object

func (r cacheReader) Get(ctx context.Context, name ctrlclient.ObjectKey, obj ctrlclient.Object, _ ...ctrlclient.GetOption) error {
	s, err := r.ready(ctx, obj, name.Namespace)
	if err != nil {
		r.cache.endHandler(ctx)
		return err
	}
	key := s.kind.Key(name.Namespace, name.Name)
	got := s.read(ctx, key, func(from *kube.Index) []*kube.Object {
		if o := from.Get(key); o != nil {
			return []*kube.Object{o}
		}
		return nil
	})
	if len(got) == 0 {
		return apierrors.NewNotFound(schema.GroupResource{Group: s.kind.GVK.Group, Resource: s.kind.Name}, key.Name)
	}
	return s.kind.Fill(obj, got[0], true)
}

func (r cacheReader) List(ctx context.Context, list ctrlclient.ObjectList, opts ...ctrlclient.ListOption) error {
	o := new(ctrlclient.ListOptions).ApplyOptions(opts)
	if o.Continue != "" {
		return errors.New("continue list option is not supported by the cache")
	}
	s, err := r.ready(ctx, list, o.Namespace)
	if err != nil {
		r.cache.endHandler(ctx)
		return err
	}
	picked := apiserver.Selection{Namespace: o.Namespace, Labels: o.LabelSelector}
	pick := picked.From
	if o.FieldSelector != nil {
		if pick, err = s.byFields(&picked, o.FieldSelector.Requirements()); err != nil {
			return err
		}
	}
	if !s.kind.Namespaced && o.Namespace != "" { // the server would ignore the namespace, but the cache looks in its index
		pick = func(*kube.Index) []*kube.Object { return nil }
	}
	got := s.read(ctx, kube.Key{}, pick)
	if o.Limit > 0 {
		got = got[:min(int64(len(got)), o.Limit)]
	}
	list.SetContinue("continue-not-supported")
	return s.kind.FillList(list, got, true)
}

// ready returns the store of an object's kind, once that can be read.
func (r cacheReader) ready(ctx context.Context, of runtime.Object, namespace string) (*store, error) {
	c := r.cache
	k, err := c.Server.Of(of)
	if err = errors.Join(err, c.blockIfDead()); err != nil {
		return nil, err
	}
	c.Gate.Lock()
	if c.Gate.InCall {
		defer c.Gate.Unlock()
		return c.storeForWebhook(k)
	}
	s, started := c.find(k), c.started
	synced, wanted := s != nil && s.synced.reached(), c.guest.Conn.LastWrite(&k.Kind)
	behind := r.ownWrites && (!synced || s.informer.Version() < wanted)
	c.Gate.Unlock()

	if _, covered := c.scopes.of(k).in(namespace); k.Namespaced && !covered {
		return nil, fmt.Errorf("unable to read %s because of unknown namespace for the cache", namespace)
	}
	switch {
	case !started:
		return nil, new(cache.ErrCacheNotStarted)
	case s == nil && c.strict:
		return nil, &cache.ErrResourceNotCached{GVK: k.GVK}
	case !synced:
		if s, err = c.open(ctx, k, true); err != nil {
			return nil, apierrors.NewTimeoutError(fmt.Sprintf("failed waiting for %s Informer to sync", k.Name), 0)
		}
	}
	if behind {
		err = c.await(ctx, "catch up "+k.Name, func(by gate.Actor, done func()) {
			c.callers.send(by, func(worker *client.Context) {
				s.informer.Await(worker, wanted)
				done()
			})
		})
	}
	return s, err
}

// storeForWebhook returns a kind's store without waiting. If that has not synced, it returns one that has no
// informer, and reads the true objects.
func (c *sharedCache) storeForWebhook(k *apiserver.Kind) (*store, error) {
	s := c.find(k)
	if s != nil && s.synced.reached() {
		return s, nil
	}
	direct := newStore(c, k)
	if s != nil {
		direct.indexes = s.indexes
	}
	return direct, cmp.Or(c.Server.Use(k), direct.authorize())
}

// read returns copies of what is picked from the cache.
func (s *store) read(ctx context.Context, key kube.Key, pick picker) []ctrlclient.Object {
	c := s.cache
	c.Gate.Lock()
	defer c.Gate.Unlock()
	got := pick(s.objects())
	c.kernel.Scanned(len(got))
	if c.recorder.On() && !c.Gate.InCall {
		by, truth := c.actor(ctx), c.guest.Conn.FilterScope(pick(c.Server.Index(&s.kind.Kind)))
		c.kernel.DiscountEvent()
		c.Gate.Post(gate.Request{Actor: by, Note: true, Run: c.unlessDead(func() {
			c.recordContext.BeginReconcile(by.Reconcile)
			c.recordContext.NoteRead(client.Query{Kind: &s.kind.Kind, Key: key}, record.FromCache, got, truth, s.informer.Lag())
		})})
	}
	copies := make([]ctrlclient.Object, len(got))
	for i, o := range got {
		copies[i] = s.copyOf(o)
	}
	if len(copies) > 1 && c.kernel.Shuffling() { // the real cache is a map
		c.kernel.Shuffled().Shuffle(len(copies), func(i, j int) { copies[i], copies[j] = copies[j], copies[i] })
	}
	return copies
}

// byFields picks through the indexes that IndexField has made, as the real cache does.
func (s *store) byFields(picked *apiserver.Selection, wanted fields.Requirements) (picker, error) {
	inexact := func(r fields.Requirement) bool {
		return r.Operator != selection.Equals && r.Operator != selection.DoubleEquals
	}
	if len(wanted) == 0 || slices.ContainsFunc(wanted, inexact) {
		return nil, errors.New("non-exact field matches are not supported by the cache")
	}
	s.cache.Gate.Lock()
	defer s.cache.Gate.Unlock()
	indexes := make([]*index, len(wanted))
	for i, r := range wanted {
		indexes[i] = s.index(r.Field)
		if indexes[i] == nil {
			return nil, fmt.Errorf("index with name field:%s does not exist", r.Field)
		}
	}
	return func(from *kube.Index) []*kube.Object {
		cached := new(kube.Index)
		if s.informer != nil {
			cached = s.informer.Cache()
		}
		var objects []*kube.Object
		if from == cached {
			objects = indexes[0].with(wanted[0].Value, cached)
		} else {
			objects = picked.From(from)
		}
		for i, x := range indexes {
			objects = slices.DeleteFunc(objects, func(o *kube.Object) bool {
				if cached.Get(o.Key) == o {
					return !x.keys[wanted[i].Value][o.Key]
				}
				return !slices.Contains(x.extract(o), wanted[i].Value)
			})
		}
		return picked.Among(objects)
	}, nil
}
