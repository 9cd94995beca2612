package storage

import "github.com/loopsim/loopsim/sim/kube"

// Claim is what the storage loops need to know of one. Sizes are in bytes.
type Claim struct {
	Request int64
	// Capacity is zero until it is bound.
	Capacity int64
	// Dynamic means that it is given a new volume at once. Any other waits for [System.Provision], or to be bound to a volume that exists.
	Dynamic bool
	// OnePod means that only one Pod at a time can mount it. Otherwise all the Pods of one node can.
	OnePod bool
	// Cluster is the one whose name it bears, if it bears one.
	Cluster kube.Key
}

// Status is how a claim's volume stands.
type Status struct {
	// Device and Filesystem are their sizes. The filesystem is grown after the device.
	Device, Filesystem int64
	// Resizing means that the provider is growing the device.
	Resizing bool
	// Node is the one that it is attached to, if there is one.
	Node string
}

// Objects reads and writes the claims and PersistentVolumes of one world. The writes are made only while the API server is up.
type Objects interface {
	Kinds() (claims, pods *kube.Kind)
	View(claim *kube.Object) Claim
	// ClaimsOf names the claims that a Pod mounts, once it has a node.
	ClaimsOf(pod *kube.Object) []string
	// Publish brings a claim and its PersistentVolume up to date, and makes the latter if there is none.
	Publish(claim *kube.Object, status Status)
	// Reclaim deals with the PersistentVolume of a claim that is gone.
	Reclaim(claim kube.Key)
}
