//go:build fidelity

package controllers

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/scenarios/simtest"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/pool"
)

// The work is some parents, there before the controller starts, that each need three Pods. One
// worker gives those fixed names, and writes each parent's status. No Pod is scheduled.
const children = 3

var worker = pool.Operator{FixedNames: true, WritesStatus: true}

// tally is some runs of the work.
type tally struct {
	runs, reconciles int
	took             time.Duration
}

func (t *tally) add(reconciles int, took time.Duration) {
	t.runs, t.reconciles, t.took = t.runs+1, t.reconciles+reconciles, t.took+took
}

// repeat adds a second's worth of runs, since one of the model's is too short to time.
func (t *tally) repeat(run func() (reconciles int)) {
	for until := t.took + time.Second; t.took < until; {
		began := time.Now()
		reconciles := run()
		t.add(reconciles, time.Since(began))
	}
}

func (t *tally) rate() float64         { return float64(t.reconciles) / t.took.Seconds() }
func (t *tally) milliseconds() float64 { return 1000 * t.took.Seconds() / float64(t.runs) }

// BenchmarkReconciles sets the reconciles a second of the built-in lane and of simtest beside
// envtest's. Envtest is timed from its first pass to its last. The others' time is that of the
// whole run, with building the world and judging it.
func BenchmarkReconciles(b *testing.B) {
	const parents = 200
	server, inLane, inSimtest := startServer(b), laneWork(b, parents), simtestWork(b, parents)
	var envtest, lane, trial tally
	for b.Loop() {
		envtest.add(serverWork(b, server, parents))
		lane.repeat(inLane)
		trial.repeat(inSimtest)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(envtest.rate(), "envtest-reconciles/s")
	b.ReportMetric(lane.rate(), "lane-reconciles/s")
	b.ReportMetric(trial.rate(), "simtest-reconciles/s")
	b.ReportMetric(lane.rate()/envtest.rate(), "x-lane")
	b.ReportMetric(trial.rate()/envtest.rate(), "x-simtest")
	b.Logf("reconciles in a run: envtest %d, lane %d, simtest %d", envtest.reconciles/envtest.runs, lane.reconciles/lane.runs, trial.reconciles/trial.runs)
}

// BenchmarkFreshTrial sets a whole trial with one parent beside the same in a new envtest, from its start to its stop.
func BenchmarkFreshTrial(b *testing.B) {
	inSimtest := simtestWork(b, 1)
	var envtest, trial tally
	for b.Loop() {
		began := time.Now()
		server := startServer(b)
		reconciles, _ := serverWork(b, server, 1)
		server.Stop()
		envtest.add(reconciles, time.Since(began))
		trial.repeat(inSimtest)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(envtest.milliseconds(), "envtest-ms")
	b.ReportMetric(trial.milliseconds(), "simtest-ms")
	b.ReportMetric(envtest.milliseconds()/trial.milliseconds(), "x-simtest")
}

func checkPods(b *testing.B, got, parents int) {
	b.Helper()
	if got != parents*children {
		b.Fatalf("there are %d Pods for %d parents", got, parents)
	}
}

// serverWork ends with the pass that finds the last parent to have its Pods, and a status that says so.
func serverWork(b *testing.B, server *cluster.Cluster, parents int) (reconciles int, took time.Duration) {
	b.Helper()
	namespace := server.Namespace(b)
	for i := range parents {
		must(b, server.Client.Create(b.Context(), poolOf(namespace, "p"+strconv.Itoa(i), children)))
	}
	var began time.Time
	finished, done := map[string]bool{}, make(chan struct{})
	operator := worker
	operator.Counted = func(p *pool.Pool, pods int) {
		if len(finished) == parents {
			return
		}
		reconciles++
		if reconciles == 1 {
			began = time.Now()
		}
		if pods == children && p.Status.Replicas == children {
			finished[p.Name] = true
		}
		if len(finished) == parents {
			took = time.Since(began)
			close(done)
		}
	}
	defer operate(b, server.Config, namespace, operator)()
	await(b, "every parent to have its Pods", done)
	checkPods(b, countPods(b, server.Client, namespace), parents)
	return reconciles, took
}

// simtestWork leaves out the last round of passes that checks idempotence, which would count as reconciles and do no work.
func simtestWork(b *testing.B, parents int) func() (reconciles int) {
	b.Helper()
	s := simtest.Scenario{Scheme: pool.Scheme, CRDs: []string{pool.Definition}, Setup: worker.Setup, APIOnly: true, Skip: []string{simtest.Idempotent}}
	for i := range parents {
		s.Objects = append(s.Objects, poolOf(metav1.NamespaceDefault, "p"+strconv.Itoa(i), children))
	}
	run := func() *simtest.Result {
		result, err := s.Run()
		must(b, err)
		if result.Failure != nil {
			b.Fatal(result)
		}
		return result
	}
	checkPods(b, countPods(b, run().Reader, metav1.NamespaceDefault), parents)
	return func() int { return run().Reconciles }
}

// laneWork keeps the controller down until the parents ask for their Pods, so that it makes no idle first pass.
func laneWork(b *testing.B, parents int) func() (reconciles int) {
	b.Helper()
	s := parse(b, fmt.Sprintf(`
duration: 30s
cluster: {count: %d, replicas: 0}
plant: {scheduleTime: never}
controllers: [{type: cached, guard: names, resync: off}]
timeline:
  - {at: 0s, crashController: {for: 1s}}
  - {at: 0s, set: {replicas: %d}}`, parents, children))
	return func() int {
		metric := runLane(b, s)
		checkPods(b, metric("creates"), parents)
		return metric("reconciles")
	}
}
