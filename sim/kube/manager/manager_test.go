package manager_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/kubetest"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/kube/workqueue"
)

// The expected times are those of controller-runtime's controller and client-go's leader election.

var errBroken = errors.New("broken")

// fixture is a controller of Widgets that logs the start of each reconcile as "name@time".
type fixture struct {
	*kubetest.Cluster
	*manager.Group
	config  manager.Config
	options manager.Options
	// work is how long a reconcile takes.
	work time.Duration
	// errs are returned by the first reconciles, in order. All return result.
	errs   []error
	result manager.Result

	log      []string
	finished int
}

func newFixture(t *testing.T, names ...string) *fixture {
	return &fixture{
		Cluster: kubetest.NewCluster(t, names...),
		options: manager.Options{Backoff: workqueue.Backoff{Base: 5 * time.Millisecond, Max: 1000 * time.Second}},
	}
}

func (f *fixture) launch() {
	f.Group = manager.Launch(f.Server, "c", "c", &f.config, kubetest.Observe, func(m *manager.Manager) {
		m.Reconcile(f, f.options).For(kubetest.Widgets.Kind).Owns(kubetest.Parts.Kind)
	})
}

func (f *fixture) Reconcile(ctx *client.Context, key kube.Key) (result manager.Result, err error) {
	f.log = append(f.log, fmt.Sprintf("%s@%v", key.Name, ctx.Now()))
	if len(f.errs) > 0 {
		err, f.errs = f.errs[0], f.errs[1:]
	}
	ctx.Sleep(f.work)
	f.finished++
	return f.result, err
}

func (f *fixture) running() []bool { return []bool{f.Hosts[0].Running(), f.Hosts[1].Running()} }

func TestEventsDuringAReconcileCauseOneMoreAfterIt(t *testing.T) {
	for _, queue := range []manager.QueueType{manager.PriorityQueue, manager.ClassicQueue} {
		f := newFixture(t, "a")
		f.options.Workers, f.options.Queue, f.work = 4, queue, time.Second
		f.launch()
		for spec := 2; spec < 6; spec++ {
			f.SetSpec("a", spec)
		}
		f.RunUntil(time.Minute)
		kubetest.Want(t, f.log, "a@0s", "a@1s")
	}
}

func TestWorkersLimitConcurrency(t *testing.T) {
	f := newFixture(t, "a", "b", "c")
	f.options.Workers, f.work = 2, time.Second
	f.launch()
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, "a@0s", "b@0s", "c@1s")
}

func TestAChangeOvertakesTheInitialListOnlyInThePriorityQueue(t *testing.T) {
	for queue, want := range map[manager.QueueType][]string{
		manager.PriorityQueue: {"a@0s", "c@1s", "b@2s"},
		manager.ClassicQueue:  {"a@0s", "b@1s", "c@2s"},
	} {
		f := newFixture(t, "a", "b", "c")
		f.options.Queue, f.work = queue, time.Second
		f.launch()
		f.SetSpec("c", 2)
		f.RunUntil(time.Minute)
		kubetest.Want(t, f.log, want...)
	}
}

func TestBackoffDoublesAndResetsOnSuccess(t *testing.T) {
	f := newFixture(t, "a")
	f.errs = []error{errBroken, errBroken, errBroken, nil, errBroken}
	f.launch()
	f.RunUntil(time.Second)
	f.SetSpec("a", 2)
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, "a@0s", "a@5ms", "a@15ms", "a@35ms", "a@1.005s", "a@1.01s")
}

func TestRequeueAfter(t *testing.T) {
	for name, c := range map[string]struct {
		err  error
		want []string
	}{
		"counts from the end of the reconcile": {nil, []string{"a@0s", "a@11s"}},
		"is ignored with an error":             {errBroken, []string{"a@0s", "a@1.005s", "a@12.005s"}},
		"is ignored with a terminal error":     {fmt.Errorf("wrapped: %w", manager.Terminal(errBroken)), []string{"a@0s"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "a")
			f.work, f.result.RequeueAfter, f.errs = time.Second, 10*time.Second, []error{c.err}
			f.launch()
			f.RunUntil(15 * time.Second)
			kubetest.Want(t, f.log, c.want...)
		})
	}
}

func TestACrashEndsTheReconcileAndARestartListsAgain(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.work = 2 * time.Second
	f.launch()
	f.RunUntil(time.Second)
	f.Leader().Crash(9*time.Second, 0)
	f.Remove("b")
	f.RunUntil(time.Minute)
	// Workers start after the list, which does not show that b ever existed.
	kubetest.Want(t, f.log, "a@0s", "a@10.01s")
	kubetest.Want(t, []int{f.finished}, 1)
}

