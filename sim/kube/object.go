package kube

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Key names an object of a known kind.
type Key struct {
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// UID distinguishes an object from any earlier or later object with the same name. UIDs increase in order of
// creation.
type UID int64

// OwnerRef points from an object to one that it belongs to.
type OwnerRef struct {
	Kind       string `json:"kind"`
	Name       string `json:"name"`
	UID        UID    `json:"uid"`
	Controller bool   `json:"controller,omitempty"`
	// Blocks makes a foreground deletion of the owner wait for this dependent.
	Blocks bool `json:"blockOwnerDeletion,omitempty"`
	// APIVersion is empty where a kind's name alone identifies it, as in all that scripts see.
	APIVersion string `json:"apiVersion,omitempty" script:"-"`
}

// Deletion records that an object has been deleted, and can stay until Deadline.
type Deletion struct {
	Deadline sim.Time
	Grace    time.Duration
}

// Meta is what every object has. Its maps, slices and Deletion are shared between
// copies: replace them, and never change them in place.
type Meta struct {
	Key
	// GenerateName is the prefix of a name for the server to make up.
	GenerateName    string
	UID             UID
	ResourceVersion int64
	// Generation rises with each change of spec, and when deletion begins.
	Generation int64
	Created    sim.Time
	Deletion   *Deletion
	Owners     []OwnerRef
	// Finalizers keep a deleted object in the store until their controllers remove them.
	Finalizers []string

	Labels, Annotations Labels
}

// Terminating reports whether the object has been deleted but is still stored.
func (m *Meta) Terminating() bool { return m.Deletion != nil }

// Controller returns the one owner that manages the object, or the zero OwnerRef.
func (m *Meta) Controller() OwnerRef {
	for _, owner := range m.Owners {
		if owner.Controller {
			return owner
		}
	}
	return OwnerRef{}
}

// OwnerKey returns the key of the object's controller, which shares its namespace.
func (m *Meta) OwnerKey() Key { return Key{Namespace: m.Namespace, Name: m.Controller().Name} }

// Object is one version of an object of any kind. Once stored, it never changes.
type Object struct {
	Meta
	Kind *Kind
	Body Body
}

func (o *Object) raiseGeneration() {
	if !o.Kind.NoGeneration {
		o.Generation++
	}
}

// Active counts the objects that are not terminating.
func Active(objects []*Object) (n int) {
	for _, o := range objects {
		if !o.Terminating() {
			n++
		}
	}
	return n
}

// Body is an object's spec and status, which only its kind understands. The
// arguments of each method are bodies of the same kind.
type Body interface {
	SameSpec(Body) bool
	SameStatus(Body) bool
	// WithStatus returns this spec with another's status, or with none if nil.
	WithStatus(Body) Body
	// Merge returns this body with the fields that differ from before to after.
	Merge(before, after Body) Body
	JSON() (spec, status json.RawMessage, err error)
}

// Kind is what the store needs to know of a sort of object.
type Kind struct {
	Name string
	// Aliases are other spellings of the name, such as kubectl's short one.
	Aliases []string
	// Declared marks a kind that a scenario declares. Its spec and its status are each a [Document].
	Declared bool
	// Outside marks a kind that has no stored objects. It only names calls that do not go to the API server. A fault
	// or a trigger on "any kind" does not match it.
	Outside bool
	// Peer names the destination of such calls. If it is empty, the destination is the name in each call.
	Peer string
	// CountsItsOwn leaves such calls out of a controller's statistics, because the peer counts them.
	CountsItsOwn bool
	// Housekeeping marks a kind whose frequent writes are of no interest, such as Lease renewals. They are not
	// recorded, and "any kind" does not match them.
	Housekeeping bool
	// NoGeneration keeps the generation at 0, as a claim's is.
	NoGeneration bool
	// AnnotationsCount makes a change of annotations raise the generation too, as a Deployment's does.
	AnnotationsCount bool
	// UnconditionalUpdates lets an update without a resourceVersion overwrite. Pods
	// allow that, and custom resources do not. Such a kind also takes labels, annotations and
	// finalizers through its status.
	UnconditionalUpdates bool
	// Protection, if set, is a finalizer that admission gives each new object.
	Protection string
	// Admit, if set, validates a change of spec. It is the last step of the admission chain.
	Admit func(before, after *Object) error
	// Normalize, if set, gives a new object's values their usual spelling.
	Normalize func(Body) Body
	// Grace, if set, says how long an object lingers once deleted.
	Grace func(*Object) time.Duration
	// Node, if set, names the machine that an object is bound to.
	Node func(*Object) string
	// Counted, if set, names the signal that counts the objects which are not terminating.
	Counted string
	// Wants, if set, returns the setpoint that an object holds.
	Wants func(*Object) float64
	// State sums an object up in a word or two.
	State func(*Object) string
	// Describe says what a write changed, other than starting a deletion.
	Describe func(before, after *Object) string
	// Preamble, if set, is a prefix of some texts from Describe, which a viewer can drop to save space.
	Preamble string
	// Notable, if set, picks the changes of status that belong in the account of an incident.
	Notable func(before, after *Object) bool
}

// Covers reports whether a filter on this kind matches another kind. A nil kind matches all kinds that are not
// Outside or Housekeeping.
func (k *Kind) Covers(other *Kind) bool {
	return k == other || k == nil && !other.Outside && !other.Housekeeping
}

// unchanged reports whether writing b over a would change nothing.
func unchanged(a, b *Object) bool {
	return a.Deletion == b.Deletion && slices.Equal(a.Owners, b.Owners) && slices.Equal(a.Finalizers, b.Finalizers) &&
		a.Labels.equal(b.Labels) && a.Annotations.equal(b.Annotations) &&
		a.Body.SameSpec(b.Body) && a.Body.SameStatus(b.Body)
}

// MarshalJSON lays the object out as Kubernetes does, with times in seconds.
func (o *Object) MarshalJSON() ([]byte, error) {
	type metadata struct {
		Key
		GenerateName    string       `json:"generateName,omitempty"`
		UID             UID          `json:"uid"`
		ResourceVersion int64        `json:"resourceVersion"`
		Generation      int64        `json:"generation"`
		Created         record.Time  `json:"creationTimestamp"`
		Deadline        *record.Time `json:"deletionTimestamp,omitempty"`
		Grace           *record.Time `json:"deletionGracePeriodSeconds,omitempty"`
		Owners          []OwnerRef   `json:"ownerReferences,omitempty"`
		Finalizers      []string     `json:"finalizers,omitempty"`
		Labels          Labels       `json:"labels,omitempty"`
		Annotations     Labels       `json:"annotations,omitempty"`
	}
	m := metadata{
		Key: o.Key, GenerateName: o.GenerateName, UID: o.UID, ResourceVersion: o.ResourceVersion,
		Generation: o.Generation, Created: record.Time(o.Created), Owners: o.Owners,
		Finalizers: o.Finalizers, Labels: o.Labels, Annotations: o.Annotations,
	}
	if d := o.Deletion; d != nil {
		m.Deadline, m.Grace = new(record.Time(d.Deadline)), new(record.Time(d.Grace))
	}
	spec, status, err := o.Body.JSON()
	if err != nil {
		return nil, err
	}
	return json.Marshal(struct {
		Kind     string          `json:"kind"`
		Metadata metadata        `json:"metadata"`
		Spec     json.RawMessage `json:"spec"`
		Status   json.RawMessage `json:"status"`
	}{o.Kind.Name, m, spec, status})
}
