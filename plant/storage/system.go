package storage

import (
	"math/rand/v2"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// System is the provider, and the loops that drive it.
type System struct {
	// Resizes counts those that have been completed.
	Resizes int

	config Config
	server *kube.Server
	kernel *sim.Kernel
	nodes  *nodes.Pool
	// changed is told when a volume has been mounted, grown or destroyed.
	changed func(*Volume)
	delays  *rand.Rand

	volumes []*Volume
	users   []*User // oldest first
	faults  []*Fault
}

// User is a Pod that wants a claim's volume.
type User struct {
	Claim kube.Key
	Node  string
	// Pod is that of the store. Once it is gone, the volume may be taken away.
	Pod kube.Meta
	// Evict is called if that happens while the Pod's container still runs.
	Evict func()
	// Volume is set while it is mounted.
	Volume *Volume
}

// New starts the loops.
func New(server *kube.Server, pool *nodes.Pool, config Config, changed func(*Volume)) *System {
	s := &System{config: config, server: server, kernel: server.Kernel, nodes: pool, changed: changed, delays: server.Kernel.Stream("storage")}
	server.Watch(api.Claims.Kind, s.claimChanged)
	server.Watch(api.Pods.Kind, func(e kube.Event) {
		if e.Type == kube.Deleted {
			s.wakeAll()
		}
	})
	pool.Follow(s.wakeAll)
	return s
}

// Seed stores a claim that has long been bound, and was resized at these times,
// which are before time began.
func (s *System) Seed(claim api.Claim, resized []sim.Time) *Volume {
	claim.Status = api.ClaimStatus{Volume: volumeName(claim.Key), Capacity: claim.Spec.Size}
	s.server.Seed(api.Claims.Object(claim))
	v := s.find(claim.Key)
	v.device, v.Size, v.resized = claim.Spec.Size, claim.Spec.Size, slices.Sorted(slices.Values(resized))
	return v
}

// SeedUse is Use for a Pod that has had its volume since before time began.
func (s *System) SeedUse(u *User) {
	v := s.find(u.Claim)
	s.users, v.node, v.user, u.Volume = append(s.users, u), u.Node, u, v
}

// Use asks for a volume to be mounted.
func (s *System) Use(u *User) {
	s.users = append(s.users, u)
	s.wakeAll()
}

// Release says that a user has gone.
func (s *System) Release(u *User) {
	s.users = slices.DeleteFunc(s.users, func(other *User) bool { return other == u })
	if u.Volume != nil {
		u.Volume.user, u.Volume = nil, nil
	}
	s.wakeAll()
}

// SeedVolumes stores the PersistentVolumes of all that was seeded.
func (s *System) SeedVolumes() {
	for _, v := range s.volumes {
		s.server.Seed(api.Volumes.Object(v.object()))
	}
}

func (s *System) find(claim kube.Key) *Volume {
	if i := slices.IndexFunc(s.volumes, func(v *Volume) bool { return v.claim == claim }); i >= 0 {
		return s.volumes[i]
	}
	return nil
}

func (s *System) wakeAll() {
	s.kernel.Scanned(len(s.volumes))
	for _, v := range s.volumes {
		v.wake()
	}
}

func (s *System) claimChanged(e kube.Event) {
	claim := api.Claims.View(e.Object)
	if e.Type == kube.Added {
		s.volumes = append(s.volumes, s.newVolume(claim.Key))
	}
	v := s.find(claim.Key)
	if e.Type == kube.Deleted {
		s.volumes = slices.DeleteFunc(s.volumes, func(other *Volume) bool { return other == v })
		s.kernel.After(0, v.destroy)
	} else if v.request != claim.Spec.Size {
		v.request = claim.Spec.Size
		v.wake()
	}
}

// destroy deletes the volume of a deleted claim, with all that is on it.
func (v *Volume) destroy() {
	s := v.system
	v.Destroyed = true
	s.changed(v)
	s.server.WhenUp(func() {
		_, _ = s.server.Delete(record.Storage, api.Volumes.Kind, v.object().Key) // it may never have been made
	})
}
