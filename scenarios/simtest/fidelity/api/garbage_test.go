//go:build fidelity

package api

import "sigs.k8s.io/controller-runtime/pkg/client"

// family creates an owner and its child, and returns the owner. They are of one kind, so that one watch has their events in order.
func (c *caller) family() client.Object {
	owner := c.create("owner")
	c.create("child", controlledBy("owner", owner.GetUID()))
	return owner
}

// garbageProbes are 55 to 59.
var garbageProbes = []probe{
	{"deleting an owner does not itself delete the child", nil, func(c *caller) { c.delete(c.family()); c.get("child") }},
	{"the collector deletes it", nil, func(c *caller) {
		c.delete(c.family())
		c.control()
		c.awaitGone("child")
	}},
	{"delete in the foreground", nil, func(c *caller) {
		c.control()
		c.delete(c.family(), foreground)
		c.awaitGone("owner")
	}},
	{"delete and orphan", nil, func(c *caller) {
		c.control()
		c.delete(c.family(), orphan)
		c.awaitGone("owner")
		c.get("child")
	}},
	{"a child of a recreated owner's old UID", nil, func(c *caller) {
		c.control()
		old, _ := c.recreated()
		c.create("child", controlledBy("a", old.GetUID()))
		c.awaitGone("child")
		c.get("a")
	}},
}
