package nodes_test

import (
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

type noCensus struct{}

func (noCensus) ClusterOf(*kube.Meta) kube.UID { return 0 }
func (noCensus) Serving(kube.UID, int)         {}

// fixture is a pool with Kubernetes' defaults, and one running Pod on each node.
type fixture struct {
	*testing.T
	pool   *nodes.Pool
	server *kube.Server
}

func newFixture(t *testing.T, count int) fixture {
	k := sim.New(1)
	t.Cleanup(k.Close)
	var config nodes.Config
	decl.SetDefaults(config.Fields())
	config.Count, config.Capacity, config.PodStart = count, 1, sim.Fixed(time.Second)
	server := kube.NewServer(k, record.NewRecorder(k, new(record.Lane), record.Off, sim.MaxDuration, 0), kube.Config{})
	f := fixture{t, nodes.NewPlainPool(server, config, noCensus{}, 0), server}
	for n := 1; n <= count; n++ {
		f.pool.SeedPod(api.Pod{Meta: kube.Meta{Key: podKey(n)}})
	}
	return f
}

func podKey(n int) kube.Key { return kube.Key{Namespace: "default", Name: "pod-" + strconv.Itoa(n)} }

// podAt runs until some second, and returns the nth Pod. Its UID is zero if it is gone.
func (f fixture) podAt(second time.Duration, n int) api.Pod {
	f.Helper()
	if err := f.server.Kernel.Run(second * time.Second); err != nil {
		f.Fatal(err)
	}
	return api.Pods.View(f.server.Get(api.Pods.Kind, podKey(n)))
}

func (f fixture) check(what string, holds bool) {
	f.Helper()
	if !holds {
		f.Errorf("at %s, expected: %s", f.server.Kernel.Now(), what)
	}
}

// The kubelet's backoff starts at 10 s, doubles, and is capped at five minutes.
func TestCrashLoopBackOff(t *testing.T) {
	f := newFixture(t, 1)
	var starts []sim.Time
	f.pool.WatchContainers(func(s nodes.State) {
		if s.Running {
			starts = append(starts, f.server.Kernel.Now()/time.Second)
		}
	})
	f.pool.Kill(f.podAt(0, 1).UID, time.Hour)
	f.check("the Pod is in CrashLoopBackOff", f.podAt(1000, 1).Status.Reason == api.CrashLoopBackOff)
	if want := []sim.Time{0, 10, 30, 70, 150, 310, 610, 910}; !slices.Equal(starts, want) {
		t.Errorf("it started at seconds %d, want %d", starts, want)
	}
}

// node-monitor-grace-period is 50 s, and the default toleration of an unreachable node is 300 s.
func TestThePodOfADeadNode(t *testing.T) {
	f := newFixture(t, 3)
	f.pool.Fail("node-1", 1000*time.Second)
	f.check("it is Ready during the grace period", f.podAt(49, 1).Status.Ready)
	f.check("it is not Ready after that", !f.podAt(51, 1).Status.Ready && f.pool.Unreachable("node-1"))
	f.check("it tolerates the taint", f.podAt(349, 1).Deletion == nil)
	f.check("it is evicted", f.podAt(351, 1).Deletion != nil)
	f.check("it stays Terminating without a kubelet", f.podAt(999, 1).UID != 0)
	f.check("it is removed when the node is back", f.podAt(1002, 1).UID == 0)
}

func TestAPartitionedNodeKeepsRunningItsPod(t *testing.T) {
	f := newFixture(t, 3)
	f.pool.Cut("node-1", time.Hour)
	pod := f.podAt(400, 1)
	f.check("the evicted Pod still runs", pod.Terminating() && f.pool.Running(pod.UID))
}

// The node controller taints one node every 10 s. In a cluster of up to 50 nodes, it stops if 55% are NotReady.
func TestTheRateOfEviction(t *testing.T) {
	for _, c := range []struct {
		dead    int
		second  time.Duration
		evicted int
	}{{3, 355, 1}, {3, 365, 2}, {5, 395, 5}, {6, 3600, 0}, {10, 3600, 0}} {
		f := newFixture(t, 10)
		for n := 1; n <= c.dead; n++ {
			f.pool.Fail(nodes.Name(n), sim.Never)
		}
		evicted := 0
		for n := 1; n <= 10; n++ {
			if f.podAt(c.second, n).Deletion != nil {
				evicted++
			}
		}
		if evicted != c.evicted {
			t.Errorf("with %d of 10 nodes dead, %d Pods are evicted at %d s, want %d", c.dead, evicted, c.second, c.evicted)
		}
	}
}

// The Pod garbage collector checks every 20 s, and quarantines a missing Node for 40 s.
func TestADeletedNodeLosesItsPod(t *testing.T) {
	f := newFixture(t, 3)
	f.podAt(5, 1)
	_, err := f.server.Delete(record.User, api.Nodes.Kind, kube.Key{Name: "node-1"})
	f.check("the Pod stays during the quarantine", err == nil && f.podAt(59, 1).UID != 0)
	f.check("the Pod is deleted", f.podAt(61, 1).UID == 0)
}

func TestAPodIsPendingUntilANodeHasRoom(t *testing.T) {
	f := newFixture(t, 2)
	_, err := f.server.Create(record.User, api.Pods.Object(api.Pod{Meta: kube.Meta{Key: podKey(3)}}))
	f.check("the third Pod is unschedulable", err == nil && f.podAt(10, 3).Status.Reason == api.Unschedulable)
	_, err = f.server.Delete(record.User, api.Pods.Kind, podKey(2))
	pod := f.podAt(13, 3)
	f.check("it runs on the free node", err == nil && pod.Spec.Node == "node-2" && pod.Status.Ready)
}
