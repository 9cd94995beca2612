package storage

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// plain is the [Objects] of the kinds in plant/api. Every claim gets a volume of its own, which is deleted with it.
type plain struct{ server *kube.Server }

// NewPlain starts the loops for the claims of plant/api.
func NewPlain(server *kube.Server, pool *nodes.Pool, config Config, changed func(*Volume)) *System {
	Protect(server, plain{server}, 0)
	return New(server, pool, config, plain{server}, changed)
}

func (plain) Kinds() (claims, pods *kube.Kind) { return api.Claims.Kind, api.Pods.Kind }

func (plain) View(o *kube.Object) Claim {
	claim := api.Claims.View(o)
	return Claim{Request: claim.Spec.Size, Capacity: claim.Status.Capacity, Dynamic: true, OnePod: true, Cluster: api.ClusterOf(&o.Meta)}
}

func (plain) ClaimsOf(o *kube.Object) []string {
	if spec := api.Pods.View(o).Spec; spec.Node != "" && spec.Claim != "" {
		return []string{spec.Claim}
	}
	return nil
}

func volumeKey(claim kube.Key) kube.Key { return kube.Key{Name: "pv-" + claim.Name} }

func plainVolume(claim kube.Key, status Status) api.Volume {
	return api.Volume{
		Meta: kube.Meta{Key: volumeKey(claim)},
		Spec: api.VolumeSpec{Claim: claim.Name, Size: status.Device, TiedTo: status.TiedTo}, Status: api.VolumeStatus{Node: status.Node},
	}
}

// Publish writes only objects that it has read in the same instant, so no write is refused.
func (p plain) Publish(o *kube.Object, status Status) {
	want := plainVolume(o.Key, status)
	if p.server.Get(api.Volumes.Kind, want.Key) == nil {
		_, _ = p.server.Create(api.StorageLoops, api.Volumes.Object(want))
	}
	for _, part := range []kube.Part{kube.Main, kube.Status} {
		want.Meta = p.server.Get(api.Volumes.Kind, want.Key).Meta
		_, _ = p.server.Update(api.StorageLoops, api.Volumes.Object(want), part)
	}
	claim := api.Claims.View(o)
	claim.Status = api.ClaimStatus{Volume: want.Name, Capacity: status.Filesystem}
	if status.Resizing {
		claim.Status.Condition = api.Resizing
	} else if status.Filesystem < status.Device {
		claim.Status.Condition = api.FileSystemResizePending
	}
	_, _ = p.server.Update(api.StorageLoops, api.Claims.Object(claim), kube.Status)
}

func (p plain) Reclaim(claim kube.Key) {
	_, _ = p.server.Delete(api.StorageLoops, api.Volumes.Kind, volumeKey(claim)) // it may never have been made
}

// Seed stores a plain claim that is already bound at time zero. resized holds the times of its earlier resizes,
// which are negative.
func (s *System) Seed(claim api.Claim, resized []sim.Time) *Volume {
	claim.Status = api.ClaimStatus{Volume: volumeKey(claim.Key).Name, Capacity: claim.Spec.Size}
	s.server.Seed(api.Claims.Object(claim))
	v := s.volumes[claim.Key]
	v.resized = slices.Sorted(slices.Values(resized))
	s.seeded = append(s.seeded, v)
	return v
}

// SeedVolumes stores the PersistentVolumes of all the claims that were seeded.
func (s *System) SeedVolumes() {
	for _, v := range s.seeded {
		s.server.Seed(api.Volumes.Object(plainVolume(v.claim, v.status())))
	}
	s.seeded = nil
}
