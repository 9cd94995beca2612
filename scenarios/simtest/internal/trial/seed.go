package trial

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// seed stores the test's objects, and then deletes those that have a deletionTimestamp.
func (w *world) seed() error {
	refused := func(i int, err error) error {
		return &fatalError{Starts, fmt.Sprintf("in Objects, number %d was refused: %v", i+1, err)}
	}
	stored := make([]*kube.Object, 0, len(w.Objects))
	for i, given := range w.Objects {
		o, err := w.store(given, stored)
		if err != nil {
			return refused(i, err)
		}
		stored = append(stored, o)
	}
	for i, o := range stored {
		if w.Objects[i].GetDeletionTimestamp() == nil {
			continue
		}
		if _, err := w.server.Delete(kubectl, apiserver.KindOf(o), o.Key, new(metav1.DeleteOptions)); err != nil {
			return refused(i, err)
		}
	}
	return nil
}

// store creates one of the test's objects, with any status that it has. The earlier objects are already stored.
func (w *world) store(given client.Object, earlier []*kube.Object) (*kube.Object, error) {
	k, err := w.Kinds.Of(given)
	if err != nil {
		return nil, err
	}
	obj, err := k.Decode(given)
	if err != nil {
		return nil, err
	}
	obj.SetNamespace(namespaceOf(obj))
	obj.SetResourceVersion("")
	obj.SetUID("")
	obj.SetDeletionTimestamp(nil)
	obj.SetDeletionGracePeriodSeconds(nil)
	if err := w.link(obj, earlier); err != nil {
		return nil, err
	}
	var withStatus client.Object
	if k.StatusGiven(obj) {
		withStatus = obj.DeepCopyObject().(client.Object)
	}
	o, err := w.server.Create(kubectl, k, obj)
	if err == nil && withStatus != nil {
		withStatus.SetName(o.Name)
		withStatus.SetResourceVersion(w.server.Object(o).GetResourceVersion())
		_, err = w.server.Update(kubectl, k, withStatus, kube.Status)
	}
	return o, k.StatusError(err, given.GetName())
}

// link updates an object's owner references to the test's other objects with the UIDs that the server assigned.
// With the UIDs that the test made up, the object would be garbage collected at once.
func (w *world) link(obj client.Object, earlier []*kube.Object) error {
	refs := obj.GetOwnerReferences()
	for r, ref := range refs {
		for i, owner := range w.Objects {
			if owner.GetName() != ref.Name || owner.GetUID() != ref.UID {
				continue
			}
			k, _ := w.Kinds.Of(owner) // each has been checked
			if k.Name != ref.Kind || k.Namespaced && namespaceOf(owner) != obj.GetNamespace() {
				continue
			}
			if i >= len(earlier) {
				return fmt.Errorf("its owner, %s %s, must come before it", ref.Kind, ref.Name)
			}
			refs[r].UID = w.server.Object(earlier[i]).GetUID()
		}
	}
	obj.SetOwnerReferences(refs)
	return nil
}

func namespaceOf(obj client.Object) string {
	return cmp.Or(obj.GetNamespace(), metav1.NamespaceDefault)
}
