package informer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/fault"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/kube/kubetest"
)

// The expected events are those of client-go's reflector and DeltaFIFO.

// fixture is a running informer that logs its events as "type name=spec".
type fixture struct {
	*kubetest.Cluster
	conn   *client.Conn
	inf    *informer.Informer
	log    []string
	times  []sim.Time
	events []informer.Event
}

func newInformer(c *kubetest.Cluster) *fixture {
	f := &fixture{Cluster: c, conn: client.NewConn(c.Server, "c", "c", kubetest.Observer{})}
	f.inf = informer.New(f.conn, kubetest.Widgets.Kind, func() {})
	f.inf.Covered = func() bool { return false }
	f.inf.Handle(func(e informer.Event) {
		f.log = append(f.log, fmt.Sprintf("%s %s=%d", e.Type, e.Object.Name, kubetest.Widgets.View(e.Object).Spec))
		f.times = append(f.times, c.Kernel.Now())
		f.events = append(f.events, e)
	})
	return f
}

func warm(t *testing.T, names ...string) *fixture {
	f := newInformer(kubetest.NewCluster(t, names...))
	f.inf.Warm()
	return f
}

func (f *fixture) cached() (objects []string) {
	for _, o := range f.inf.Objects(nil) {
		objects = append(objects, fmt.Sprintf("%s=%d", o.Name, kubetest.Widgets.View(o).Spec))
	}
	return objects
}

func TestTheInitialListArrivesAsAddsBeforeSync(t *testing.T) {
	f := newInformer(kubetest.NewCluster(t, "a", "b"))
	f.inf.Start(0, func() { f.log = append(f.log, "synced") })
	f.RunUntil(kubetest.Latency * 3 / 4)
	f.SetSpec("a", 2) // after the server has answered the list, and before the answer arrives
	f.RunUntil(time.Second)
	kubetest.Want(t, f.log, "added a=1", "added b=1", "synced", "modified a=2")
}

func TestEventsKeepTheirOrderUnderRandomDelays(t *testing.T) {
	c := kubetest.NewCluster(t, "a")
	c.WatchDelay = sim.Delay{Max: time.Second}
	f := newInformer(c)
	f.inf.Warm()
	var want []string
	for spec := 2; spec < 50; spec++ {
		f.SetSpec("a", spec)
		want = append(want, fmt.Sprint("modified a=", spec))
	}
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, want...)
}

func TestTheCacheLagsByTheWatchDelay(t *testing.T) {
	c := kubetest.NewCluster(t, "a")
	c.WatchDelay = sim.Fixed(2 * time.Second)
	f := newInformer(c)
	f.inf.Warm()
	f.SetSpec("a", 2)
	f.RunUntil(time.Second)
	kubetest.Want(t, f.cached(), "a=1")
	during := f.inf.Lag()
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.cached(), "a=2")
	kubetest.Want(t, f.times, 2*time.Second+kubetest.Latency/2)
	kubetest.Want(t, []time.Duration{during, f.inf.Lag()}, time.Second, 0)
}

func TestAStallDelaysEventsAndLosesNone(t *testing.T) {
	f := warm(t, "a")
	f.inf.Stall(10 * time.Second)
	f.SetSpec("a", 2)
	f.Remove("a")
	f.RunUntil(10*time.Second - 1)
	kubetest.Want(t, f.cached(), "a=1")
	f.RunUntil(11 * time.Second)
	kubetest.Want(t, f.log, "modified a=2", "deleted a=2")
}

func TestARelistDeliversOnlyTheDifference(t *testing.T) {
	f := warm(t, "changed", "gone", "same")
	f.inf.Break(10 * time.Second)
	f.SetSpec("changed", 2)
	f.SetSpec("changed", 3)
	f.SetSpec("gone", 2)
	f.Remove("gone")
	f.Add("brief")
	f.Remove("brief")
	f.Add("new")
	f.RunUntil(time.Minute)
	// The tombstone has the last cached state, not the final state.
	kubetest.Want(t, f.log, "modified changed=3", "modified same=1", "added new=1", "deleted gone=1")
	kubetest.Want(t, f.cached(), "changed=3", "same=1", "new=1")
	if !t.Failed() && (!f.events[1].Unchanged() || !f.events[3].Tombstone) {
		t.Errorf("want an unchanged update and a tombstone, got %+v and %+v", f.events[1], f.events[3])
	}
}

