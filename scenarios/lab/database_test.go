package lab_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %v, want %v ± %v", what, got, want, tolerance)
	}
}

// A disk is full after (size − used) ÷ rate, whatever fills it.
func TestTimeToFillADisk(t *testing.T) {
	const gi = 1 << 30
	for _, c := range []struct {
		name, world string
		want        float64
	}{
		{"rows", "cluster: {storage: 10Gi}, plant: {initial: {diskUsed: 6Gi}}, clients: {writeRate: 5MB/s}", 4 * gi / 5e6},
		{"a share of rows", "cluster: {storage: 10 GB}, plant: {initial: {diskUsed: 50%}}, clients: {writeRate: 4MiB/s, growth: 25%}", 5e9 / (1 << 20)},
		{"an import", "cluster: {storage: 10GiB}, plant: {initial: {diskUsed: 2Gi}}, clients: {writeRate: 0, writes: 0}, timeline: [{at: 1m, bulkImport: {size: 1Ti, rate: 20MB/s}}]", 60 + 8*gi/20e6},
		// The slot holds from 10 ms before its standby died, and the first 1Gi fits in the pg_wal that there is.
		{"a slot", "cluster: {replicas: 2, storage: 10Gi}, plant: {initial: {diskUsed: 2Gi}}, clients: {writeRate: 5MB/s, growth: 0%}, timeline: [{at: 1m, failNode: replica}]", 60 - 0.01 + 9*gi/5e6},
		{"rows and WAL", "cluster: {replicas: 2, storage: 10Gi}, plant: {initial: {diskUsed: 2Gi}}, clients: {writeRate: 5MB/s}, timeline: [{at: 0s, failNode: replica}]", (9*gi - 0.01*5e6) / 10e6},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := &run(t, "{duration: 2h, controllers: [open-loop], "+c.world+"}").Lanes[0]
			i := slices.Index(l.Broken(), "disk-not-full")
			if i < 0 {
				t.Fatalf("the disk never filled: %v", l.Violations)
			}
			near(t, "full at", l.Violations[i].At.Seconds(), c.want, 1e-6)
		})
	}
}

// An asynchronous failover loses the write rate times the lag.
func TestWritesLostAreRateTimesLag(t *testing.T) {
	for _, c := range []struct{ writes, lag float64 }{{100, 0}, {100, 0.01}, {100, 2}, {2500, 30}, {0.5, 600}} {
		for _, controller := range []string{"operator", "watchdog", "edge"} {
			r := run(t, fmt.Sprintf(`{duration: 15m, cluster: {replicas: 3}, clients: {writes: %v/s}, plant: {postgres: {lag: %vs}}, controllers: [%s],
  timeline: [{at: 12m, failNode: primary}]}`, c.writes, c.lag, controller))
			equal(t, fmt.Sprint(controller, c), metric(r, "lostWrites"), c.writes*c.lag)
		}
	}
}

// A standby that can take only r of a write rate w has, after t, got as far as
// t·r/w. It then closes the gap at its full bandwidth less w.
func TestASlowStandbyFallsBehindAndCatchesUp(t *testing.T) {
	r := run(t, `{duration: 5m, cluster: {replicas: 2}, clients: {writeRate: 4MB/s}, plant: {postgres: {lag: 0s, bandwidth: 10MB/s}}, controllers: [open-loop],
  timeline: [{at: 10s, slowReplica: {rate: 1MB/s, for: 100s}}]}`)
	lag := r.Series(&r.Lanes[0], "replicationLag")
	near(t, "the peak", metric(r, "replicationLag.peak"), 75, 1e-5)
	near(t, "halfway back", lag.At(record.FromSeconds(135)), 37.5, 1e-5)
	near(t, "caught up", lag.At(record.FromSeconds(160)), 0, 1e-5)
	equal(t, "reversals", metric(r, "replicationLag.reversals"), 1)
}

// By Little's law, n connections that each wait d for a commit make n ÷ d a second.
func TestASlowSynchronousStandbyThrottlesTheClients(t *testing.T) {
	r := run(t, `{duration: 100s, cluster: {replicas: 2, synchronous: 1}, clients: {writes: 100/s, writeRate: 1MB/s, connections: 20},
  plant: {postgres: {lag: 1s}}, controllers: [open-loop]}`)
	used := r.Series(&r.Lanes[0], "diskUsed")
	near(t, "bytes written", used.At(r.Duration)-used.At(0), 100*1e6*20/100, 1)
}

