package process

import (
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/rbac"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/informer"
)

// store is the cache of one kind: the simulator's informer, with field indexes and listeners.
type store struct {
	cache *sharedCache
	kind  *apiserver.Kind
	scope *scope
	// informer is nil until the cache has started.
	informer *informer.Informer
	synced   latch
	// waiting are called once it has synced.
	waiting   []func()
	listeners []*listener
	indexes   []*index
}

// index has the keys of the cached objects, by the values of a field.
type index struct {
	field   string
	extract func(*kube.Object) []string
	keys    map[string]map[kube.Key]bool
	values  map[kube.Key][]string
}

func newStore(c *sharedCache, k *apiserver.Kind) *store {
	return &store{cache: c, kind: k, scope: c.scopes.of(k), synced: make(latch)}
}

func (s *store) start() {
	if s.informer != nil {
		return
	}
	c := s.cache
	if err := c.Server.Use(s.kind); err != nil {
		c.kernel.Halt(err)
	} else if s.kind.Housekeeping {
		c.kernel.Halt(apiserver.Unsupported("watching or caching %ss", s.kind.Name))
	}
	if err := s.authorize(); err != nil {
		c.kernel.Halt(fmt.Errorf("the cache of %s cannot start: %w", s.kind.Name, err))
	}
	s.informer = c.guest.Inform(&s.kind.Kind, c.unscoped, s.listed)
	s.informer.Cached = func(old, now *kube.Object) {
		for _, x := range s.indexes {
			x.replace(old, now)
		}
	}
	s.informer.Handle(func(e informer.Event) {
		for _, l := range s.listeners {
			l.push(e)
		}
	})
	if period := s.scope.syncPeriod; period > 0 { // the real one is spread by a tenth either way
		c.every(time.Duration((0.9+0.2*c.guest.Conn.Stream("syncPeriod/"+s.kind.Name).Float64())*float64(period))+1, s.informer.Resync)
	}
}

// authorize checks the calls of the manager's informer. The watch of another client is authorized as it is requested.
func (s *store) authorize() error {
	if s.cache.policy == nil || s.cache.unscoped {
		return nil
	}
	namespaces := slices.Sorted(maps.Keys(s.scope.namespaces))
	if len(namespaces) == 0 || !s.kind.Namespaced {
		namespaces = []string{metav1.NamespaceAll}
	}
	for _, namespace := range namespaces {
		for _, verb := range []string{"list", "watch"} {
			request := rbac.Request{Verb: verb, Group: s.kind.Resource.Group, Resource: s.kind.Resource.Resource, Namespace: namespace}
			if err := s.cache.policy.Authorize(request); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *store) listed() {
	close(s.synced)
	s.cache.Gate.Wake(gate.Actor{}, func() {}) // whoever waits on that is now running
	for _, l := range s.listeners {
		l.wake()
	}
	for _, done := range s.waiting {
		done()
	}
	s.waiting = nil
	s.cache.release()
}

// objects returns what a read of the store finds.
func (s *store) objects() *kube.Index {
	if s.informer == nil {
		return s.cache.Server.Index(&s.kind.Kind)
	}
	return s.informer.Cache()
}

// copyOf returns a new copy of a cached object, as its transform leaves it.
func (s *store) copyOf(o *kube.Object) (obj client.Object) {
	obj = s.cache.Server.Object(o)
	if transform := s.scope.transform(o.Namespace); transform != nil {
		defer s.cache.catchLocked("the cache's transform")
		out, err := transform(obj)
		if changed, ok := out.(client.Object); ok && err == nil {
			return changed
		}
		s.cache.kernel.Halt(fmt.Errorf("the cache's transform failed on %s %s: %w", s.kind.Name, o.Name, err))
	}
	return obj
}

// view is like copyOf, in the form of another object.
func (s *store) view(o *kube.Object, form client.Object) client.Object {
	obj, err := s.kind.As(form, s.copyOf(o))
	if err != nil {
		s.cache.kernel.Halt(fmt.Errorf("%s %s cannot be read as a %T: %w", s.kind.Name, o.Name, form, err))
	}
	return obj
}

func (s *store) index(field string) *index {
	if i := slices.IndexFunc(s.indexes, func(x *index) bool { return x.field == field }); i >= 0 {
		return s.indexes[i]
	}
	return nil
}

func (s *store) addIndex(field string, extract func(*kube.Object) []string) error {
	if s.index(field) != nil {
		return fmt.Errorf("indexer conflict: map[field:%s:{}]", field)
	}
	x := &index{field: field, extract: extract, keys: map[string]map[kube.Key]bool{}, values: map[kube.Key][]string{}}
	s.indexes = append(s.indexes, x)
	if s.informer != nil {
		for _, o := range s.informer.Objects(nil) {
			x.replace(nil, o)
		}
	}
	return nil
}

func (x *index) replace(old, now *kube.Object) {
	if old != nil {
		for _, value := range x.values[old.Key] {
			delete(x.keys[value], old.Key)
			if len(x.keys[value]) == 0 {
				delete(x.keys, value)
			}
		}
		delete(x.values, old.Key)
	}
	if now == nil {
		return
	}
	x.values[now.Key] = x.extract(now)
	for _, value := range x.values[now.Key] {
		if x.keys[value] == nil {
			x.keys[value] = map[kube.Key]bool{}
		}
		x.keys[value][now.Key] = true
	}
}

// with returns the objects of a cache that have a value, in any order.
func (x *index) with(value string, from *kube.Index) (objects []*kube.Object) {
	for key := range x.keys[value] {
		objects = append(objects, from.Get(key))
	}
	return objects
}
