package kube

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// collectTime is how long the real garbage collector was measured to take for a cascading delete.
const collectTime = 12 * time.Millisecond

// collectRetry is how long the collector waits after admission has refused a delete.
const collectRetry = 10 * time.Second

// collector is the garbage collector. It compares UIDs, so an owner that is recreated under the same name does not
// own the old owner's dependents.
type collector struct {
	*Server
	resolve OwnerResolver
	// waiting are the owners that are being deleted in the foreground. Each waits for
	// every dependent that has its UID, even in a reference that is invalid.
	waiting map[UID]*Object
}

// OwnerResolver returns the kind that an owner reference names, or nil if the reference is
// invalid. The collector cannot tell whether such an owner exists, so it never deletes the dependent.
type OwnerResolver func(dependent *Object, ref OwnerRef) *Kind

// CollectGarbage starts the garbage collector, for existing and future objects. It finds an owner's kind by name.
func (s *Server) CollectGarbage() { s.CollectGarbageWith(s.kindByName) }

func (s *Server) kindByName(_ *Object, ref OwnerRef) *Kind { return s.KindNamed(ref.Kind) }

// CollectGarbageWith is like CollectGarbage, for a server whose kinds have groups, versions and scopes.
func (s *Server) CollectGarbageWith(resolve OwnerResolver) {
	c := collector{s, resolve, map[UID]*Object{}}
	s.WatchAll(c.changed)
	for _, t := range s.tables {
		for _, o := range t.Append(nil, Selector{}) {
			c.changed(Event{Type: Added, Object: o})
		}
	}
}

func (c collector) changed(e Event) {
	o := e.Object
	if e.Type != Deleted && !keepsDependents(o) {
		c.waiting[o.UID] = o
	} else {
		delete(c.waiting, o.UID)
	}
	switch {
	case e.Type == Deleted:
		c.enqueue(c.dependents(o)...)
	case o.Terminating() && (o.HasFinalizer(foregroundFinalizer) || o.HasFinalizer(orphanFinalizer)):
		c.enqueue(append(c.dependents(o), o)...)
	case e.Old != nil && slices.Equal(e.Old.Owners, o.Owners):
		return
	case slices.ContainsFunc(o.Owners, func(ref OwnerRef) bool { return !keepsDependents(c.owner(o, ref)) }):
		c.enqueue(o)
	}
	if e.Old == nil {
		return
	}
	for _, ref := range e.Old.Owners { // it may have been the last that an owner waited for
		if owner := c.waiting[ref.UID]; owner != nil {
			c.enqueue(owner)
		}
	}
}

// keepsDependents reports whether an owner exists and is not being deleted in the foreground. The owner may be
// nil.
func keepsDependents(owner *Object) bool {
	return owner != nil && (!owner.Terminating() || !owner.HasFinalizer(foregroundFinalizer))
}

// owner returns the object that a dependent's reference names. The owner is in the same namespace, or is cluster-
// scoped.
func (c collector) owner(of *Object, ref OwnerRef) *Object {
	kind := c.resolve(of, ref)
	if kind == nil {
		return nil
	}
	for _, namespace := range [...]string{of.Namespace, ""} {
		if o := c.Get(kind, Key{namespace, ref.Name}); o != nil && o.UID == ref.UID {
			return o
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

func (c collector) enqueue(objects ...*Object) {
	for _, o := range objects {
		c.Kernel.After(collectTime, func() {
			c.WhenUp(func() {
				if current := c.Get(o.Kind, o.Key); current != nil && current.UID == o.UID {
					c.process(current)
				}
			})
		})
	}
}

// process takes the collector's next step for an object, first as an owner and then as a dependent.
func (c collector) process(o *Object) {
	switch {
	case o.Terminating() && o.HasFinalizer(orphanFinalizer):
		for _, dependent := range c.dependents(o) {
			c.disown(dependent, func(ref OwnerRef) bool { return ref.UID == o.UID })
		}
		c.removeFinalizer(o, orphanFinalizer)
	case !keepsDependents(o) && !slices.ContainsFunc(c.dependents(o), func(dependent *Object) bool { return dependent.blocks(o.UID) }):
		c.removeFinalizer(o, foregroundFinalizer)
	case o.Terminating() || len(o.Owners) == 0:
	case slices.ContainsFunc(o.Owners, func(ref OwnerRef) bool { return c.resolve(o, ref) == nil }): // one invalid reference protects it
	case slices.ContainsFunc(o.Owners, func(ref OwnerRef) bool { return keepsDependents(c.owner(o, ref)) }):
		c.disown(o, func(ref OwnerRef) bool { return !keepsDependents(c.owner(o, ref)) })
	default:
		var options DeleteOptions
		if len(c.dependents(o)) > 0 && slices.ContainsFunc(o.Owners, func(ref OwnerRef) bool { return c.owner(o, ref) != nil }) {
			options.Propagation = Foreground // its owner waits for them too
		}
		_, err := c.DeleteWith(record.Collector, o.Kind, o.Key, options)
		if err != nil {
			c.Kernel.After(collectRetry, func() { c.enqueue(o) })
		}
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

func (c collector) removeFinalizer(o *Object, finalizer string) {
	edited := *o
	edited.RemoveFinalizer(finalizer)
	_, _ = c.Update(record.Collector, edited, Main) // nor one with fewer finalizers
}
