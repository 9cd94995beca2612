package kube

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Store holds the one true copy of every object. Its methods take no time and
// never fail by chance; latency and faults belong to the client. Each write
// names its author, for the Recording.
type Store struct {
	kernel   *sim.Kernel
	recorder *record.Recorder
	names    *rand.Rand
	tables   []*table
	version  int64
	lastUID  UID
	// author and lastKind are those of the last write.
	author    string
	lastKind  *Kind
	history   history
	gates     []Gate
	admission []admissionStep
	watchers  []func(Event) // of every kind
}

type table struct {
	kind *Kind
	Index
	watchers []func(Event)
	catchUp  func(Key)
}

// NewStore returns an empty store.
func NewStore(k *sim.Kernel, r *record.Recorder) *Store {
	return &Store{kernel: k, recorder: r, names: k.Stream("generated names")}
}

func (s *Store) table(kind *Kind) *table {
	for _, t := range s.tables {
		if t.kind == kind {
			return t
		}
	}
	t := &table{kind: kind}
	s.tables = append(s.tables, t)
	return t
}

// Version returns the resourceVersion of the last write.
func (s *Store) Version() int64 { return s.version }

// Author returns who made the last write.
func (s *Store) Author() string { return s.author }

// LastKind returns the kind of the last write.
func (s *Store) LastKind() *Kind { return s.lastKind }

// Get returns an object, or nil.
func (s *Store) Get(kind *Kind, key Key) *Object { return s.table(kind).Get(key) }

// Index returns the objects of a kind, for reading only.
func (s *Store) Index(kind *Kind) *Index { return &s.table(kind).Index }

// Append adds the selected objects to list, oldest first.
func (s *Store) Append(list []*Object, kind *Kind, sel Selector) []*Object {
	return s.table(kind).Append(list, sel)
}

// Defer has catchUp called before each live read of a kind, with the key of a get. A
// loop that only ever renews an object makes its writes then, and costs nothing in between.
func (s *Store) Defer(kind *Kind, catchUp func(Key)) { s.table(kind).catchUp = catchUp }

// Current is like Index, once any deferred writes have been made: to one
// object or, with the zero key, to all.
func (s *Store) Current(kind *Kind, key Key) *Index {
	t := s.table(kind)
	if t.catchUp != nil {
		t.catchUp(key)
	}
	return &t.Index
}

// Seed stores an object, status and all, as if it had been there before time began.
func (s *Store) Seed(o Object) *Object { return s.commit("", nil, s.initialize(&o), false) }

// Reveal is like Seed, but tells no watcher. It is for an object that is stored only once someone could see it,
// so nobody may have listed its kind yet.
func (s *Store) Reveal(o Object) {
	s.initialize(&o)
	s.version++
	o.ResourceVersion, o.Created = s.version, 0
	s.table(o.Kind).Put(&o)
	if s.recorder.On() {
		s.record("", Event{Type: Added, Object: &o})
	}
}

// Create stores a new object. Any status that it comes with is dropped.
func (s *Store) Create(by string, o Object) (*Object, error) {
	if o.ResourceVersion != 0 {
		return nil, ErrInternal // as a real server answers, odd though it is
	}
	if o.Name == "" && o.GenerateName == "" || !validOwners(o.Owners) {
		return nil, ErrInvalid
	}
	o.Body = o.Body.WithStatus(nil)
	if err := s.admit(Request{User: by, Verb: VerbCreate, New: &o}); err != nil {
		return nil, err
	}
	if o.Name == "" {
		o.Name = s.GenerateName(o)
	}
	if s.Get(o.Kind, o.Key) != nil {
		return nil, ErrAlreadyExists
	}
	return s.commit(by, nil, s.initialize(&o), false), nil
}

// initialize sets the fields that the API server gives a new object.
func (s *Store) initialize(o *Object) *Object {
	s.lastUID++
	o.UID, o.Generation, o.Created, o.Deletion = s.lastUID, 0, s.kernel.Now(), nil
	o.raiseGeneration()
	if o.Kind.Protection != "" {
		o.AddFinalizer(o.Kind.Protection)
	}
	if o.Kind.Normalize != nil {
		o.Body = o.Kind.Normalize(o.Body)
	}
	return o
}

// NextUID returns the UID that the next new object will get.
func (s *Store) NextUID() UID { return s.lastUID + 1 }

// MaxNamePrefix is how much of a GenerateName a generated name keeps, so that the name fits in a label.
const MaxNamePrefix = 58

// GenerateName makes up a name for an object that has only a prefix.
func (s *Store) GenerateName(o Object) string {
	const alphabet, tries = "bcdfghjklmnpqrstvwxz2456789", 8 // no vowels, so no words
	for range tries {
		var suffix [5]byte
		for i := range suffix {
			suffix[i] = alphabet[s.names.IntN(len(alphabet))]
		}
		o.Name = o.GenerateName[:min(len(o.GenerateName), MaxNamePrefix)] + string(suffix[:])
		if s.Get(o.Kind, o.Key) == nil {
			break
		}
	}
	return o.Name
}

