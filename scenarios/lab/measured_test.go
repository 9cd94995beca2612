package lab_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

// These tests repeat an experiment on a real controller-runtime controller and
// a real API server, whose results are in docs/fidelity.md. No Pod was scheduled.
const experiment = `
duration: 10s
plant: {scheduleTime: never}
api: {watchDelay: {Pod: 2.5s}}
controllers: [{name: it, type: cached, requeueAfter: 1s, resync: off, writeStatus: false}]
timeline:
  - {at: 0.5s, name: deaf, skip: true, dropEvents: {kind: Pod, for: 1h}}
  - {at: 0.5s, set: {replicas: 3}}
`

func TestTheMeasuredDoubleCreates(t *testing.T) {
	for _, c := range []struct {
		name, set                    string
		peak, creates, alreadyExists int
	}{
		{"naive", "seed=1", 8, 7, 0},
		{"live reads", "controllers.it.type=level", 3, 2, 0},
		{"deterministic names", "controllers.it.guard=names", 3, 2, 5},
		{"read your writes", "controllers.it.guard=read-your-writes", 3, 2, 0},
		{"Pod events do not wake it", "timeline.deaf.skip=false", 7, 6, 0},
		{"no RequeueAfter", "controllers.it.requeueAfter=off", 4, 3, 0},
	} {
		r := run(t, experiment, c.set)
		equal(t, c.name+": peak", int(metric(r, "replicas.peak")), c.peak)
		equal(t, c.name+": creates", int(metric(r, "creates")), c.creates)
		equal(t, c.name+": AlreadyExists", len(events(&r.Lanes[0], failedWith("AlreadyExists"))), c.alreadyExists)
	}
}

func TestTheMeasuredRunPassByPass(t *testing.T) {
	r := run(t, experiment)
	var passes []string
	for _, e := range events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Read && e.Kind == "Pod" && e.At > 0 }) {
		passes = append(passes, fmt.Sprintf("%.1f:%.0f", e.At.Seconds()-0.5, e.Read.Value))
	}
	// The real run, as seconds:Pods seen. The pass at 2.5 s used up the timer, so none ran at 3.0 s.
	equal(t, "passes", strings.Join(passes[:7], " "), "0.0:1 1.0:1 2.0:1 2.5:2 2.5:3 3.5:3 3.5:4")
	equal(t, "final", metric(r, "replicas.final"), 3)
	equal(t, "deletes", metric(r, "deletes"), 5)
}

func TestReadYourWritesWaitsForTheCache(t *testing.T) {
	r := run(t, experiment, "controllers.it.guard=read-your-writes")
	waited := events(&r.Lanes[0], func(e *record.Event) bool { return e.Type == record.Read && e.Wait > 0 })
	if len(waited) != 1 || math.Abs(waited[0].At.Seconds()-0.5-2.51) > 0.005 {
		t.Errorf("blocked reads returned at %s, want one 2.51 s after the edit", times(waited))
	}
}

// Each timer pass before the first Pod arrives makes 2 more, and that Pod,
// arriving alone, makes 1.
func TestOtherLagsFollowFromTheMechanism(t *testing.T) {
	for _, lag := range []float64{0.3, 0.9, 1.5, 3.5, 4.2, 6.7} {
		r := run(t, experiment, fmt.Sprintf("api.watchDelay.Pod=%gs", lag))
		equal(t, fmt.Sprint("peak at a lag of ", lag), metric(r, "replicas.peak"), 1+2*math.Ceil(lag)+1)
	}
}

// The real controller reached 4 in 8 runs of 20 with no lag added, since a
// watch event came before its create's reply only about half the time.
func TestWithNoLagItIsARace(t *testing.T) {
	peaks := map[float64]int{}
	for seed := range 100 {
		r := run(t, experiment, "api.watchDelay=0s", "api.latency={median: 2.8ms, p99: 7ms}", fmt.Sprint("seed=", seed))
		peaks[metric(r, "replicas.peak")]++
	}
	if peaks[4] < 25 || peaks[3] < 25 || peaks[3]+peaks[4] < 98 {
		t.Errorf("peaks in 100 runs: %v, want both 3 and 4 to be common", peaks)
	}
}