func TestARelistShowsARecreatedObjectAsAnUpdate(t *testing.T) {
	f := warm(t, "a")
	f.inf.Break(time.Second)
	f.Remove("a")
	f.Add("a")
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, "modified a=1")
	if !t.Failed() && f.events[0].Old.UID == f.events[0].Object.UID {
		t.Error("the update does not change the UID")
	}
}

func TestAWatchResumesAfterAnOutageWithoutAList(t *testing.T) {
	f := warm(t, "a", "b")
	f.Fail(100 * time.Millisecond)
	f.RunUntil(200 * time.Millisecond)
	f.SetSpec("a", 2)
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, "modified a=2")
	// The reflector's first backoff is 800ms, with up to 100% of jitter.
	if !t.Failed() && (f.times[0] < 800*time.Millisecond || f.times[0] > 1600*time.Millisecond) {
		t.Errorf("the watch resumed at %v", f.times[0])
	}
}

func TestAResyncReplaysTheCacheAndNotTheServer(t *testing.T) {
	f := warm(t, "a")
	f.SetSpec("a", 2)
	f.inf.Resync()
	f.RunUntil(time.Second)
	kubetest.Want(t, f.log, "modified a=1", "modified a=2")
	kubetest.Want(t, []int{f.conn.Stats.Reads}, 0)
}

func TestASelectorTurnsLabelChangesIntoAddsAndDeletes(t *testing.T) {
	f := newInformer(kubetest.NewCluster(t, "a", "other"))
	f.conn.Scope = func(o *kube.Object) bool { return o.Labels["app"] == "db" }
	f.inf.Start(0, nil)
	f.RunUntil(time.Second)
	f.Edit("a", kube.Main, func(w *kubetest.Widget) { w.Labels = kube.Labels{"app": "db"} })
	f.SetSpec("other", 2)
	f.Edit("a", kube.Main, func(w *kubetest.Widget) { w.Labels, w.Spec = nil, 2 })
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, "added a=1", "deleted a=1")
	kubetest.Want(t, f.cached())
}

func TestAStaleListReplaysThePast(t *testing.T) {
	c := kubetest.NewCluster(t, "a")
	c.Remember(time.Minute)
	c.RunUntil(50 * time.Second)
	c.Remove("a")
	c.RunUntil(time.Minute)
	f := newInformer(c)
	f.inf.Start(30*time.Second, nil)
	f.RunUntil(time.Hour)
	kubetest.Want(t, f.log, "added a=1", "deleted a=1")
	kubetest.Want(t, f.times, time.Minute+kubetest.Latency, 80*time.Second)
}

func TestEventFaultsLeaveTheCacheCorrect(t *testing.T) {
	for effect, want := range map[fault.Effect][]string{
		fault.Drop:      {"modified a=3"},
		fault.Duplicate: {"modified a=2", "modified a=2", "modified a=3"},
		fault.Reorder:   {"modified a=3", "modified a=2"},
	} {
		f := warm(t, "a")
		f.ArmOnce(f.conn.Faults, fault.Fault{Effect: effect})
		f.SetSpec("a", 2)
		f.SetSpec("a", 3)
		f.RunUntil(time.Second)
		kubetest.Want(t, f.log, want...)
		kubetest.Want(t, f.cached(), "a=3")
	}
}

func TestAStoppedInformerCountsWhatItMisses(t *testing.T) {
	f := warm(t, "a")
	f.SetSpec("a", 2) // in flight
	f.inf.Stop()
	f.SetSpec("a", 3)
	f.RunUntil(time.Second)
	kubetest.Want(t, f.log)
	kubetest.Want(t, f.cached())
	kubetest.Want(t, []int{f.inf.Missed()}, 2)
}
