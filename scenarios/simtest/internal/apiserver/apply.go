package apiserver

import (
	"errors"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/loopsim/loopsim/sim/kube"
)

// maxPendingWrites is how many writes fieldOwners holds before it processes them, to bound its memory.
const maxPendingWrites = 256

// fieldOwners tracks which manager owns which fields of an object. That costs more than all the rest of a write,
// and only server-side apply needs it. So until the first apply, the writes are only saved.
type fieldOwners struct {
	entries []metav1.ManagedFieldsEntry
	unread  []entry
	applied bool
}

type entry struct {
	manager       string
	before, after *kube.Object
	part          kube.Part
}

func (l *fieldOwners) copyEntries() []metav1.ManagedFieldsEntry {
	copied := make([]metav1.ManagedFieldsEntry, len(l.entries))
	for i := range l.entries {
		l.entries[i].DeepCopyInto(&copied[i])
	}
	return copied
}

func (s *Server) ownersOf(of *kube.Object) *fieldOwners {
	l := s.fieldOwners[of.UID]
	if l == nil {
		l = new(fieldOwners)
		s.fieldOwners[of.UID] = l
	}
	return l
}

// trackWrite records a write that is not an apply.
func (s *Server) trackWrite(manager string, before, after *kube.Object, part kube.Part) error {
	if s.Get(after.Kind, after.Key) == nil { // that write was its last
		return nil
	}
	l := s.ownersOf(after)
	l.unread = append(l.unread, entry{manager, before, after, part})
	if l.applied || len(l.unread) >= maxPendingWrites {
		return l.catchUp()
	}
	return nil
}

func (l *fieldOwners) catchUp() error {
	for _, e := range l.unread {
		k := KindOf(e.after)
		managers, err := k.fieldManagers()
		before, beforeErr := k.unstructured(e.before, l.entries)
		after, afterErr := k.unstructured(e.after, nil)
		if err = errors.Join(err, beforeErr, afterErr); err != nil {
			return err
		}
		l.entries = managers[subresource(e.part)].UpdateNoErrors(before, after, e.manager).(metav1.Object).GetManagedFields()
	}
	l.unread = nil
	return nil
}

func subresource(part kube.Part) int {
	if part == kube.Status {
		return 1
	}
	return 0
}

// unstructured returns a stored object, or an empty one for nil, as the field manager takes it.
func (k *Kind) unstructured(o *kube.Object, entries []metav1.ManagedFieldsEntry) (*unstructured.Unstructured, error) {
	u := new(unstructured.Unstructured)
	u.SetGroupVersionKind(k.GVK)
	if o == nil {
		return u, nil
	}
	err := k.Fill(u, withoutManagedFields(o), true)
	u.SetManagedFields(entries)
	if k.HasStatus && o.Body.(*body).status.text == nil {
		delete(u.Object, "status")
	}
	return u, err
}

// apply merges a manager's whole intent into an object, and creates it if need be.
func (s *Server) apply(by Author, k *Kind, key kube.Key, p Patch, part kube.Part) (*kube.Object, error) {
	intent, err := k.readIntent(key, p.Data, part)
	if err != nil {
		return nil, err
	}
	current, l := s.Get(&k.Kind, key), new(fieldOwners)
	switch {
	case current != nil:
		l = s.ownersOf(current)
	case part == kube.Status:
		return nil, kube.ErrNotFound
	case intent.GetUID() != "":
		return nil, Refuse(kube.ErrConflict, "uid mismatch: the object to apply has a UID, and none exists")
	}
	merged, err := k.merge(l, current, intent, by.Manager, p.Force, part)
	if err != nil {
		return nil, err
	}
	obj, err := k.Decode(merged)
	if err != nil {
		return nil, err
	}
	var stored *kube.Object
	if current == nil {
		obj.SetResourceVersion("")
		stored, err = s.create(write{Author: by, kind: k}, obj)
	} else {
		stored, err = s.update(write{Author: by, kind: k, part: part}, obj, current)
	}
	if err == nil && !by.DryRun && s.Get(&k.Kind, key) != nil {
		s.fieldOwners[stored.UID] = &fieldOwners{entries: merged.GetManagedFields(), applied: true}
	}
	return stored, err
}

// readIntent leaves out what the part does not take, so that no manager comes to own it.
func (k *Kind) readIntent(key kube.Key, data []byte, part kube.Part) (*unstructured.Unstructured, error) {
	intent := new(unstructured.Unstructured)
	if err := yaml.Unmarshal(data, &intent.Object); err != nil {
		return nil, Refuse(ErrBadRequest, err.Error())
	}
	if intent.GroupVersionKind() != k.GVK {
		return nil, Refuse(ErrBadRequest, "invalid object type: "+intent.GroupVersionKind().String())
	}
	maps.DeleteFunc(intent.Object, func(name string, _ any) bool {
		return k.HasStatus && !slices.Contains([]string{"apiVersion", "kind", "metadata"}, name) && (name == "status") != (part == kube.Status)
	})
	intent.SetName(key.Name)
	intent.SetNamespace(key.Namespace)
	return intent, nil
}

func (k *Kind) merge(l *fieldOwners, current *kube.Object, intent *unstructured.Unstructured, manager string, force bool, part kube.Part) (*unstructured.Unstructured, error) {
	managers, err := k.fieldManagers()
	if err = errors.Join(err, l.catchUp()); err != nil {
		return nil, err
	}
	live, err := k.unstructured(current, l.entries)
	if err != nil {
		return nil, err
	}
	merged, err := managers[subresource(part)].Apply(live, intent, manager, force)
	switch status, isStatus := errors.AsType[*apierrors.StatusError](err); {
	case err == nil:
		return merged.(*unstructured.Unstructured), nil
	case isStatus && status.ErrStatus.Details != nil:
		return nil, &refusalError{kube.Error(status.ErrStatus.Reason), status.Error(), status.ErrStatus.Details.Causes}
	case isStatus:
		return nil, Refuse(kube.Error(status.ErrStatus.Reason), status.Error())
	default:
		return nil, Refuse(kube.ErrInternal, err.Error())
	}
}
