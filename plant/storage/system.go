package storage

import (
	"math/rand/v2"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// System is the provider, and the loops that drive it.
type System struct {
	config Config
	server *kube.Server
	kernel *sim.Kernel
	nodes  *nodes.Pool
	// changed is told when a volume has been mounted, grown or destroyed.
	changed func(*Volume)
	delays  *rand.Rand

	// volumes and users are by claim, the users oldest first, and faults by cluster.
	volumes map[kube.Key]*Volume
	users   map[kube.Key][]*User
	faults  map[kube.Key][]*Fault
	// near are, by node, the claims that have been wanted there.
	near map[string][]kube.Key
	// seeded have yet to have their PersistentVolumes stored.
	seeded []*Volume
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
	s.volumes, s.users, s.faults, s.near = map[kube.Key]*Volume{}, map[kube.Key][]*User{}, map[kube.Key][]*Fault{}, map[string][]kube.Key{}
	server.Watch(api.Claims.Kind, s.claimChanged)
	server.Watch(api.Pods.Kind, func(e kube.Event) {
		if e.Type == kube.Deleted {
			s.wake(kube.Key{Namespace: e.Object.Namespace, Name: api.Pods.View(e.Object).Spec.Claim})
		}
	})
	pool.Follow(func(node string) {
		s.kernel.Scanned(len(s.near[node]))
		for _, claim := range s.near[node] {
			s.wake(claim)
		}
	})
	return s
}

// Seed stores a claim that has long been bound, and was resized at these times,
// which are before time began.
func (s *System) Seed(claim api.Claim, resized []sim.Time) *Volume {
	claim.Status = api.ClaimStatus{Volume: volumeName(claim.Key), Capacity: claim.Spec.Size}
	s.server.Seed(api.Claims.Object(claim))
	v := s.find(claim.Key)
	v.device, v.Size, v.resized = claim.Spec.Size, claim.Spec.Size, slices.Sorted(slices.Values(resized))
	s.seeded = append(s.seeded, v)
	return v
}

// SeedUse is Use for a Pod that has had its volume since before time began.
func (s *System) SeedUse(u *User) {
	v := s.find(u.Claim)
	v.node, v.user, u.Volume = u.Node, u, v
	s.enrol(u)
}

func (s *System) enrol(u *User) {
	if s.users[u.Claim] = append(s.users[u.Claim], u); !slices.Contains(s.near[u.Node], u.Claim) {
		s.near[u.Node] = append(s.near[u.Node], u.Claim)
	}
}

// Use asks for a volume to be mounted.
func (s *System) Use(u *User) {
	s.enrol(u)
	s.wake(u.Claim)
}

// Release says that a user has gone.
func (s *System) Release(u *User) {
	s.users[u.Claim] = slices.DeleteFunc(s.users[u.Claim], func(other *User) bool { return other == u })
	if u.Volume != nil {
		u.Volume.user, u.Volume = nil, nil
	}
	s.wake(u.Claim)
}

// SeedVolumes stores the PersistentVolumes of all that was seeded.
func (s *System) SeedVolumes() {
	for _, v := range s.seeded {
		s.server.Seed(api.Volumes.Object(v.object()))
	}
	s.seeded = nil
}

func (s *System) find(claim kube.Key) *Volume { return s.volumes[claim] }

func (s *System) wake(claim kube.Key) {
	if v := s.find(claim); v != nil {
		v.wake()
	}
}

func (s *System) claimChanged(e kube.Event) {
	claim := api.Claims.View(e.Object)
	if e.Type == kube.Added {
		s.volumes[claim.Key] = s.newVolume(claim.Key, api.ClusterOf(&claim.Meta))
	}
	switch v := s.find(claim.Key); {
	case e.Type == kube.Deleted:
		delete(s.volumes, claim.Key)
		s.kernel.After(0, v.destroy)
	case claim.Terminating():
		v.doomed = true
		v.wake()
	case v.request != claim.Spec.Size:
		v.request = claim.Spec.Size
		v.wake()
	}
}

// unprotect is the protection controller: it lets a deleted claim go once no Pod
// that has a node uses it. Until then the Pod runs on, and nothing looks wrong.
func (v *Volume) unprotect() {
	s := v.system
	s.server.WhenUp(func() {
		if s.find(v.claim) == v && v.wanter() == nil {
			claim := api.Claims.View(s.server.Get(api.Claims.Kind, v.claim))
			claim.RemoveFinalizer(api.ClaimProtection)
			_, _ = s.server.Update(api.StorageLoops, api.Claims.Object(claim), kube.Main) // nothing refuses a fresh copy with fewer finalizers
		}
	})
}

// destroy deletes the volume of a deleted claim, with all that is on it.
func (v *Volume) destroy() {
	s := v.system
	v.Destroyed = true
	s.changed(v)
	s.server.WhenUp(func() {
		if next := s.find(v.claim); next == nil || next.device == 0 { // or else the name is a newer volume's by now
			_, _ = s.server.Delete(api.StorageLoops, api.Volumes.Kind, v.object().Key) // it may never have been made
		}
	})
}
