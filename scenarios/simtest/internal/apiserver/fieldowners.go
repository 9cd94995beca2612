package apiserver

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// maxPendingWrites is how many writes fieldOwners holds before it processes them, to bound its memory.
const maxPendingWrites = 256

// fieldOwners tracks which manager owns which fields of an object. That costs more than all the rest of a write,
// and only server-side apply needs it. So until the first apply, the writes are only saved.
type fieldOwners struct {
	ownership
	// timed are the entries as clients see them.
	timed   []metav1.ManagedFieldsEntry
	unread  []pendingWrite
	applied bool
	// settled has, for the main resource and the status, the last apply if repeating it would change nothing.
	settled [2]settledApply
}

// ownership is an object's managed fields without their times, so that trials can share it. It never changes.
type ownership struct {
	entries []metav1.ManagedFieldsEntry
	digest  digest
}

type pendingWrite struct {
	write
	at            sim.Time
	before, after *kube.Object
}

// fieldsKey is all that decides what a write does to the managed fields.
type fieldsKey struct {
	owners digest
	// The live object and the written one are each their metadata and a section. An apply has its intent as next.
	liveMetadata, live, nextMetadata, next digest
	manager, subresource                   string
	apply, force                           bool
}

// fieldChange is the field manager's answer to a write. It never changes.
type fieldChange struct {
	ownership
	// touched says which entries get the time of the write.
	touched []bool
	// merged is the result of an apply.
	merged client.Object
}

// newFieldChange takes the managed fields out of an object that a field manager has returned. It was given none
// with a time, so those that have one are those that it touched.
func newFieldChange(result metav1.Object) (*fieldChange, error) {
	c := &fieldChange{ownership: ownership{entries: result.GetManagedFields()}}
	result.SetManagedFields(nil)
	slices.SortFunc(c.entries, compareManagers)
	for i := range c.entries {
		c.touched = append(c.touched, c.entries[i].Time != nil)
		c.entries[i].Time = nil
	}
	text, err := json.Marshal(c.entries)
	c.digest = digestOf(text)
	return c, err
}

func compareManagers(a, b metav1.ManagedFieldsEntry) int {
	return cmp.Or(cmp.Compare(a.Operation, b.Operation), cmp.Compare(a.Manager, b.Manager), cmp.Compare(a.Subresource, b.Subresource))
}

func (l *fieldOwners) advance(c *fieldChange, at sim.Time) {
	timed := slices.Clone(c.entries)
	for i := range timed {
		if c.touched[i] {
			timed[i].Time = new(Timestamp(at))
		} else if was := slices.IndexFunc(l.timed, func(e metav1.ManagedFieldsEntry) bool { return compareManagers(e, timed[i]) == 0 }); was >= 0 {
			timed[i].Time = l.timed[was].Time
		}
	}
	slices.SortStableFunc(timed, func(a, b metav1.ManagedFieldsEntry) int {
		return cmp.Or(cmp.Compare(a.Operation, b.Operation), cmp.Compare(seconds(a.Time), seconds(b.Time)))
	})
	l.ownership, l.timed = c.ownership, timed
}

func seconds(t *metav1.Time) int64 {
	if t == nil {
		return 0
	}
	return t.Unix()
}

