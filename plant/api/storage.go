package api

import (
	"fmt"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// ClaimSpec is the size asked for, in bytes.
type ClaimSpec struct {
	Size int64 `json:"size"`
}

// ClaimStatus is the state of a claim and its volume.
type ClaimStatus struct {
	// Volume is empty until the claim is bound.
	Volume string `json:"volumeName,omitempty"`
	// Capacity is the size of the filesystem.
	Capacity int64 `json:"capacity,omitempty"`
	// Condition says how far a resize has got.
	Condition string `json:"condition,omitempty"`
}

// The conditions of a claim that is being resized.
const (
	Resizing                = "Resizing"
	FileSystemResizePending = "FileSystemResizePending"
)

type (
	// Claim is a PersistentVolumeClaim: a request for a disk that outlives its Pod.
	Claim = kube.Resource[ClaimSpec, ClaimStatus]
	// ClaimClient reads and writes claims.
	ClaimClient = client.Client[ClaimSpec, ClaimStatus]
)

// ClaimProtection is the finalizer that holds a deleted claim for as long as a Pod uses it.
const ClaimProtection = "kubernetes.io/pvc-protection"

// Claims is the PersistentVolumeClaim kind.
var Claims = kube.Define("PersistentVolumeClaim", kube.Traits[ClaimSpec, ClaimStatus]{
	Aliases:      []string{"PVC", "claim"},
	NoGeneration: true,
	Protection:   ClaimProtection,
	// A request may be lowered while a resize is pending, but never to the volume's current
	// capacity or less.
	Admit: func(before, after Claim) error {
		if before.Status.Volume == "" || after.Spec.Size < before.Spec.Size && after.Spec.Size <= before.Status.Capacity {
			return kube.ErrInvalid
		}
		return nil
	},
	State: claimState,
	Describe: func(before, after Claim) string {
		if before.Spec != after.Spec {
			return fmt.Sprintf("size %s → %s", size(before.Spec.Size), size(after.Spec.Size))
		}
		return claimState(after)
	},
})

func size(bytes int64) string { return decl.RoundSize(float64(bytes)) }

func claimState(c Claim) string {
	switch {
	case c.Terminating():
		return "Terminating"
	case c.Status.Volume == "":
		return "Pending"
	case c.Status.Condition != "":
		return c.Status.Condition
	default:
		return "Bound, " + size(c.Status.Capacity)
	}
}

// NewClaim returns the claim of the instance with a name.
func NewClaim(cluster Cluster, instance string, size int64) Claim {
	return Claim{Meta: owned(cluster, ClaimName(instance)), Spec: ClaimSpec{size}}
}

// ClaimName returns the name of an instance's claim.
func ClaimName(instance string) string { return "data-" + instance }

// VolumeSpec is a disk at the provider.
type VolumeSpec struct {
	Claim string `json:"claimRef"`
	// Size is the size of the block device.
	Size int64 `json:"capacity"`
	// TiedTo names the only zone or node in which the volume can be attached. It is empty if there is no such limit.
	TiedTo string `json:"tiedTo,omitempty"`
}

// VolumeStatus says where a volume is attached.
type VolumeStatus struct {
	Node string `json:"attachedTo,omitempty"`
}

// Volume is a PersistentVolume.
type Volume = kube.Resource[VolumeSpec, VolumeStatus]

// Volumes is the PersistentVolume kind.
var Volumes = kube.Define("PersistentVolume", kube.Traits[VolumeSpec, VolumeStatus]{
	Aliases: []string{"PV"},
	State:   volumeState,
	Describe: func(before, after Volume) string {
		if before.Spec.TiedTo != after.Spec.TiedTo {
			return "tied to " + after.Spec.TiedTo
		}
		if before.Spec != after.Spec {
			return "the device has " + size(after.Spec.Size)
		}
		return volumeState(after)
	},
})

func volumeState(v Volume) string {
	if v.Status.Node == "" {
		return "detached"
	}
	return "attached to " + v.Status.Node
}
