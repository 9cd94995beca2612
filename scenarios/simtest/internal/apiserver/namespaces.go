package apiserver

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	forms "k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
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

// MadeBy is an annotation for the objects that the simulated cluster creates, where no owner or label shows that.
const MadeBy = "loopsim/made-by"

// systemNamespaces are in every cluster. All but the last cannot be deleted.
var systemNamespaces = [...]string{metav1.NamespaceDefault, metav1.NamespaceSystem, metav1.NamespacePublic, corev1.NamespaceNodeLease}

func implicitNamespace(name string) *corev1.Namespace {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{MadeBy: "cluster"}}}
	prepareNamespace(nil, namespace, nil)
	namespace.Status.Phase = corev1.NamespaceActive
	return namespace
}

func isImplicitNamespace(o *kube.Object) bool {
	return KindOf(o).isNamespace() && o.Annotations[MadeBy] != ""
}

// revealNamespaces stores the Namespaces that exist, when the trial first uses that kind. Most trials never do, and
// then have no such objects to store, record or compare.
func (s *Server) revealNamespaces(k *Kind) {
	for _, name := range slices.Concat(systemNamespaces[:], s.implicitNamespaces) {
		fixture := Fixture{Kind: k.GVK, Object: implicitNamespace(name)}
		s.Reveal(fixture.stored(k))
	}
	s.implicitNamespaces = nil
}

// checkNamespace refuses a new object unless its Namespace exists and is not being deleted. The test's own write
// creates a missing Namespace.
func (s *Server) checkNamespace(w write, name string) error {
	if !w.kind.Namespaced {
		return nil
	}
	switch home := s.namespace(name); {
	case home == nil:
		return s.ensureNamespace(w.Author, name)
	case !home.Terminating():
		return nil
	}
	detail := "namespace " + name + " is being terminated"
	return &refusalError{kube.ErrForbidden, detail, []metav1.StatusCause{{Type: corev1.NamespaceTerminatingCause, Message: detail, Field: "metadata.namespace"}}}
}

// ensureNamespace deals with a Namespace that is not stored.
func (s *Server) ensureNamespace(by Author, name string) (err error) {
	k := s.versions[namespaceKind]
	switch {
	case k == nil && (slices.Contains(systemNamespaces[:], name) || slices.Contains(s.implicitNamespaces, name)):
	case by.Name != record.User || len(forms.IsDNS1123Label(name)) > 0:
		return RefuseWith(apierrors.NewNotFound(corev1.Resource("namespaces"), name))
	case by.DryRun:
	case k == nil:
		s.implicitNamespaces = append(s.implicitNamespaces, name)
	default:
		_, err = s.Create(by, k, implicitNamespace(name))
	}
	return err
}

// checkPermanent refuses to delete a Namespace that a cluster cannot do without.
func (k *Kind) checkPermanent(name string) error {
	if k.isNamespace() && slices.Contains(systemNamespaces[:len(systemNamespaces)-1], name) {
		return Refuse(kube.ErrForbidden, "this namespace may not be deleted")
	}
	return nil
}

var namespaceKind = schema.GroupKind{Kind: "Namespace"}

func (k *Kind) isNamespace() bool { return k.GVK.GroupKind() == namespaceKind }

// namespace returns a stored Namespace, or nil.
func (s *Server) namespace(name string) *kube.Object {
	if k := s.versions[namespaceKind]; k != nil {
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
