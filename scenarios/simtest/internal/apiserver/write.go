package apiserver

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// write says who writes to which resource.
type write struct {
	Author
	kind *Kind
	part kube.Part
	// scale means that a write to the main part has come through the scale subresource.
	scale bool
}

func (w write) subresource() string {
	switch {
	case w.scale:
		return "scale"
	case w.part == kube.Status:
		return "status"
	default:
		return ""
	}
}

// Create stores a new object.
func (s *Server) Create(by Author, k *Kind, obj client.Object) (*kube.Object, error) {
	if event, is := obj.(*eventsv1.Event); is {
		if err := Invalid(checkNewEvent(event)...); err != nil {
			return nil, err
		}
		k, obj = s.Storage(k), fromEventsAPI(event)
	}
	if event, is := obj.(*corev1.Event); is {
		s.separateEventName(k, event)
	}
	w := write{Author: by, kind: k}
	stored, err := s.create(w, obj)
	if err == nil && !by.DryRun {
		err = s.trackWrite(w, nil, stored)
	}
	return stored, err
}

func (s *Server) create(w write, obj client.Object) (*kube.Object, error) {
	if w.kind.Namespaced && obj.GetNamespace() == "" {
		return nil, Refuse(ErrBadRequest, "an empty namespace may not be set during creation")
	}
	if obj.GetResourceVersion() != "" {
		return nil, Refuse(kube.ErrInternal, "resourceVersion should not be set on objects to be created")
	}
	if err := s.checkNamespace(w, obj.GetNamespace()); err != nil {
		return nil, err
	}
	o, err := s.admit(w, obj, nil)
	if err != nil {
		return nil, err
	}
	switch taken := s.Get(o.Kind, o.Key); {
	case taken != nil && taken.Terminating():
		return nil, Refuse(kube.ErrAlreadyExists, "the object is being deleted")
	case taken != nil && w.Name == record.User && isImplicitNamespace(taken): // the test has not created this one yet
		return s.overwrite(w, o, taken)
	case taken != nil:
		return nil, kube.ErrAlreadyExists
	case w.DryRun:
		return s.preview(o, nil, w.part), nil
	default:
		return s.Store.Create(w.Name, o)
	}
}

// Update replaces a part of an object.
func (s *Server) Update(by Author, k *Kind, obj client.Object, part kube.Part) (*kube.Object, error) {
	if k.CreatesOnUpdate && part == kube.Main && !s.Exists(k, k.Key(obj.GetNamespace(), obj.GetName())) {
		if uid := obj.GetUID(); uid != "" {
			return nil, preconditionFailed("UID", uid, "")
		}
		obj.SetResourceVersion("")
		return s.Create(by, k, obj)
	}
	if event, is := obj.(*eventsv1.Event); is {
		k, obj = s.Storage(k), fromEventsAPI(event)
	}
	return s.replace(write{Author: by, kind: k, part: part}, obj)
}

// replace is update, with the tracking of managed fields.
func (s *Server) replace(w write, obj client.Object) (*kube.Object, error) {
	before, err := s.Find(w.kind, w.kind.Key(obj.GetNamespace(), obj.GetName()))
	if err != nil {
		return nil, err
	}
	stored, err := s.update(w, obj, before)
	if err == nil && stored != before && !w.DryRun {
		err = s.trackWrite(w, before, stored)
	}
	return stored, err
}

func (s *Server) update(w write, obj client.Object, current *kube.Object) (*kube.Object, error) {
	if current == nil || w.part == kube.Status && !w.kind.HasStatus {
		return nil, kube.ErrNotFound
	}
	if err := w.kind.checkFresh(obj, current); err != nil {
		return nil, err
	}
	o, err := s.admit(w, obj, current)
	if err != nil {
		return nil, err
	}
	return s.overwrite(w, o, current)
}

// overwrite stores an admitted object in place of the current one.
func (s *Server) overwrite(w write, o kube.Object, current *kube.Object) (*kube.Object, error) {
	if w.DryRun {
		return s.preview(o, current, w.part), nil
	}
	o.UID = current.UID
	stored, err := s.Store.Update(w.Name, o, w.part)
	if err == nil && current.Terminating() && s.Get(o.Kind, o.Key) == nil {
		return current.Unstored(&o, w.part), nil
	}
	return stored, err
}

// checkFresh refuses a stale copy. That is a Conflict, whatever else is wrong with the copy.
func (k *Kind) checkFresh(obj client.Object, current *kube.Object) error {
	if uid := ParseUID(obj.GetUID()); uid != 0 && uid != current.UID {
		return preconditionFailed("UID", obj.GetUID(), uidText(current.UID))
	}
	switch version, err := parseVersion(obj.GetResourceVersion()); {
	case err != nil:
		return err
	case version == 0 && k.needsVersion:
		return Invalid(field.Invalid(metadataPath.Child("resourceVersion"), 0, "must be specified for an update"))
	case version != 0 && version != current.ResourceVersion:
		return kube.ErrConflict
	default:
		return nil
	}
}