// Part is the resource or subresource that a write goes through.
type Part int

const (
	// Main takes the spec and metadata, and ignores the status.
	Main Part = iota
	// Status takes the status, and ignores the rest, but for some of a built-in kind's metadata.
	Status
	// Binding takes the spec without raising the generation, as the scheduler's
	// write of a Pod's node does.
	Binding
)

// Update replaces an object, provided that it has not changed since o was read.
func (s *Store) Update(by string, o Object, part Part) (*Object, error) {
	current := s.Get(o.Kind, o.Key)
	switch {
	case current == nil:
		return nil, ErrNotFound
	case o.UID != 0 && o.UID != current.UID:
		return nil, ErrConflict
	case o.ResourceVersion == 0 && !o.Kind.UnconditionalUpdates:
		return nil, ErrInvalid
	case o.ResourceVersion != 0 && o.ResourceVersion != current.ResourceVersion:
		return nil, ErrConflict
	}
	return s.write(by, VerbUpdate, current, &o, part)
}

// Patch is a merge patch: the fields that differ between two copies of an object.
type Patch struct {
	Before, After Object
	// Lock makes the patch conflict if the object has changed since Before.
	// Without it a patch never conflicts, and lands on whatever has the name.
	Lock bool
}

// Patch applies a merge patch to an object as it now is.
func (s *Store) Patch(by string, p Patch, part Part) (*Object, error) {
	current := s.Get(p.Before.Kind, p.Before.Key)
	if current == nil {
		return nil, ErrNotFound
	}
	if p.Lock && p.Before.ResourceVersion != current.ResourceVersion {
		return nil, ErrConflict
	}
	wanted := *current
	wanted.Body = current.Body.Merge(p.Before.Body, p.After.Body)
	if !slices.Equal(p.Before.Owners, p.After.Owners) {
		wanted.Owners = p.After.Owners // a merge patch replaces a list whole
	}
	if !slices.Equal(p.Before.Finalizers, p.After.Finalizers) {
		wanted.Finalizers = p.After.Finalizers
	}
	wanted.Labels, wanted.Annotations = current.Labels.merged(p.Before.Labels, p.After.Labels), current.Annotations.merged(p.Before.Annotations, p.After.Annotations)
	return s.write(by, VerbPatch, current, &wanted, part)
}

// write stores the fields of wanted that a write to the part can change, unless nothing would change.
func (s *Store) write(by string, verb Verb, current, wanted *Object, part Part) (*Object, error) {
	next := current.withWrite(wanted, part)
	late := current.Terminating() && slices.ContainsFunc(next.Finalizers, func(name string) bool { return !current.HasFinalizer(name) })
	if late || part != Status && (wanted.Terminating() && !current.Terminating() || !validOwners(wanted.Owners)) {
		return nil, ErrInvalid
	}
	proposed := current
	if !unchanged(current, &next) {
		proposed = new(next)
	}
	if err := s.admit(Request{User: by, Verb: verb, Part: part, Old: current, New: proposed}); err != nil {
		return nil, err
	}
	if proposed == current {
		return current, nil
	}
	if proposed.removable() { // the write itself is never stored
		return s.commit(by, current, new(*current), true), nil
	}
	if part == Main && specChanged(current, proposed) {
		proposed.raiseGeneration()
	}
	return s.commit(by, current, proposed, false), nil
}

// withWrite returns a copy of the object with the fields of wanted that a write to the part can change.
func (o *Object) withWrite(wanted *Object, part Part) Object {
	next := *o
	if part == Status {
		next.Body = o.Body.WithStatus(wanted.Body)
	} else {
		next.Body, next.Owners = wanted.Body.WithStatus(o.Body), wanted.Owners
	}
	if part != Status || o.Kind.UnconditionalUpdates {
		next.Labels, next.Annotations, next.Finalizers = wanted.Labels, wanted.Annotations, wanted.Finalizers
	}
	return next
}

func specChanged(current, next *Object) bool {
	return !next.Body.SameSpec(current.Body) || next.Kind.AnnotationsCount && !maps.Equal(current.Annotations, next.Annotations)
}

// Unstored returns the object as a write would have left it, with no new resourceVersion. That
// is a real server's answer to the write that removes the last finalizer.
func (o *Object) Unstored(wanted *Object, part Part) *Object {
	next := o.withWrite(wanted, part)
	if part == Main && specChanged(o, &next) {
		next.raiseGeneration()
	}
	return &next
}

func validOwners(owners []OwnerRef) bool {
	controllers := 0
	for _, owner := range owners {
		if owner.Controller {
			controllers++
		}
	}
	return controllers <= 1
}
