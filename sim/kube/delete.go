package kube

import "slices"

// Propagation is what becomes of an object's dependents when it is deleted.
type Propagation string

// The policies. The zero value is Background.
const (
	Background Propagation = "background" // it goes at once, and they are collected afterwards
	Foreground Propagation = "foreground" // it lingers until they have gone
	Orphan     Propagation = "orphan"     // they stay, and lose their reference to it
)

// The finalizers that the garbage collector answers.
const (
	foregroundFinalizer = "foregroundDeletion"
	orphanFinalizer     = "orphan"
)

// DeleteOptions qualify a delete. With none, it removes whatever has the name.
type DeleteOptions struct {
	// UID and ResourceVersion, unless zero, are preconditions.
	UID             UID
	ResourceVersion int64
	Propagation     Propagation
	// Now is a grace period of zero, which is how a kubelet says that a Pod has stopped.
	Now bool
}

// Delete removes whatever has a key, or marks it as terminating if it has a
// finalizer or a grace period. It returns the last version.
func (s *Store) Delete(by string, kind *Kind, key Key) (*Object, error) {
	return s.DeleteWith(by, kind, key, DeleteOptions{})
}

// DeleteWith is Delete, with options.
func (s *Store) DeleteWith(by string, kind *Kind, key Key, o DeleteOptions) (*Object, error) {
	current := s.Get(kind, key)
	switch {
	case current == nil:
		return nil, ErrNotFound
	case o.UID != 0 && o.UID != current.UID, o.ResourceVersion != 0 && o.ResourceVersion != current.ResourceVersion:
		return nil, ErrConflict
	case current.Terminating() && (!o.Now || current.Deletion.Grace == 0):
		return current, nil
	}
	marked := *current
	if !current.Terminating() {
		marked.raiseGeneration()
		if finalizer := map[Propagation]string{Foreground: foregroundFinalizer, Orphan: orphanFinalizer}[o.Propagation]; finalizer != "" {
			marked.AddFinalizer(finalizer)
		}
	}
	if kind.Grace != nil || len(marked.Finalizers) > 0 {
		marked.Deletion = &Deletion{Deadline: s.kernel.Now()}
		if kind.Grace != nil && !o.Now {
			grace := kind.Grace(current)
			marked.Deletion = &Deletion{Deadline: s.kernel.Later(grace), Grace: grace}
		}
		if current = s.commit(by, current, new(marked), false); !current.mayGo() {
			return current, nil
		}
	}
	return s.commit(by, current, new(*current), true), nil
}

// mayGo reports whether nothing holds a terminating object any longer.
func (m *Meta) mayGo() bool {
	return m.Terminating() && m.Deletion.Grace == 0 && len(m.Finalizers) == 0
}

// HasFinalizer reports whether the object has one of a name.
func (m *Meta) HasFinalizer(name string) bool { return slices.Contains(m.Finalizers, name) }

// AddFinalizer gives a copy of an object a finalizer, unless it has it.
func (m *Meta) AddFinalizer(name string) {
	if !m.HasFinalizer(name) {
		m.Finalizers = append(slices.Clip(m.Finalizers), name)
	}
}

// RemoveFinalizer takes one from a copy of an object.
func (m *Meta) RemoveFinalizer(name string) {
	m.Finalizers = slices.DeleteFunc(slices.Clone(m.Finalizers), func(has string) bool { return has == name })
}