// preview returns an admitted object as the store would keep it, but with no new resourceVersion.
func (s *Server) preview(o kube.Object, current *kube.Object, part kube.Part) *kube.Object {
	if current != nil {
		return current.Unstored(&o, part)
	}
	o.UID, o.Created, o.Deletion = s.NextUID(), s.Kernel.Now(), nil
	if !o.Kind.NoGeneration {
		o.Generation = 1
	}
	if o.Kind.Protection != "" {
		o.AddFinalizer(o.Kind.Protection)
	}
	return &o
}

// admit takes an object through defaults, mutating webhooks, validation and validating webhooks, and returns it in
// the store's form.
func (s *Server) admit(w write, obj client.Object, current *kube.Object) (o kube.Object, err error) {
	k := w.kind
	s.NoteSent(k, obj)
	if err := s.Use(k); err != nil {
		return o, err
	}
	request := s.admissionRequest(w, k.Key(obj.GetNamespace(), obj.GetName()), current)
	if request != nil {
		if obj, err = s.mutate(request, obj, current); err != nil {
			return o, err
		}
	}
	if o, err = s.validated(w, obj, current); err != nil || request == nil {
		return o, err
	}
	request.Key, request.Object = o.Key, s.document(s.preview(o, current, w.part))
	return o, s.callWebhooks(s.Admission.Validate, request)
}

// validated gives an object its defaults, validates it, and returns it in the store's form. An update has only the
// section that the write is for.
func (s *Server) validated(w write, obj client.Object, current *kube.Object) (o kube.Object, err error) {
	k := w.kind
	if current != nil && (w.part != kube.Status || k.BuiltIn) { // a custom resource's status takes no metadata
		if err := checkDeletion(obj, current, w.part); err != nil {
			return o, err
		}
	}
	b := &body{kind: k, owners: obj.GetOwnerReferences()}
	if w.part == kube.Status {
		b.status, err = k.validatedStatus(obj, current)
	} else {
		b.spec, err = s.validatedSpec(w, obj, current)
	}
	if err == nil && current == nil && k.initialStatus != nil {
		b.status, err = k.encodeStatus(k.initialStatus(obj, Timestamp(s.Kernel.Now())))
	}
	if err != nil {
		return o, err
	}
	o = kube.Object{Kind: &k.Kind, Body: b}
	o.Meta, err = k.storeMeta(obj)
	if err == nil && k.schema != nil {
		err = k.checkCustom(&o, current, w.part)
	}
	return o, cmp.Or(err, k.checkDecoded(&b.spec), k.checkDecoded(&b.status))
}

func (k *Kind) validatedStatus(obj client.Object, current *kube.Object) (section, error) {
	if k.BuiltIn {
		obj.SetOwnerReferences(current.Body.(*body).owners) // a status takes other metadata, but no owners
		if err := k.checkMeta(obj, current); err != nil {
			return section{}, err
		}
	}
	return k.encodeStatus(obj)
}

func (s *Server) validatedSpec(w write, obj client.Object, current *kube.Object) (section, error) {
	k, old := w.kind, w.kind.previous(current)
	if k.prepare != nil {
		k.prepare(s, obj, old)
	}
	s.generateName(k, obj)
	if err := k.checkMeta(obj, current); err != nil {
		return section{}, err
	}
	spec, err := k.encodeSpec(obj)
	if err != nil || k.validate == nil || w.part == kube.Binding {
		return spec, err
	}
	if !k.specDecides {
		return spec, k.validate(s, obj, old)
	}
	change := [2]digest{spec.digest}
	if current != nil {
		change[1] = current.Body.(*body).spec.digest
	}
	_, err = k.validSpecs.get(change, 0, func() (struct{}, error) { return struct{}{}, k.validate(s, obj, old) })
	return spec, err
}

// previous returns the stored object for the kind's rules. It is nil on a create, and if the kind has no rules.
func (k *Kind) previous(current *kube.Object) client.Object {
	if current == nil || k.prepare == nil && k.validate == nil {
		return nil
	}
	return withoutManagedFields(current)
}

// generateName names an object that has only a generateName.
func (s *Server) generateName(k *Kind, obj client.Object) {
	if obj.GetName() == "" && obj.GetGenerateName() != "" {
		obj.SetName(s.GenerateName(kube.Object{Kind: &k.Kind, Meta: kube.Meta{Key: k.Key(obj.GetNamespace(), ""), GenerateName: obj.GetGenerateName()}}))
	}
}