// With ANY 2, Postgres acknowledges a commit only once both standbys have it. So the slower one alone has them all.
func TestACommitWaitsForTheLastOfItsQuorum(t *testing.T) {
	r := run(t, `{duration: 10m, cluster: {replicas: 3, synchronous: 2}, controllers: [operator], timeline: [
  {at: 0s, slowReplica: {target: db-1, lag: 2s}}, {at: 1m, failNode: db-0}, {at: 1m, failNode: db-2}]}`)
	equal(t, "failovers", metric(r, "failovers"), 1)
	equal(t, "lostWrites", metric(r, "lostWrites"), 0)
}

// CloudNativePG promotes only with the Lease, which lasts 15 s from a renewal at 60 s, however often the operator is woken meanwhile.
func TestNoStandbyIsPromotedUntilTheLeaseIsOut(t *testing.T) {
	r := run(t, `{duration: 3m, cluster: {replicas: 3}, controllers: [{type: operator, failoverDelay: 0s, resync: 1s}],
  timeline: [{at: 61s, failNode: primary}]}`)
	near(t, "promoted at", r.Lanes[0].Spans[0].Stages[2].To.Seconds(), 75+2.5, 2.5)
}

// A promotion first replays all that was flushed, so nothing is lost and time is.
func TestAPromotionWaitsForReplay(t *testing.T) {
	r := run(t, `{duration: 10m, cluster: {replicas: 2}, clients: {writeRate: 2MB/s}, plant: {postgres: {lag: 0s}}, controllers: [operator],
  timeline: [{at: 0s, slowReplica: {stage: replay, rate: 1MB/s}}, {at: 100s, failNode: primary}]}`)
	near(t, "promoted at", r.Lanes[0].Spans[0].Stages[2].To.Seconds(), 200.1, 1e-6) // 200 MB at 1 MB/s, and 0.1 s
	equal(t, "lostWrites", metric(r, "lostWrites"), 0)
}

// A standby that replays r of a write rate w is t·(1 − r/w) behind after t.
func TestAStandbyIsNotHealthyWhileOverAMinuteBehind(t *testing.T) {
	r := run(t, `{duration: 10m, cluster: {replicas: 2}, clients: {writeRate: 4MB/s}, plant: {postgres: {lag: 0s, replayRate: 8MB/s}}, controllers: [operator],
  timeline: [{at: 0s, slowReplica: {stage: replay, rate: 1MB/s, for: 200s}}]}`)
	// It is 60 s behind at 80 s and 150 s at 200 s, and then gains a second each second.
	healthy := r.Series(&r.Lanes[0], "healthy")
	for at, want := range map[float64]float64{79.9: 2, 80.1: 1, 289.9: 1, 290.1: 2} {
		equal(t, fmt.Sprint("healthy at ", at), healthy.At(record.FromSeconds(at)), want)
	}
}

// The phases add up to the outage, and a long wait is under its own heading.
func TestAnOutagesTimeIsBookedWhereItWent(t *testing.T) {
	const scenario = `{duration: 5m, cluster: {replicas: 3, synchronous: 1}, controllers: [operator],
  timeline: [{at: 1m, partition: {cut: db-2, from: controller, for: 1m}}, {at: 1m, failNode: {target: primary, for: 2m}}]}`
	for set, long := range map[string]string{"controllers.operator.quorumCheck=true": "deciding", "controllers.operator.quorumCheck=false": "standbyWait"} {
		r, sum := run(t, scenario, set), 0.0
		for _, phase := range []string{"detecting", "deciding", "promoting", "rerouting", "standbyWait"} {
			seconds := metric(r, phase)
			sum += seconds
			if (seconds > 15) != (phase == long) {
				t.Errorf("with %s, %s is %v s; only %s should be long", set, phase, seconds, long)
			}
		}
		near(t, "the sum", sum, metric(r, "downtime"), 1e-6)
	}
}
