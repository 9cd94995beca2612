package apiserver

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/secrets"
	"github.com/loopsim/loopsim/sim/kube"
)

// Server is one trial's API server. Its methods take no time, and are for the kernel's
// goroutine alone. An object that is passed to one is the server's from then on.
type Server struct {
	*kube.Server
	*Registry
	// Mask knows the values of the Secrets that have been sent.
	Mask secrets.Mask
	// Admission is nil if there are no webhooks.
	Admission Admission
	// Authorize answers a manager's SelfSubjectAccessReviews, and says whether its event recorders may write. If it is
	// nil, everything is allowed. The server does not call it for any other request.
	Authorize func(Request) error

	// used are the kinds that the trial has used, in order of first use.
	used        []*Kind
	versions    map[schema.GroupKind]*Kind
	fieldOwners map[kube.UID]*fieldOwners
	// implicitNamespaces are those that the test has used, for as long as no Namespace is stored.
	implicitNamespaces []string
	eventSinks         map[any]*EventSink
}

// New returns a server over a store.
func New(store *kube.Server, kinds *Registry) *Server {
	s := &Server{Server: store, Registry: kinds, versions: map[schema.GroupKind]*Kind{}, fieldOwners: map[kube.UID]*fieldOwners{}}
	store.SetAdmitter("webhooks", s.admitDelete)
	store.WatchAll(func(e kube.Event) {
		if e.Type == kube.Deleted {
			delete(s.fieldOwners, e.Object.UID)
		}
	})
	return s
}

// Author is who makes a write.
type Author struct {
	// Name is for the Recording, and Manager for the managed fields.
	Name, Manager string
	// DryRun makes the server check a write and answer it, but store nothing.
	DryRun bool
}

// Use records that the trial uses a kind. It refuses a second version of one: versions are stored separately, so
// the second would seem to have no objects.
func (s *Server) Use(k *Kind) error {
	switch first := s.versions[k.GVK.GroupKind()]; first {
	case k:
	case nil:
		s.versions[k.GVK.GroupKind()], s.used = k, append(s.used, k)
		if k.isNamespace() {
			s.revealNamespaces(k)
		}
	default:
		return Unsupported("conversion between versions: %s is used as both %s and %s", k.Name, first.GVK.GroupVersion(), k.GVK.GroupVersion())
	}
	return nil
}

// Find returns an object, or nil, and records that the trial uses its kind.
func (s *Server) Find(k *Kind, key kube.Key) (*kube.Object, error) {
	k = s.Storage(k)
	if err := s.Use(k); err != nil {
		return nil, err
	}
	return s.Get(&k.Kind, key), nil
}

// Exists reports whether [Server.Find] finds an object.
func (s *Server) Exists(k *Kind, key kube.Key) bool {
	o, _ := s.Find(k, key) // whatever is done next meets the error too
	return o != nil
}

// Used returns the kinds that the trial has used.
func (s *Server) Used() []*Kind { return s.used }

// Object returns a new copy of a stored object, in the form that its kind is kept in.
func (s *Server) Object(o *kube.Object) client.Object {
	obj := withoutManagedFields(o)
	s.setManagedFields(obj, o)
	return obj
}

// withoutManagedFields is like [Server.Object], with no managed fields.
func withoutManagedFields(o *kube.Object) client.Object {
	obj := o.Body.(*body).assemble()
	setMetadata(obj, o)
	if KindOf(o).goType == nil {
		obj.GetObjectKind().SetGroupVersionKind(KindOf(o).GVK)
	}
	return obj
}

// document is like [Server.Object], with the apiVersion and kind. A custom resource has only the fields that were
// written, and not the zero values of its Go type.
func (s *Server) document(o *kube.Object) client.Object {
	k := KindOf(o)
	if k.schema == nil {
		obj := s.Object(o)
		obj.GetObjectKind().SetGroupVersionKind(k.GVK)
		return obj
	}
	u := &unstructured.Unstructured{Object: runtime.DeepCopyJSON(o.Body.(*body).fields())}
	u.SetGroupVersionKind(k.GVK)
	setMetadata(u, o)
	s.setManagedFields(u, o)
	return u
}

func (s *Server) setManagedFields(obj client.Object, o *kube.Object) {
	if l := s.fieldOwners[o.UID]; l != nil && l.applied {
		obj.SetManagedFields(l.copyEntries())
	}
}

// Objects is like Object, for several.
func (s *Server) Objects(stored []*kube.Object) []client.Object {
	objects := make([]client.Object, len(stored))
	for i, o := range stored {
		objects[i] = s.Object(o)
	}
	return objects
}
