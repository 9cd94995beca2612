package apiserver

import (
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

// Fixture is a built-in object that every trial starts with. It is encoded once, and trials share it.
type Fixture struct {
	Kind schema.GroupVersionKind
	// Object has its defaults already, and is never changed.
	Object client.Object

	once         sync.Once
	spec, status section
}

// SeedFixture stores a fixture, status and all, as if it had been there before time began.
func (s *Server) SeedFixture(f *Fixture) {
	k, _ := s.Kind(f.Kind) // every built-in kind is there
	s.Seed(f.stored(k))
}

func (f *Fixture) stored(k *Kind) kube.Object {
	f.once.Do(func() {
		var err error
		f.spec, err = k.encodeSpec(f.Object)
		if err == nil && k.HasStatus {
			f.status, err = k.encodeStatus(f.Object)
		}
		if err != nil {
			panic(err)
		}
	})
	return kube.Object{
		Kind: &k.Kind, Body: &body{kind: k, spec: f.spec, status: f.status},
		Meta: kube.Meta{Key: k.Key(f.Object.GetNamespace(), f.Object.GetName()), Labels: f.Object.GetLabels(), Annotations: f.Object.GetAnnotations()},
	}
}
