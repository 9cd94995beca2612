package storage

import "github.com/loopsim/loopsim/sim/kube"

// Claim is what the storage loops need to know about a PersistentVolumeClaim. Sizes are in bytes.
type Claim struct {
	Request int64
	// Capacity is zero until the claim is bound.
	Capacity int64
	// Dynamic means that the claim gets a new volume at once. Any other claim waits for [System.Provision], or to be
	// bound to an existing volume.
	Dynamic bool
	// OnePod means that only one Pod at a time can mount it. Otherwise all the Pods of one node can.
	OnePod bool
	// Cluster is the cluster that the claim is labelled with, if any.
	Cluster kube.Key
}

// Status is the state of a claim's volume.
type Status struct {
	// Device and Filesystem are sizes in bytes. The filesystem is grown after the device.
	Device, Filesystem int64
	// Resizing means that the provider is growing the device.
	Resizing bool
	// Node is the node that the volume is attached to, if any.
	Node string
	// TiedTo is the only zone or node in which the volume can be attached, if there is one.
	TiedTo string
}

// Objects reads and writes the claims and PersistentVolumes of one world. The writes are made only while the API server is up.
type Objects interface {
	Kinds() (claims, pods *kube.Kind)
	View(claim *kube.Object) Claim
	// ClaimsOf names the claims that a Pod mounts, once it has a node.
	ClaimsOf(pod *kube.Object) []string
	// Publish updates a claim and its PersistentVolume. It creates the PersistentVolume if there is none.
	Publish(claim *kube.Object, status Status)
	// Reclaim applies the reclaim policy to the PersistentVolume of a deleted claim.
	Reclaim(claim kube.Key)
}
