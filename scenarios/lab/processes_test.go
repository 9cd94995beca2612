package lab_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/sim/record"
)

func ofType(t record.Type) func(*record.Event) bool {
	return func(e *record.Event) bool { return e.Type == t }
}

// A candidate sees the last renewal up to 4.4 s late, waits 15 s, and looks again up to 4.4 s later.
func TestTakeoverComes15To24SecondsAfterTheLastRenewal(t *testing.T) {
	least, greatest := math.Inf(1), 0.0
	for seed := range 300 {
		r := run(t, fmt.Sprintf(`{seed: %d, duration: 2m, controllers: [{type: cached, copies: 2, leaderElection: true}], timeline: [{at: 1m, crashController: {for: forever}}]}`, seed))
		took := events(&r.Lanes[0], ofType(record.Elect))
		if len(took) != 1 {
			t.Fatalf("seed %d: %d takeovers", seed, len(took))
		}
		least, greatest = min(least, took[0].Wait.Seconds()), max(greatest, took[0].Wait.Seconds())
	}
	if least < 15 || least > 16.5 || greatest > 24 || greatest < 21 {
		t.Errorf("takeovers came from %v s to %v s after", least, greatest)
	}
}

func TestALeaderThatCannotRenewExitsAfterAbout12Seconds(t *testing.T) {
	r := run(t, `{duration: 3m, controllers: [{type: cached, copies: 2, leaderElection: true}], timeline: [{at: 1m, partition: {cut: controller, from: api, for: 1m}}]}`)
	elections := events(&r.Lanes[0], ofType(record.Elect))
	if len(elections) != 2 || elections[0].Reason != record.Lost {
		t.Fatalf("got %+v", elections)
	}
	near(t, "from the last renewal to the exit", (elections[0].At - (elections[1].At - elections[1].Wait)).Seconds(), 12, 0.02)
	equal(t, "the most acting at once", metric(r, "acting.peak"), 1)
}

func TestARestartedLeaderWaitsForItsOwnLease(t *testing.T) {
	r := run(t, `{duration: 2m, controllers: [{type: level, leaderElection: true}], timeline: [{at: 30s, crashController: {}}]}`)
	near(t, "unattended", metric(r, "unattended"), 17.2, 2.21)
}

func TestEveryTypeCanElectALeader(t *testing.T) {
	for _, typ := range catalog.Types {
		world, options := "traffic: {rate: 50/s}", ""
		switch typ.Name {
		case "script":
			options = ", " + example(t, "level")
		case "operator":
			world = "cluster: {replicas: 3}"
		case "kopf":
			world = "cluster: {backup: daily}"
		}
		r := run(t, fmt.Sprintf(`{duration: 3m, %s, controllers: [{type: %s%s, copies: 3, leaderElection: true}],
  timeline: [{at: 30s, crashController: {for: 5s}}, {at: 90s, pauseController: 5s}]}`, world, typ.Name, options))
		equal(t, typ.Name+": the most acting", metric(r, "acting.peak"), 1)
		near(t, typ.Name+": unattended", metric(r, "unattended"), 5+18.5, 5.5)
	}
}

func TestAPausedControllerKeepsItsMemoryAndItsEvents(t *testing.T) {
	r := run(t, `{duration: 1m, controllers: [edge], timeline: [{at: 10s, pauseController: 20s}, {at: 15s, set: {replicas: 3}}]}`)
	near(t, "settling", metric(r, "replicas.settlingTime"), 20, 0.02)
	equal(t, "missed", metric(r, "missedEvents"), 0)
}

// After its burst, a client makes qps calls a second.
func TestTheClientsRateLimit(t *testing.T) {
	r := run(t, `{duration: 1m, controllers: [{type: cached, guard: expectations, writeStatus: false, qps: 5, burst: 10}], timeline: [{at: 10s, set: {replicas: 31}}]}`)
	near(t, "30 creates", metric(r, "replicas.settlingTime"), (30-10)/5, 0.01)
}

func TestTheFastSlowLimiter(t *testing.T) {
	r := run(t, `{duration: 40s, api: {latency: 0s}, controllers: [{type: cached, resync: off, backoff: {base: 1s, max: 10s, fast: 3}}],
  timeline: [{at: 5s, failCalls: {verb: create, for: forever}}, {at: 5s, set: {replicas: 2}}]}`)
	equal(t, "failures", times(events(&r.Lanes[0], failedWith("InternalError"))), "5s 6s 7s 8s 18s 28s 38s")
}

func TestSyncPeriodReplaysTheCacheAndAsksNothing(t *testing.T) {
	const text = `{duration: 2m, controllers: [{type: cached, resync: off, syncPeriod: 1m}], timeline: [{at: 9s, dropEvents: {}}, {at: 9s, set: {replicas: 2}}]}`
	r := run(t, text)
	near(t, "the repair", 9+metric(r, "replicas.settlingTime"), 60, 6.01)
	equal(t, "reads", metric(r, "apiReads"), 0)
	equal(t, "behind a predicate", metric(run(t, text, "controllers.cached.predicate=generation"), "replicas.final"), 1)
}

func TestAControllerSeesOnlyItsScope(t *testing.T) {
	for options, want := range map[string]float64{
		"selector: app=postgres": 3, "selector: app=web": 1, "namespaces: [default, other]": 3, "namespaces: other": 1, "shards: 3": 3,
	} {
		for _, typ := range []string{"cached, guard: names", "watchdog", "edge"} {
			r := run(t, fmt.Sprintf("{duration: 1m, controllers: [{type: %s, %s}], timeline: [{at: 9s, set: {replicas: 3}}]}", typ, options))
			equal(t, typ+" with "+options, metric(r, "replicas.peak"), want)
		}
	}
}

func TestDeleteAndCreateUnderOneName(t *testing.T) {
	for _, propagation := range []string{"background", "foreground"} {
		r := run(t, `{duration: 1m, cluster: {replicas: 3}, controllers: [level], timeline: [{at: 9s, deleteCluster: `+propagation+`}, {at: 20s, createCluster: {replicas: 2}}]}`)
		equal(t, propagation+": the trough", metric(r, "replicas.trough"), 0)
		equal(t, propagation+": creates", metric(r, "creates"), 2)
		equal(t, propagation+": violations", len(r.Lanes[0].Violations), 0)
	}
}
