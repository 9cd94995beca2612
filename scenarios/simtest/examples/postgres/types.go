package postgres

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Cluster is a primary and two standbys. Its clients connect to the Service of the same name.
type Cluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   ClusterSpec   `json:"spec"`
	Status ClusterStatus `json:"status"`
}

// ClusterSpec is what the user asks for.
type ClusterSpec struct {
	// Synchronous makes each commit wait for one standby.
	Synchronous bool `json:"synchronous,omitempty"`
}

// ClusterStatus is what the operator has decided.
type ClusterStatus struct {
	// Primary is a Pod's name, or "" during an election.
	Primary string `json:"primary,omitempty"`
	// Term counts the elections.
	Term int `json:"term,omitempty"`
}

// ClusterList is a list of clusters.
type ClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Cluster `json:"items"`
}

// AddToScheme registers the types.
func AddToScheme(s *runtime.Scheme) error {
	version := schema.GroupVersion{Group: "postgres.example.com", Version: "v1"}
	s.AddKnownTypes(version, new(Cluster), new(ClusterList))
	metav1.AddToGroupVersion(s, version)
	return nil
}

// DeepCopyObject implements [runtime.Object].
func (c *Cluster) DeepCopyObject() runtime.Object {
	copied := *c
	c.DeepCopyInto(&copied.ObjectMeta)
	return &copied
}

// DeepCopyObject implements [runtime.Object].
func (l *ClusterList) DeepCopyObject() runtime.Object {
	copied := *l
	l.DeepCopyInto(&copied.ListMeta)
	copied.Items = slices.Clone(l.Items)
	for i := range l.Items {
		l.Items[i].DeepCopyInto(&copied.Items[i].ObjectMeta)
	}
	return &copied
}
