package kube

import (
	"slices"
	"time"
)

// Propagation says what happens to an object's dependents when the object is deleted.
type Propagation string

// The propagation policies. With the zero value the object's finalizers decide, which usually means Background.
const (
	Background Propagation = "background" // it goes at once, and they are collected afterwards
	Foreground Propagation = "foreground" // it lingers until they have gone
	Orphan     Propagation = "orphan"     // they stay, and lose their reference to it
)

// The finalizers that the garbage collector handles.
const (
	foregroundFinalizer = "foregroundDeletion"
	orphanFinalizer     = "orphan"
)

// DeleteOptions modify a delete. With no options, a delete removes whichever object has the name.
type DeleteOptions struct {
	// UID and ResourceVersion, unless zero, are preconditions.
	UID             UID
	ResourceVersion int64
	Propagation     Propagation
	// Now is a grace period of zero, which is how a kubelet says that a Pod has stopped.
	Now bool
	// Grace, unless zero, replaces the object's grace period, if the object has one. A second delete can only shorten
	// the period.
	Grace time.Duration
	// Evict makes the delete an eviction, which an admission step may refuse.
	Evict bool
	// DryRun stops the delete after admission.
	DryRun bool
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
	}
	if err := s.admit(Request{User: by, Verb: VerbDelete, Eviction: o.Evict, DryRun: o.DryRun, Old: current}); err != nil {
		return nil, err
	}
	if o.DryRun {
		return current, nil
	}
	marked := *current
	marked.Deletion = s.deletion(current, o)
	sameDeadline := marked.Deletion == current.Deletion
	if sameDeadline && current.Deletion.Grace > 0 { // its policy is ignored too
		return current, nil
	}
	marked.propagate(o.Propagation)
	if !current.Terminating() {
		marked.raiseGeneration()
	}
	switch {
	case marked.removable() && (kind.Grace == nil || sameDeadline): // it goes without being marked first
		if o.ResourceVersion != 0 && len(current.Finalizers) > 0 {
			return nil, ErrConflict // a real server's quirk, when the policy takes the last finalizer away
		}
	case sameDeadline && slices.Equal(marked.Finalizers, current.Finalizers):
		return current, nil
	default:
		current = s.commit(by, current, new(marked), false)
		if !current.removable() {
			return current, nil
		}
	}
	return s.commit(by, current, new(*current), true), nil
}

// deletion returns an object's Deletion after a delete. An existing Deletion stays, unless this delete has a
// shorter grace period.
func (s *Store) deletion(of *Object, o DeleteOptions) *Deletion {
	had := of.Deletion
	if had != nil && (had.Grace == 0 || !o.Now && (o.Grace == 0 || o.Grace >= had.Grace)) {
		return had
	}
	now := s.kernel.Now()
	switch {
	case o.Now || of.Kind.Grace == nil:
		return &Deletion{Deadline: now}
	case had != nil && had.Deadline-had.Grace+o.Grace < now: // it is overdue, but still for its kubelet to remove
		return &Deletion{Deadline: now, Grace: time.Second}
	case had != nil:
		return &Deletion{Deadline: had.Deadline - had.Grace + o.Grace, Grace: o.Grace}
	}
	grace := of.Kind.Grace(of)
	if grace > 0 && o.Grace > 0 {
		grace = o.Grace
	}
	return &Deletion{Deadline: s.kernel.Later(grace), Grace: grace}
}

// propagate adds the policy's finalizer to a copy of an object, and removes the other policy's finalizer.
func (m *Meta) propagate(policy Propagation) {
	if policy == "" {
		return
	}
	for _, each := range [...]struct {
		policy    Propagation
		finalizer string
	}{{Foreground, foregroundFinalizer}, {Orphan, orphanFinalizer}} {
		if each.policy == policy {
			m.AddFinalizer(each.finalizer)
		} else {
			m.RemoveFinalizer(each.finalizer)
		}
	}
}

// removable reports whether a terminating object has no grace period and no finalizer left.
func (m *Meta) removable() bool {
	return m.Terminating() && m.Deletion.Grace == 0 && len(m.Finalizers) == 0
}

// HasFinalizer reports whether the object has the named finalizer.
func (m *Meta) HasFinalizer(name string) bool { return slices.Contains(m.Finalizers, name) }

// AddFinalizer gives a copy of an object a finalizer, unless it has it.
func (m *Meta) AddFinalizer(name string) {
	if !m.HasFinalizer(name) {
		m.Finalizers = append(slices.Clip(m.Finalizers), name)
	}
}

// RemoveFinalizer removes a finalizer from a copy of an object.
func (m *Meta) RemoveFinalizer(name string) {
	m.Finalizers = slices.DeleteFunc(slices.Clone(m.Finalizers), func(has string) bool { return has == name })
}

// IsCollectorFinalizer reports whether a finalizer is one that the garbage collector removes.
func IsCollectorFinalizer(name string) bool {
	return name == foregroundFinalizer || name == orphanFinalizer
}
