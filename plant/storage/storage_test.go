package storage_test

import (
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

type noCensus struct{}

func (noCensus) ClusterOf(*kube.Meta) kube.UID { return 0 }
func (noCensus) Serving(kube.UID, int)         {}

var clusterKey = kube.Key{Namespace: "default", Name: "db"}

// fixture has three nodes and a new claim of 10Gi. By default, provisioning takes 3 s,
// attaching or detaching 5 s, and mounting 1 s.
type fixture struct {
	*testing.T
	server *kube.Server
	pool   *nodes.Pool
	system *storage.System
	claim  kube.Key
}

func newFixture(t *testing.T, cooldown time.Duration) fixture {
	k := sim.New(1)
	t.Cleanup(k.Close)
	var machines nodes.Config
	var config storage.Config
	decl.SetDefaults(append(machines.Fields(), config.Fields()...))
	machines.Count, config.Cooldown = 3, cooldown
	server := kube.NewServer(k, record.NewRecorder(k, new(record.Lane), record.Off, sim.MaxDuration, 0), kube.Config{})
	pool := nodes.NewPlainPool(server, machines, noCensus{}, 0)
	claim := api.NewClaim(api.NewCluster(clusterKey, api.ClusterSpec{}), "db-0", 10*decl.GiB)
	f := fixture{t, server, pool, storage.NewPlain(server, pool, config, func(*storage.Volume) {}), claim.Key}
	f.must(server.Create(record.User, api.Claims.Object(claim)))
	return f
}

func (f fixture) must(o *kube.Object, err error) *kube.Object {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
	return o
}

// use creates a Pod on a node, and asks for the claim's volume there.
func (f fixture) use(node string) *storage.User {
	pod := api.Pod{Meta: kube.Meta{Key: kube.Key{Namespace: "default", Name: "on-" + node}}, Spec: api.PodSpec{Node: node, Claim: f.claim.Name}}
	u := &storage.User{Claim: f.claim, Node: node, Pod: f.must(f.server.Create(record.User, api.Pods.Object(pod))).Meta}
	u.Evict = func() { f.system.Release(u) }
	f.system.Use(u)
	return u
}

func (f fixture) forceDelete(u *storage.User) {
	f.must(f.server.DeleteWith(record.User, api.Pods.Kind, u.Pod.Key, kube.DeleteOptions{Now: true}))
}

func (f fixture) resize(gi int64) {
	claim := api.Claims.View(f.server.Get(api.Claims.Kind, f.claim))
	claim.Spec.Size = gi * decl.GiB
	f.must(f.server.Update(record.User, api.Claims.Object(claim), kube.Main))
}

// becomesTrueAt checks that a condition is false just before some second, and true at that second.
func (f fixture) becomesTrueAt(second time.Duration, what string, holds func() bool) {
	f.Helper()
	for i, at := range []sim.Time{second*time.Second - 1, second * time.Second} {
		if err := f.server.Kernel.Run(at); err != nil {
			f.Fatal(err)
		}
		if got := holds(); got != (i == 1) {
			f.Fatalf("at %s, %q is %t", at, what, got)
		}
	}
}

func (f fixture) mountedAt(second time.Duration, u *storage.User) {
	f.Helper()
	f.becomesTrueAt(second, "mounted on "+u.Node, func() bool { return u.Volume != nil })
}

func TestAVolumeIsOnOneNodeAtATime(t *testing.T) {
	f := newFixture(t, 0)
	first, second := f.use("node-1"), f.use("node-2")
	f.mountedAt(3+5+1, first)
	f.forceDelete(first)
	f.mountedAt(9+5+5+1, second)
}

// The attach/detach controller waits six minutes for an unreachable node to unmount a volume.
func TestAVolumeIsForceDetachedFromADeadNode(t *testing.T) {
	f := newFixture(t, 0)
	first := f.use("node-1")
	f.mountedAt(9, first)
	f.pool.Fail("node-1", sim.Never)
	f.forceDelete(first)
	f.mountedAt(9+360+5+5+1, f.use("node-2"))
}

// A CSI sidecar retries after 1 s, and doubles that. Each failed attempt takes half the usual time.
func TestProvisioningBacksOff(t *testing.T) {
	f := newFixture(t, 0)
	f.system.Arm(clusterKey, storage.Fault{Operation: storage.Provision, Count: 4, Until: sim.Never, Hits: new(int)})
	f.mountedAt(4*3/2+(1+2+4+8)+3+5+1, f.use("node-1"))
}

// A resize takes 30 s for the device and 10 s for the filesystem.
func TestTheCooldownCountsFromTheStartOfAResize(t *testing.T) {
	f := newFixture(t, 6*time.Hour)
	u := f.use("node-1")
	f.mountedAt(9, u)
	f.resize(20)
	f.becomesTrueAt(9+40, "20Gi", func() bool { return u.Volume.Size == 20*decl.GiB })
	f.resize(30)
	f.becomesTrueAt(9+6*3600+40, "30Gi", func() bool { return u.Volume.Size == 30*decl.GiB })
}
