package kube

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
)

// Access is a controller's request as it arrives, before the API server has looked at any object.
type Access struct {
	User string
	Role *Role
	Permission
}

// Ruling is the answer of a [Gate]. The zero value lets the request through at once.
type Ruling struct {
	// Wait is how long the request is held up, and By names what holds it.
	Wait time.Duration
	By   string
	// Err, unless nil, refuses the request after the wait. It wraps an [Error].
	Err error
	// Cause is the event behind the wait or the refusal, if there is one.
	Cause sim.Cause
}

// Gate is a step at the front of the admission chain. Unlike an [Admitter] it sees reads too, and can take time, so
// only a controller's calls pass through it.
type Gate func(Access) Ruling

// AddGate adds a gate after the existing ones.
func (s *Store) AddGate(gate Gate) { s.gates = append(s.gates, gate) }

// HasGates reports whether [Store.Screen] could hold up or refuse a request.
func (s *Store) HasGates() bool { return s.gates != nil }

// Screen passes a request through the gates, up to the first that refuses it. Their waits add up.
func (s *Store) Screen(a Access) (ruling Ruling) {
	for _, gate := range s.gates {
		if next := gate(a); next.Wait > 0 || next.Err != nil {
			next.Wait += ruling.Wait
			ruling = next
		}
		if ruling.Err != nil {
			break
		}
	}
	return ruling
}

// Request is a write that the API server is about to store.
type Request struct {
	// User is the name of the caller.
	User string
	// Verb is VerbCreate, VerbUpdate, VerbPatch or VerbDelete.
	Verb Verb
	Part Part
	// Eviction marks a delete that came through the eviction API.
	Eviction bool
	// DryRun marks a delete that will not be carried out.
	DryRun bool
	// Old is the stored object, or nil for a create. New is the object as it would be stored, or nil
	// for a delete. In a create, New has no UID yet, and no name if the server is to generate the name.
	Old, New *Object
}

// Admitter is one step of the admission chain. It refuses a request by returning an error
// that wraps an [Error]. It must not change the objects, or write to the store.
type Admitter func(Request) error

type admissionStep struct {
	name  string
	admit Admitter
}

// SetAdmitter adds a step to the end of the admission chain, or replaces the step that has the same name.
func (s *Store) SetAdmitter(name string, admit Admitter) {
	if i := slices.IndexFunc(s.admission, func(step admissionStep) bool { return step.name == name }); i >= 0 {
		s.admission[i].admit = admit
		return
	}
	s.admission = append(s.admission, admissionStep{name, admit})
}

// admit passes a request through the chain, and returns the first refusal. The kind's own
// validation is always the last step. Seeded objects do not pass through the chain.
func (s *Store) admit(r Request) error {
	for _, step := range s.admission {
		if err := step.admit(r); err != nil {
			return err
		}
	}
	return validate(r)
}

// validate calls [Kind.Admit] on a change of spec. It skips the write that removes the last
// finalizer, because that write is never stored.
func validate(r Request) error {
	if r.Old == nil || r.New == nil || r.Old.Kind.Admit == nil || r.Part != Main || !specChanged(r.Old, r.New) || r.New.removable() {
		return nil
	}
	return r.Old.Kind.Admit(r.Old, r.New)
}
