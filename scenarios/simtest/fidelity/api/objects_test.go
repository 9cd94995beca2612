//go:build fidelity

package api

import (
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// stale returns a copy of a new object that someone else has changed since.
func (c *caller) stale(theirs edit) client.Object {
	mine := c.create("a")
	c.update(mine, theirs)
	return mine
}

// held returns an object that has been deleted, and that a finalizer holds.
func (c *caller) held() client.Object {
	c.delete(c.create("a", finalizer("mine")))
	return c.get("a")
}

// recreated returns an object that has been deleted, and the one that now has its name.
func (c *caller) recreated() (old, current client.Object) {
	old = c.delete(c.create("a"))
	return old, c.create("a")
}

// writeProbes are 1 to 16.
var writeProbes = []probe{
	{"create with a status", nil, func(c *caller) { c.create("a", status(1)) }},
	{"create a name that is taken", codes{409}, func(c *caller) { c.create("a"); c.create("a") }},
	{"create over a terminating object", codes{409}, func(c *caller) { c.held(); c.create("a") }},
	{"create with a resourceVersion", codes{500}, func(c *caller) { c.create("b", versionOf(c.create("a"))) }},
	{"update the spec", nil, func(c *caller) { c.update(c.create("a"), spec(2)) }},
	{"update from a stale copy", codes{409, 409}, func(c *caller) {
		mine := c.stale(spec(2))
		c.update(mine, spec(3))
		c.updateStatus(mine, status(1))
	}},
	{"update from a stale copy to what is stored", codes{409}, func(c *caller) { c.update(c.stale(spec(2)), spec(2)) }},
	{"update after another's write of the status", codes{409}, func(c *caller) {
		mine := c.create("a")
		c.updateStatus(mine, status(1))
		c.update(mine, spec(2))
	}},
	{"update with no resourceVersion", codes{422, 422}, func(c *caller) {
		mine := c.stale(spec(2))
		c.update(mine, noVersion, spec(3))
		c.updateStatus(mine, noVersion, status(1))
	}},
	{"writes that change nothing", nil, func(c *caller) { c.patch(c.updateStatus(c.update(c.create("a")))) }},
	{"update the status", nil, func(c *caller) { c.updateStatus(c.create("a"), status(1)) }},
	{"a spec through the status", nil, func(c *caller) { c.updateStatus(c.create("a"), spec(2)) }},
	{"a status through the main resource", nil, func(c *caller) { c.update(c.create("a"), status(1)) }},
	{"a label through the status", nil, func(c *caller) { c.updateStatus(c.create("a"), label("x")) }},
	{"a label, an annotation and a finalizer", nil, func(c *caller) {
		c.update(c.update(c.update(c.create("a"), label("x")), annotation("x")), finalizer("mine"))
	}},
	{"set the generation", nil, func(c *caller) { c.update(c.create("a"), generation) }},
}

// deleteProbes are 17 to 25.
var deleteProbes = []probe{
	{"delete", codes{404}, func(c *caller) { c.delete(c.create("a")); c.get("a") }},
	{"delete with a finalizer", nil, func(c *caller) { c.held() }},
	{"the caller's copy after a delete", codes{409}, func(c *caller) { c.update(c.delete(c.create("a", finalizer("mine"))), spec(2)) }},
	{"delete again", nil, func(c *caller) { c.delete(c.held()); c.get("a") }},
	{"add a finalizer while terminating", codes{422}, func(c *caller) { c.update(c.held(), finalizer("late")) }},
	{"update the spec while terminating", nil, func(c *caller) { c.update(c.held(), spec(2)) }},
	{"clear the deletionTimestamp", nil, func(c *caller) { c.update(c.held(), revived) }},
	{"set a deletionTimestamp", codes{422}, func(c *caller) { c.update(c.create("a"), terminating) }},
	{"remove the last finalizer", codes{404}, func(c *caller) { c.update(c.held(), noFinalizers, label("x")); c.get("a") }},
}

// staleProbes are 26 to 42.
var staleProbes = []probe{
	{"patch another field from a stale copy", nil, func(c *caller) { c.patch(c.stale(spec(2)), otherSpec(5)) }},
	{"patch the same field from a stale copy", nil, func(c *caller) { c.patch(c.stale(spec(2)), spec(3)) }},
	{"patch with a lock from a stale copy", codes{409}, func(c *caller) { c.patchLocked(c.stale(spec(2)), spec(3)) }},
	{"patch in a finalizer from a stale copy", nil, func(c *caller) { c.patch(c.stale(finalizer("theirs")), finalizer("mine")) }},
	{"patch the status from a stale copy", nil, func(c *caller) { c.patchStatus(c.stale(spec(2)), status(1)) }},
	{"delete on condition of another UID", codes{409}, func(c *caller) { c.delete(c.create("a"), sameUID(c.create("b"))) }},
	{"delete on condition of a stale resourceVersion", codes{409}, func(c *caller) {
		mine := c.stale(spec(2))
		c.delete(mine, sameVersion(mine))
	}},
	{"create a name again", nil, func(c *caller) { c.delete(c.stale(spec(2))); c.create("a") }},
	{"update with the old UID and resourceVersion", codes{409}, func(c *caller) {
		old, _ := c.recreated()
		c.update(old, spec(2))
	}},
	{"update with the old UID and the new resourceVersion", codes{409}, func(c *caller) {
		old, current := c.recreated()
		c.update(old, versionOf(current), spec(2))
	}},
	{"update the status with the old UID", codes{409}, func(c *caller) {
		old, current := c.recreated()
		c.updateStatus(old, versionOf(current), status(1))
	}},
	{"patch from the old object", nil, func(c *caller) {
		old, _ := c.recreated()
		c.patch(old, spec(2))
	}},
	{"delete the old object", codes{404}, func(c *caller) {
		old, _ := c.recreated()
		c.delete(old)
		c.get("a")
	}},
	{"update what has gone", codes{404, 404}, func(c *caller) {
		gone := c.delete(c.create("a"))
		c.update(gone, spec(2))
		c.update(gone, noUID, spec(2))
	}},
	{"write the status of what has gone, or patch it", codes{404, 404, 404}, func(c *caller) {
		gone := c.delete(c.create("a"))
		c.updateStatus(gone, status(1))
		c.patchStatus(gone, status(1))
		c.patch(gone, spec(2))
	}},
	{"delete what is not there", codes{404}, func(c *caller) { c.delete(c.named("a")) }},
	{"two controllers", codes{422}, func(c *caller) {
		c.create("a", controlledBy("b", c.create("b").GetUID()), controlledBy("c", c.create("c").GetUID()))
	}},
}
