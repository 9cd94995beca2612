//go:build fidelity

package api

import (
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

type claim = corev1.PersistentVolumeClaim

const expandable, fixed = "expandable", "fixed"

// classes are there before any story.
func classes() []client.Object {
	return []client.Object{
		&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: expandable}, Provisioner: "example.com/none", AllowVolumeExpansion: new(true)},
		&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: fixed}, Provisioner: "example.com/none"},
	}
}

func class(name string) edit {
	return editing("class "+name, func(c *claim) { c.Spec.StorageClassName = &name })
}

func size(to string) edit {
	return editing("size "+to, func(c *claim) { c.Spec.Resources.Requests = storage(to) })
}

// bound returns a claim of 10Gi whose status says that it has as much. No driver is there to bind it.
func (c *caller) bound(className string) client.Object {
	return c.updateStatus(c.create("a", class(className)), editing("bound", func(c *claim) {
		c.Status.Phase, c.Status.Capacity = corev1.ClaimBound, storage("10Gi")
	}))
}

// claimProbes are 48 to 54.
var claimProbes = []probe{
	{"shrink a claim", codes{422}, func(c *caller) { c.update(c.bound(expandable), size("5Gi")) }},
	{"grow a claim", nil, func(c *caller) { c.update(c.bound(expandable), size("20Gi")) }},
	{"cut its growth short", nil, func(c *caller) { c.update(c.update(c.bound(expandable), size("20Gi")), size("15Gi")) }},
	{"call its growth off", codes{422}, func(c *caller) { c.update(c.update(c.bound(expandable), size("20Gi")), size("10Gi")) }},
	{"grow in a class that forbids it", codes{403}, func(c *caller) { c.update(c.bound(fixed), size("20Gi")) }},
	{"grow before binding, or change class", codes{422, 422}, func(c *caller) {
		c.update(c.create("b", class(expandable)), size("20Gi"))
		c.update(c.bound(expandable), class(fixed))
	}},
	{"a deleted claim waits for its protector", nil, func(c *caller) {
		c.delete(c.create("a", class(fixed)))
		c.get("a")
		c.control()
		c.awaitGone("a")
	}},
}
