// Package storage turns claims into mounted disks, and makes them larger. The lessons and
// simtest both run on it: it sees claims only through [Objects].
//
// Several loops share that work. The provisioner makes a volume for each claim; the
// attacher moves it to the node of its Pod; the kubelet mounts it. To grow it,
// the resizer has the provider enlarge the device, and then the kubelet grows
// the filesystem. Each step takes time, can fail halfway, and is tried again by
// its own loop, which knows nothing of the others.
//
// A volume is on one node at a time. If that node becomes unreachable, it may
// still be writing, so the volume stays attached to it for six more minutes.
// A volume can be tied to the zone or the node where it is first used, and the
// scheduler then keeps its Pod there.
//
// This package is not a stable API.
package storage
