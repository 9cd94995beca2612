//go:build fidelity

package pool

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	builtin "k8s.io/client-go/kubernetes/scheme"
)

// Definition is the file with the kind's, as seen from a folder of the suite.
const Definition = "../testdata/pools.yaml"

// Version is the kind's.
var Version = schema.GroupVersion{Group: "example.com", Version: "v1"}

// Scheme has Pool, and Kubernetes' own types.
var Scheme = func() *runtime.Scheme {
	s := runtime.NewScheme()
	if err := builtin.AddToScheme(s); err != nil {
		panic(err)
	}
	s.AddKnownTypes(Version, new(Pool))
	s.AddKnownTypeWithName(Version.WithKind("PoolList"), new(List))
	metav1.AddToGroupVersion(s, Version)
	return s
}()

// Pool asks for some Pods.
type Pool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   Spec   `json:"spec"`
	Status Status `json:"status,omitzero"`
}

// Spec is what a Pool asks for.
type Spec struct {
	Replicas int `json:"replicas"`
	// Spares has no effect. It is a second field for two writers to share the spec by.
	Spares int `json:"spares,omitempty"`
}

// Status is what the operator last saw.
type Status struct {
	Replicas int `json:"replicas,omitempty"`
}

// List is one of Pools.
type List struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Pool `json:"items"`
}

// DeepCopyObject implements [runtime.Object].
func (p *Pool) DeepCopyObject() runtime.Object {
	copied := *p
	p.DeepCopyInto(&copied.ObjectMeta)
	return &copied
}

// DeepCopyObject implements [runtime.Object].
func (l *List) DeepCopyObject() runtime.Object {
	copied := &List{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for i := range l.Items {
		copied.Items = append(copied.Items, *l.Items[i].DeepCopyObject().(*Pool))
	}
	return copied
}