func TestAPauseKeepsTheReconcileAndTheEvents(t *testing.T) {
	f := newFixture(t, "a")
	f.work = 2 * time.Second
	f.launch()
	f.RunUntil(time.Second)
	f.Leader().Pause(9 * time.Second)
	f.Add("b")
	f.RunUntil(9 * time.Second)
	during := f.finished
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, "a@0s", "b@10s")
	kubetest.Want(t, []int{during, f.finished}, 0, 2)
}

func TestGenerationChangedFiltersStatusLabelsAndResyncs(t *testing.T) {
	f := newFixture(t, "a")
	f.options.Predicates.Default, f.config.SyncPeriod = manager.GenerationChanged, time.Second
	f.launch()
	f.Edit("a", kube.Status, func(w *kubetest.Widget) { w.Status = 1 })
	f.Edit("a", kube.Main, func(w *kubetest.Widget) { w.Labels = kube.Labels{"a": "b"} })
	f.RunUntil(10 * time.Second)
	f.SetSpec("a", 2)
	f.RunUntil(20 * time.Second)
	f.Remove("a")
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, "a@0s", "a@10.005s", "a@20.005s")
}

func TestSyncPeriodHasATenthOfJitter(t *testing.T) {
	f := newFixture(t, "a")
	f.config.SyncPeriod = 100 * time.Second
	f.launch()
	f.RunUntil(90*time.Second - 1)
	before := f.finished
	f.RunUntil(110 * time.Second)
	kubetest.Want(t, []int{before, f.finished}, 1, 2)
}

func TestOwnsQueuesOnlyTheControllingOwner(t *testing.T) {
	f := newFixture(t, "a", "b")
	f.launch()
	part := kubetest.New("p", 1)
	part.Owners = []kube.OwnerRef{
		{Kind: "Widget", Name: "a", UID: f.Widget("a").UID},
		{Kind: "Widget", Name: "b", UID: f.Widget("b").UID, Controller: true},
	}
	f.Must(f.Create("user", kubetest.Parts.Object(part)))
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, "a@0s", "b@0s", "b@5ms")
}

func TestWithoutAnElectionEveryCopyActs(t *testing.T) {
	f := newFixture(t, "a")
	f.config.Copies = 2
	f.launch()
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, "a@0s", "a@0s")
}

// elected returns two copies with controller-runtime's default timings, a minute into the run.
func elected(t *testing.T) *fixture {
	f := newFixture(t, "a")
	f.config.Copies = 2
	f.config.Election = manager.Election{On: true, LeaseDuration: 15 * time.Second, RenewDeadline: 10 * time.Second, RetryPeriod: 2 * time.Second}
	f.launch()
	f.RunUntil(time.Minute)
	kubetest.Want(t, f.log, "a@0s")
	return f
}

// The last renewal was at most 2s before the leader failed. A candidate checks
// every 2s to 4.4s, both to see that renewal and to see it expire 15s later.
const (
	beforeTakeover = time.Minute + 12900*time.Millisecond
	afterTakeover  = time.Minute + 24*time.Second
)

func TestTheStandbyTakesOverAfterTheLeaseExpires(t *testing.T) {
	f := elected(t)
	f.Leader().Crash(sim.Never, 0)
	f.RunUntil(beforeTakeover)
	kubetest.Want(t, f.running(), false, false)
	f.RunUntil(afterTakeover)
	kubetest.Want(t, f.running(), false, true)
	kubetest.Want(t, []int{f.Hosts[1].Reconciles}, 1)
}

func TestAPartitionedLeaderExitsBeforeTheTakeover(t *testing.T) {
	f := elected(t)
	f.Cut(time.Hour)
	f.RunUntil(time.Minute + 9900*time.Millisecond)
	kubetest.Want(t, f.running(), true, false)
	f.RunUntil(beforeTakeover)
	kubetest.Want(t, f.running(), false, false)
	f.RunUntil(afterTakeover)
	kubetest.Want(t, f.running(), false, true)
}

func TestAnElectionDoesNotFenceAPausedLeader(t *testing.T) {
	f := elected(t)
	f.Leader().Pause(time.Minute)
	f.RunUntil(2*time.Minute + time.Second)
	kubetest.Want(t, f.running(), true, true)
	f.RunUntil(2*time.Minute + 13*time.Second)
	kubetest.Want(t, f.running(), false, true)
}
