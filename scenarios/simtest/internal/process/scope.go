package process

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// defaultSyncPeriod is controller-runtime's.
const defaultSyncPeriod = 10 * time.Hour

// scopes hold a cache's options for each kind.
type scopes struct {
	defaults scope
	byKind   map[*apiserver.Kind]*scope
}

// scope is which objects of a kind are cached, and how.
type scope struct {
	// namespaces is nil for all namespaces. own has the kind's own options, and defaults the cache's.
	namespaces    map[string]cache.Config
	own, defaults cache.Config
	syncPeriod    time.Duration
}

func newScopes(kinds *apiserver.Registry, o cache.Options) (*scopes, error) {
	defaults := cache.Config{LabelSelector: o.DefaultLabelSelector, FieldSelector: o.DefaultFieldSelector, Transform: o.DefaultTransform}
	s := &scopes{defaults: scope{namespaces: o.DefaultNamespaces, defaults: defaults, syncPeriod: ptr.Deref(o.SyncPeriod, defaultSyncPeriod)}, byKind: map[*apiserver.Kind]*scope{}}
	for obj, by := range o.ByObject {
		k, err := kinds.Of(obj)
		if err != nil {
			return s, err
		}
		own := s.defaults
		own.own, own.syncPeriod = cache.Config{LabelSelector: by.Label, FieldSelector: by.Field, Transform: by.Transform}, ptr.Deref(by.SyncPeriod, own.syncPeriod)
		if by.Namespaces != nil {
			own.namespaces = by.Namespaces
		}
		s.byKind[k] = &own
	}
	return s, nil
}

func (s *scopes) of(k *apiserver.Kind) *scope { return cmp.Or(s.byKind[k], &s.defaults) }

// filter picks the objects that are cached, or is nil if all are.
func (s *scopes) filter() func(*kube.Object) bool {
	if u := &s.defaults; len(s.byKind) == 0 && len(u.namespaces) == 0 && u.defaults.LabelSelector == nil && u.defaults.FieldSelector == nil {
		return nil
	}
	return func(o *kube.Object) bool {
		scope := s.of(apiserver.KindOf(o))
		local, covered := scope.in(o.Namespace)
		picked := apiserver.Selection{
			Labels: first[labels.Selector](local.LabelSelector, scope.own.LabelSelector, scope.defaults.LabelSelector),
			Fields: first[fields.Selector](local.FieldSelector, scope.own.FieldSelector, scope.defaults.FieldSelector),
		}
		return covered && picked.Matches(o)
	}
}

// first returns the first selector that is not nil.
func first[S interface{ Empty() bool }](selectors ...S) (none S) {
	for _, s := range selectors {
		if any(s) != nil {
			return s
		}
	}
	return none
}

// in returns a namespace's own options, and whether it is cached at all.
func (s *scope) in(namespace string) (cache.Config, bool) {
	if local, has := s.namespaces[namespace]; has || namespace == "" || len(s.namespaces) == 0 {
		return local, true
	}
	rest, has := s.namespaces[cache.AllNamespaces]
	return rest, has
}

// transform returns the transform for a namespace, or nil.
func (s *scope) transform(namespace string) toolscache.TransformFunc {
	if local, _ := s.in(namespace); local.Transform != nil {
		return local.Transform
	}
	if s.own.Transform != nil {
		return s.own.Transform
	}
	return s.defaults.Transform
}
