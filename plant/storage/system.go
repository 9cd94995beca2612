package storage

import (
	"math/rand/v2"
	"slices"

	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// System is the provider, and the loops that drive it.
type System struct {
	config             Config
	server             *kube.Server
	kernel             *sim.Kernel
	nodes              *nodes.Pool
	objects            Objects
	claimKind, podKind *kube.Kind
	// changed is called when a volume has been mounted, grown or destroyed.
	changed func(*Volume)
	delays  *rand.Rand

	// volumes and users are keyed by claim, and faults by cluster.
	volumes map[kube.Key]*Volume
	users   map[kube.Key]claimUsers
	faults  map[kube.Key][]*Fault
	// claimsByNode lists the claims that Pods have needed on each node.
	claimsByNode map[string][]kube.Key
	// seeded holds the volumes whose PersistentVolumes have not been stored yet.
	seeded []*Volume
}

// claimUsers holds the Pods that use a claim, oldest first, and every node that one has ever been on.
type claimUsers struct {
	current []*User
	nodes   []string
}

// User is a Pod that wants a claim's volume.
type User struct {
	Claim kube.Key
	Node  string
	// Pod is the Pod's metadata in the API server. Once that Pod is gone, the volume may be detached.
	Pod kube.Meta
	// Evict is called if the volume is detached while the Pod's container still runs. It must release the user.
	Evict func()
	// Volume is set while it is mounted.
	Volume *Volume
}

// New starts the loops.
func New(server *kube.Server, pool *nodes.Pool, config Config, objects Objects, changed func(*Volume)) *System {
	s := &System{
		config: config, server: server, kernel: server.Kernel, nodes: pool, objects: objects, changed: changed, delays: server.Kernel.Stream("storage"),
		volumes: map[kube.Key]*Volume{}, users: map[kube.Key]claimUsers{}, faults: map[kube.Key][]*Fault{},
		claimsByNode: map[string][]kube.Key{},
	}
	s.claimKind, s.podKind = objects.Kinds()
	server.Watch(s.claimKind, s.claimChanged)
	server.Watch(s.podKind, s.podChanged)
	pool.WatchNodes(func(node string) {
		s.kernel.Scanned(len(s.claimsByNode[node]))
		for _, claim := range s.claimsByNode[node] {
			s.wake(claim)
		}
	})
	if pool.TiesVolumes() {
		pool.FollowVolumes(s.homeOf)
	}
	return s
}

func (s *System) homeOf(claim kube.Key) string {
	if v := s.volumes[claim]; v != nil {
		return v.home
	}
	return ""
}

// Provision asks for a new volume for a claim that is not dynamic.
func (s *System) Provision(claim kube.Key) {
	if v := s.volumes[claim]; v != nil {
		v.dynamic = true
		v.wake()
	}
}

// SeedUse is like Use, for a Pod whose volume is already mounted at time zero.
func (s *System) SeedUse(u *User) {
	v := s.volumes[u.Claim]
	v.node, v.mounts, u.Volume = u.Node, append(v.mounts, u), v
	s.addUser(u)
}

// Use asks for a volume to be mounted.
func (s *System) Use(u *User) {
	s.addUser(u)
	s.wake(u.Claim)
}

func (s *System) addUser(u *User) {
	s.volumes[u.Claim].tie(u.Node)
	users := s.users[u.Claim]
	users.current = append(users.current, u)
	if !slices.Contains(users.nodes, u.Node) {
		users.nodes = append(users.nodes, u.Node)
		s.claimsByNode[u.Node] = append(s.claimsByNode[u.Node], u.Claim)
	}
	s.users[u.Claim] = users
}

// Users returns the users of a volume's claim, oldest first.
func (s *System) Users(v *Volume) []*User { return s.users[v.claim].current }

// Release removes a user, and unmounts its volume.
func (s *System) Release(u *User) {
	isUser := func(other *User) bool { return other == u }
	users := s.users[u.Claim]
	users.current = slices.DeleteFunc(users.current, isUser)
	s.users[u.Claim] = users
	if v := u.Volume; v != nil {
		v.mounts, u.Volume = slices.DeleteFunc(v.mounts, isUser), nil
	}
	s.wake(u.Claim)
}

func (s *System) wake(claim kube.Key) {
	if v := s.volumes[claim]; v != nil {
		v.wake()
	}
}

func (s *System) podChanged(e kube.Event) {
	if e.Type == kube.Deleted {
		for _, name := range s.objects.ClaimsOf(e.Object) {
			s.wake(kube.Key{Namespace: e.Object.Namespace, Name: name})
		}
	}
}

func (s *System) claimChanged(e kube.Event) {
	key, claim := e.Object.Key, s.objects.View(e.Object)
	if e.Type == kube.Added {
		s.volumes[key] = s.newVolume(key, claim)
	}
	v := s.volumes[key]
	switch {
	case e.Type == kube.Deleted:
		delete(s.volumes, key)
		s.kernel.After(0, v.destroy)
		if v.home != "" { // its Pod can now run anywhere
			s.nodes.RetryUnschedulable()
		}
	case e.Object.Terminating():
	case v.device == 0 && claim.Capacity > 0: // it was bound to a volume that already existed
		v.request, v.device, v.Size = claim.Request, claim.Capacity, claim.Capacity
		v.wake()
	case v.request != claim.Request:
		v.request = claim.Request
		v.wake()
	}
}

// destroy deletes the volume of a deleted claim, with all that is on it.
func (v *Volume) destroy() {
	s := v.system
	v.Destroyed = true
	s.changed(v)
	s.server.WhenUp(func() {
		if next := s.volumes[v.claim]; next == nil || next.device == 0 { // otherwise a newer volume has taken the name
			s.objects.Reclaim(v.claim)
		}
	})
}
