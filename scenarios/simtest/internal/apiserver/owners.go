package apiserver

import (
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/loopsim/loopsim/sim/kube"
)

// CollectGarbage starts the garbage collector, which resolves owner references as the real one does.
func (s *Server) CollectGarbage() { s.CollectGarbageWith(s.ownerKind) }

// ownerKind is a [kube.OwnerResolver]. A reference is valid if the server serves its apiVersion
// and kind, and it does not give a cluster-scoped object a namespaced owner.
func (s *Server) ownerKind(dependent *kube.Object, ref kube.OwnerRef) *kube.Kind {
	k, err := s.Kind(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind))
	if err != nil || !s.serves(k) || k.Namespaced && dependent.Namespace == "" {
		return nil
	}
	if stored := s.versions[k.GVK.GroupKind()]; stored != nil { // every served version shows the same objects
		return &stored.Kind
	}
	return &k.Kind
}

// serves reports whether a kind is known to exist. A registry with no definitions makes up
// any custom kind that it is asked for, so it would accept a misspelled group or version.
func (s *Server) serves(k *Kind) bool {
	for _, d := range s.definitions {
		if d.Spec.Group == k.GVK.Group && d.Spec.Names.Kind == k.GVK.Kind {
			return slices.ContainsFunc(d.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
				return v.Name == k.GVK.Version && v.Served
			})
		}
	}
	return k.BuiltIn || s.Scheme.Recognizes(k.GVK) || s.versions[k.GVK.GroupKind()] == k
}
