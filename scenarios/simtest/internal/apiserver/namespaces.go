package apiserver

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

func prepareNamespace(_ *Server, namespace, old *corev1.Namespace) {
	if namespace.Name != "" {
		metav1.SetMetaDataLabel(&namespace.ObjectMeta, corev1.LabelMetadataName, namespace.Name)
	}
	if spec := &namespace.Spec; old != nil {
		spec.Finalizers = old.Spec.Finalizers
	} else if !slices.Contains(spec.Finalizers, corev1.FinalizerKubernetes) {
		spec.Finalizers = append(spec.Finalizers, corev1.FinalizerKubernetes)
	}
}

func initialNamespaceStatus(client.Object, metav1.Time) client.Object {
	return &corev1.Namespace{Status: corev1.NamespaceStatus{Phase: corev1.NamespaceActive}}
}

// namespaceGrace is too short to show in an object. It stands for the finalizer in a Namespace's
// spec: it keeps a deleted one in the store until whoever empties it says that it is done.
func namespaceGrace(*kube.Object) time.Duration { return time.Nanosecond }

// checkNamespace refuses a new object in a Namespace that is being deleted. A Namespace that was never created is
// accepted.
func (s *Server) checkNamespace(k *Kind, obj client.Object) error {
	namespaces := s.versions[corev1.SchemeGroupVersion.WithKind("Namespace").GroupKind()]
	if namespaces == nil || !k.Namespaced {
		return nil
	}
	if home := s.Get(&namespaces.Kind, kube.Key{Name: obj.GetNamespace()}); home == nil || !home.Terminating() {
		return nil
	}
	detail := "namespace " + obj.GetNamespace() + " is being terminated"
	return &refusalError{kube.ErrForbidden, detail, []metav1.StatusCause{{Type: corev1.NamespaceTerminatingCause, Message: detail, Field: "metadata.namespace"}}}
}

func (k *Kind) isNamespace() bool { return k.GVK.Group == "" && k.GVK.Kind == "Namespace" }

// namespace returns a stored Namespace, or nil.
func (s *Server) namespace(name string) *kube.Object {
	if k := s.versions[schema.GroupKind{Kind: "Namespace"}]; k != nil {
		return s.Get(&k.Kind, kube.Key{Name: name})
	}
	return nil
}

// namespaceLabels returns the labels of a Namespace, whether or not it is stored.
func (s *Server) namespaceLabels(name string) map[string]string {
	if o := s.namespace(name); o != nil {
		return o.Labels
	}
	return map[string]string{corev1.LabelMetadataName: name}
}