func (l *fieldOwners) copyEntries() []metav1.ManagedFieldsEntry {
	copied := make([]metav1.ManagedFieldsEntry, len(l.timed))
	for i := range l.timed {
		l.timed[i].DeepCopyInto(&copied[i])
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
func (s *Server) trackWrite(w write, before, after *kube.Object) error {
	if s.Get(after.Kind, after.Key) == nil { // that write was its last
		return nil
	}
	l := s.ownersOf(after)
	l.unsettle(w.part, before, after)
	l.unread = append(l.unread, pendingWrite{w, s.Kernel.Now(), before, after})
	if l.applied || len(l.unread) >= maxPendingWrites {
		return l.catchUp()
	}
	return nil
}

func (l *fieldOwners) catchUp() error {
	for _, w := range l.unread {
		change, err := w.fieldChange(l.ownership)
		if err != nil {
			return err
		}
		l.advance(change, w.at)
	}
	l.unread = nil
	return nil
}

// fieldChange runs the field manager on a write. That compares two objects, so it is given only what can differ.
func (w *pendingWrite) fieldChange(owners ownership) (*fieldChange, error) {
	k := w.kind
	live, next := partOf(w.before, w.part), partOf(w.after, w.part)
	if w.before != nil && sameMetadata(w.before, w.after) {
		live.metadata, next.metadata = anyMetadata, anyMetadata
	} else if err := errors.Join(live.setMetadata(w.before), next.setMetadata(w.after)); err != nil {
		return nil, err
	}
	key := fieldsKey{
		owners: owners.digest, liveMetadata: digestOf(live.metadata), live: live.digest, nextMetadata: digestOf(next.metadata), next: next.digest,
		manager: w.Manager, subresource: w.subresource(),
	}
	return k.fieldChanges.get(key, len(next.text), func() (*fieldChange, error) {
		managers, err := k.fieldManagers()
		before, beforeErr := live.unstructured(k, owners)
		after, afterErr := next.unstructured(k, ownership{})
		if err = errors.Join(err, beforeErr, afterErr); err != nil {
			return nil, err
		}
		return newFieldChange(managers[w.subresource()].UpdateNoErrors(before, after, w.Manager).(metav1.Object))
	})
}

// objectPart is what a field manager needs of an object for a write to one part. It is empty for no object.
type objectPart struct {
	section
	isStatus bool
	metadata []byte
}

// anyMetadata stands for metadata that a write leaves alone. The field manager knows an existing object by its UID.
var anyMetadata = []byte(`{"uid": "any"}`)

func partOf(o *kube.Object, part kube.Part) objectPart {
	switch {
	case o == nil:
		return objectPart{}
	case part == kube.Status:
		return objectPart{section: o.Body.(*body).status, isStatus: true}
	default:
		return objectPart{section: o.Body.(*body).spec}
	}
}

// setMetadata takes an object's metadata, but for the fields that change by themselves.
func (p *objectPart) setMetadata(o *kube.Object) (err error) {
	if o != nil {
		p.metadata, err = json.Marshal(&metav1.ObjectMeta{
			Name: o.Name, Namespace: o.Namespace, GenerateName: o.GenerateName, UID: uidText(o.UID),
			Labels: o.Labels, Annotations: o.Annotations, Finalizers: o.Finalizers, OwnerReferences: ownerReferences(o),
		})
	}
	return err
}

func (p *objectPart) unstructured(k *Kind, owners ownership) (*unstructured.Unstructured, error) {
	u := &unstructured.Unstructured{Object: map[string]any{}}
	decode := func(name string, text []byte) error {
		var value any
		err := kjson.Unmarshal(text, &value)
		u.Object[name] = value
		return err
	}
	var err error
	if p.text != nil && p.isStatus {
		err = decode("status", p.text)
	} else if p.text != nil {
		err = kjson.Unmarshal(p.text, &u.Object)
		maps.DeleteFunc(u.Object, k.outsideSpec)
	}
	if p.metadata != nil {
		err = errors.Join(err, decode("metadata", p.metadata))
	}
	u.SetGroupVersionKind(k.GVK)
	u.SetManagedFields(owners.entries)
	return u, err
}

// sameMetadata reports whether two versions of an object agree on the metadata that a manager can own.
func sameMetadata(a, b *kube.Object) bool {
	return a == b || maps.Equal(a.Labels, b.Labels) && maps.Equal(a.Annotations, b.Annotations) && slices.Equal(a.Finalizers, b.Finalizers) && slices.Equal(a.Owners, b.Owners)
}
