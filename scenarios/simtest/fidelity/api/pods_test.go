//go:build fidelity

package api

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// stopping returns a Pod that is on a node, and has been deleted.
func (c *caller) stopping(edits ...edit) client.Object {
	c.delete(c.create("a", append(edits, onANode)...))
	return c.get("a")
}

// podProbes are 43 to 47.
var podProbes = []probe{
	{"delete a Pod on a node", nil, func(c *caller) {
		const grace = 30 * time.Second
		earliest := time.Now().Add(grace).Truncate(time.Second)
		due := c.stopping().GetDeletionTimestamp()
		if latest := time.Now().Add(grace); due == nil || due.Time.Before(earliest) || due.After(latest) {
			c.check(fmt.Errorf("the deletionTimestamp is %v, and not from %v to %v", due, earliest, latest))
		}
	}},
	{"delete it again with no grace", codes{404}, func(c *caller) { c.delete(c.stopping(), client.GracePeriodSeconds(0)); c.get("a") }},
	{"remove its last finalizer within the grace period", nil, func(c *caller) { c.update(c.stopping(finalizer("mine")), noFinalizers); c.get("a") }},
	{"change a Pod's environment or resources", codes{422, 422}, func(c *caller) {
		pod := c.create("a")
		c.update(pod, withAVariable)
		c.update(pod, editing("a request", func(p *corev1.Pod) {
			p.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1")}
		}))
	}},
	{"change the image of a Pod on a node", nil, func(c *caller) { c.update(c.create("a", onANode), spec(2)) }},
}
