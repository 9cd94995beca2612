package kube

import "slices"

// Request is a write that the API server is about to store.
type Request struct {
	// User is the name of the caller.
	User string
	// Verb is VerbCreate, VerbUpdate, VerbPatch or VerbDelete.
	Verb Verb
	Part Part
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
