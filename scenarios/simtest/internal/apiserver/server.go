package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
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

	// used are the kinds that the trial has used, in order of first use.
	used        []*Kind
	versions    map[schema.GroupKind]*Kind
	fieldOwners map[kube.UID]*fieldOwners
}

// New returns a server over a store.
func New(store *kube.Server, kinds *Registry) *Server {
	s := &Server{Server: store, Registry: kinds, versions: map[schema.GroupKind]*Kind{}, fieldOwners: map[kube.UID]*fieldOwners{}}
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
}

// Use records that the trial uses a kind. It refuses a second version of one: versions are stored separately, so
// the second would seem to have no objects.
func (s *Server) Use(k *Kind) error {
	switch first := s.versions[k.GVK.GroupKind()]; first {
	case k:
	case nil:
		s.versions[k.GVK.GroupKind()], s.used = k, append(s.used, k)
	default:
		return Unsupported("conversion between versions: %s is used as both %s and %s", k.Name, first.GVK.GroupVersion(), k.GVK.GroupVersion())
	}
	return nil
}

// Used returns the kinds that the trial has used.
func (s *Server) Used() []*Kind { return s.used }

// Object returns a new copy of a stored object, in the form that its kind is kept in.
func (s *Server) Object(o *kube.Object) client.Object {
	obj := withoutManagedFields(o)
	if l := s.fieldOwners[o.UID]; l != nil && l.applied {
		obj.SetManagedFields(l.copyEntries())
	}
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

// Objects is like Object, for several.
func (s *Server) Objects(stored []*kube.Object) []client.Object {
	objects := make([]client.Object, len(stored))
	for i, o := range stored {
		objects[i] = s.Object(o)
	}
	return objects
}

// Create stores a new object.
func (s *Server) Create(by Author, k *Kind, obj client.Object) (*kube.Object, error) {
	stored, err := s.create(by.Name, k, obj)
	if err == nil {
		err = s.trackWrite(by.Manager, nil, stored, kube.Main)
	}
	return stored, err
}

func (s *Server) create(by string, k *Kind, obj client.Object) (*kube.Object, error) {
	if k.Namespaced && obj.GetNamespace() == "" {
		return nil, Refuse(ErrBadRequest, "an empty namespace may not be set during creation")
	}
	if obj.GetResourceVersion() != "" {
		return nil, Refuse(kube.ErrInternal, "resourceVersion should not be set on objects to be created")
	}
	if err := s.checkNamespace(k, obj); err != nil {
		return nil, err
	}
	o, err := s.admit(k, obj, nil, kube.Main)
	if err != nil {
		return nil, err
	}
	if k.initialStatus != nil {
		if o.Body.(*body).status, err = k.encodeStatus(k.initialStatus(obj, Timestamp(s.Kernel.Now()))); err != nil {
			return nil, err
		}
	}
	if taken := s.Get(o.Kind, o.Key); taken != nil && taken.Terminating() {
		return nil, Refuse(kube.ErrAlreadyExists, "the object is being deleted")
	}
	return s.Store.Create(by, o)
}

// Update replaces a part of an object.
func (s *Server) Update(by Author, k *Kind, obj client.Object, part kube.Part) (*kube.Object, error) {
	before := s.Get(&k.Kind, k.Key(obj.GetNamespace(), obj.GetName()))
	stored, err := s.update(by.Name, k, obj, before, part)
	if err == nil && stored != before {
		err = s.trackWrite(by.Manager, before, stored, part)
	}
	return stored, err
}

func (s *Server) update(by string, k *Kind, obj client.Object, current *kube.Object, part kube.Part) (*kube.Object, error) {
	if current == nil || part == kube.Status && !k.HasStatus {
		return nil, kube.ErrNotFound
	}
	// A stale copy is a Conflict, whatever else is wrong with it.
	if uid := ParseUID(obj.GetUID()); uid != 0 && uid != current.UID {
		return nil, preconditionFailed("UID", obj.GetUID(), uidText(current.UID))
	}
	switch version, err := parseVersion(obj.GetResourceVersion()); {
	case err != nil:
		return nil, err
	case version == 0 && !k.UnconditionalUpdates:
		return nil, Refuse(kube.ErrInvalid, "metadata.resourceVersion: must be specified for an update")
	case version != 0 && version != current.ResourceVersion:
		return nil, kube.ErrConflict
	}
	if part != kube.Status || k.BuiltIn { // a custom resource's status takes no metadata
		if err := checkDeletion(obj, current); err != nil {
			return nil, err
		}
	}
	o, err := s.admit(k, obj, current, part)
	if err != nil {
		return nil, err
	}
	stored, err := s.Store.Update(by, o, part)
	if err == nil && current.Terminating() && s.Get(o.Kind, o.Key) == nil {
		return current.Unstored(&o, part), nil
	}
	return stored, err
}

// admit gives an object its defaults, validates it, and returns it in the store's form. Only the section that the
// write is for is filled in.
func (s *Server) admit(k *Kind, obj client.Object, current *kube.Object, part kube.Part) (o kube.Object, err error) {
	s.NoteSent(k, obj)
	if err := s.Use(k); err != nil {
		return o, err
	}
	if k.schema != nil {
		if obj, err = k.conform(obj); err != nil {
			return o, err
		}
	}
	b := &body{kind: k, owners: obj.GetOwnerReferences()}
	if part == kube.Status {
		b.status, err = k.encodeStatus(obj)
	} else {
		err = s.check(k, obj, current, part)
		if err == nil {
			b.spec, err = k.encodeSpec(obj)
		}
	}
	if err != nil {
		return o, err
	}
	o = kube.Object{Kind: &k.Kind, Body: b}
	o.Meta, err = k.storeMeta(obj)
	return o, err
}

func (s *Server) check(k *Kind, obj client.Object, current *kube.Object, part kube.Part) error {
	var old client.Object
	if current != nil && (k.prepare != nil || k.validate != nil) {
		old = withoutManagedFields(current)
	}
	if k.prepare != nil {
		k.prepare(s, obj, old)
	}
	if err := k.checkMeta(obj); err != nil || k.validate == nil || part == kube.Binding {
		return err
	}
	return k.validate(s, obj, old)
}

func (k *Kind) checkMeta(obj client.Object) error {
	checked := metav1.ObjectMeta{
		Name: obj.GetName(), Namespace: k.Key(obj.GetNamespace(), "").Namespace, Labels: obj.GetLabels(), Annotations: obj.GetAnnotations(),
		OwnerReferences: obj.GetOwnerReferences(), Finalizers: obj.GetFinalizers(),
	}
	if prefix := obj.GetGenerateName(); checked.Name == "" && prefix != "" {
		checked.Name = prefix + "xxxxx"
	}
	validName := k.validName
	if validName == nil {
		validName = validation.NameIsDNSSubdomain
	}
	return Invalid(validation.ValidateObjectMeta(&checked, k.Namespaced, validName, field.NewPath("metadata"))...)
}

// Invalid returns the Invalid error for some field errors, or nil if there are none.
func Invalid(errs ...*field.Error) error {
	if len(errs) == 0 {
		return nil
	}
	// Errors about a map's keys come in any order.
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	refusal := &refusalError{reason: kube.ErrInvalid, detail: field.ErrorList(errs).ToAggregate().Error()}
	for _, f := range errs {
		refusal.causes = append(refusal.causes, metav1.StatusCause{Type: metav1.CauseType(f.Type), Message: f.ErrorBody(), Field: f.Field})
	}
	return refusal
}
