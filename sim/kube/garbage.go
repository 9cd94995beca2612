package kube

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// collectTime is how long the real collector took over a cascade.
const collectTime = 12 * time.Millisecond

// collector is the garbage collector. It goes by UID, so an owner that has been
// made again under its old name owns nothing of the old one's.
type collector struct{ *Server }

// CollectGarbage starts the garbage collector, on all that there is and will be.
func (s *Server) CollectGarbage() {
	c := collector{s}
	s.WatchAll(c.changed)
	for _, t := range s.tables {
		for _, o := range t.Append(nil, Selector{}) {
			c.changed(Event{Type: Added, Object: o})
		}
	}
}

func (c collector) changed(e Event) {
	o := e.Object
	switch {
	case e.Type == Deleted:
		c.attend(c.dependents(o)...)
	case o.Terminating() && (o.HasFinalizer(foregroundFinalizer) || o.HasFinalizer(orphanFinalizer)):
		c.attend(append(c.dependents(o), o)...)
	case e.Old != nil && slices.Equal(e.Old.Owners, o.Owners):
		return
	case slices.ContainsFunc(o.Owners, func(ref OwnerRef) bool { return !holds(c.owner(o, ref)) }):
		c.attend(o)
	}
	if e.Old == nil {
		return
	}
	for _, ref := range e.Old.Owners { // it may have been the last that an owner waited for
		if owner := c.owner(o, ref); owner != nil && !holds(owner) {
			c.attend(owner)
		}
	}
}

// holds reports whether an owner, which may be nil, keeps its dependents.
func holds(owner *Object) bool {
	return owner != nil && (!owner.Terminating() || !owner.HasFinalizer(foregroundFinalizer))
}

// owner returns the one that a dependent refers to, which shares its namespace or has none.
func (c collector) owner(of *Object, ref OwnerRef) *Object {
	for _, t := range c.tables {
		if t.kind.Name != ref.Kind {
			continue
		}
		for _, namespace := range [...]string{of.Namespace, ""} {
			if o := t.Get(Key{namespace, ref.Name}); o != nil && o.UID == ref.UID {
				return o
			}
		}
	}
	return nil
}

func (c collector) dependents(of *Object) (list []*Object) {
	for _, t := range c.tables {
		list = t.Append(list, OwnedBy(of.Meta))
	}
	return list
}

func (c collector) attend(objects ...*Object) {
	for _, o := range objects {
		c.Kernel.After(collectTime, func() {
			c.WhenUp(func() {
				if current := c.Get(o.Kind, o.Key); current != nil && current.UID == o.UID {
					c.settle(current)
				}
			})
		})
	}
}

// settle does what is due to an object: as an owner, and then as a dependent.
func (c collector) settle(o *Object) {
	switch {
	case o.Terminating() && o.HasFinalizer(orphanFinalizer):
		for _, dependent := range c.dependents(o) {
			c.disown(dependent, func(ref OwnerRef) bool { return ref.UID == o.UID })
		}
		c.release(o, orphanFinalizer)
	case !holds(o) && !slices.ContainsFunc(c.dependents(o), func(dependent *Object) bool { return dependent.blocks(o.UID) }):
		c.release(o, foregroundFinalizer)
	case o.Terminating() || len(o.Owners) == 0:
	case slices.ContainsFunc(o.Owners, func(ref OwnerRef) bool { return holds(c.owner(o, ref)) }):
		c.disown(o, func(ref OwnerRef) bool { return !holds(c.owner(o, ref)) })
	default:
		var options DeleteOptions
		if len(c.dependents(o)) > 0 && slices.ContainsFunc(o.Owners, func(ref OwnerRef) bool { return c.owner(o, ref) != nil }) {
			options.Propagation = Foreground // its owner waits for them too
		}
		_, _ = c.DeleteWith(record.Collector, o.Kind, o.Key, options) // it was there in this instant
	}
}

func (m *Meta) blocks(owner UID) bool {
	return slices.ContainsFunc(m.Owners, func(ref OwnerRef) bool { return ref.UID == owner && ref.Blocks })
}

func (c collector) disown(o *Object, gone func(OwnerRef) bool) {
	edited := *o
	edited.Owners = slices.DeleteFunc(slices.Clone(o.Owners), gone)
	_, _ = c.Update(record.Collector, edited, Main) // nothing refuses a fresh copy with fewer owners
}

func (c collector) release(o *Object, finalizer string) {
	edited := *o
	edited.RemoveFinalizer(finalizer)
	_, _ = c.Update(record.Collector, edited, Main) // nor one with fewer finalizers
}
