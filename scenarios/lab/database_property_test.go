package lab_test

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/upgrade"
)

// drawFault returns a fault of a database or of its controller, which heals.
func drawFault(t *rapid.T) string {
	lasts := oneOf(t, "for", "1s", "9s", "13s", "16s", "40s", "100s", "14m")
	target := oneOf(t, "target", "primary", "primary", "replica", "random")
	kind := oneOf(t, "kind", "PostgresCluster", "any")
	side := oneOf(t, "from", "nodes", "api", "controller", "clients", "nodes, api", "api, controller", "nodes, api, controller", "nodes, api, controller, clients")
	partition := fmt.Sprintf("partition: {cut: %s, from: [%s], for: %s}", target, side, lasts)
	node := fmt.Sprintf("failNode: {target: %s, for: %s}", target, lasts)
	return oneOf(t, "fault", partition, partition, partition, node, node,
		fmt.Sprintf("partition: {cut: controller, from: api, for: %s}", lasts),
		fmt.Sprintf("killPostgres: {target: %s, for: %s}", target, lasts),
		fmt.Sprintf("deletePod: {target: %s}", target),
		fmt.Sprintf("slowReplica: {target: random, lag: %s, stage: %s, for: %s}", oneOf(t, "lag", "2s", "30s"), oneOf(t, "stage", "network", "network", "replay"), lasts),
		fmt.Sprintf("slowReplica: {target: replica, rate: 1kB/s, for: %s}", lasts),
		fmt.Sprintf("editConfig: {target: %s, parameters: {max_connections: %s}, then: %s}", target, oneOf(t, "value", "50", "300"), oneOf(t, "then", "reload", "restart")),
		fmt.Sprintf("bulkImport: {size: 2Gi, rate: %s}", oneOf(t, "rate", "10MB/s", "200MB/s")),
		fmt.Sprintf("changeLoad: {writes: 0, writeRate: 0, for: %s}", lasts),
		fmt.Sprintf("sensorOutage: {sensor: %s, mode: timeout, for: %s}", oneOf(t, "sensor", "health", "disk"), lasts),
		fmt.Sprintf("failVolumes: {for: %s}", lasts),
		fmt.Sprintf("apiOutage: {for: %s}", lasts),
		fmt.Sprintf("crashController: {for: %s, staleBy: %s}", oneOf(t, "down", "0s", "20s"), oneOf(t, "staleBy", "0s", "1m")),
		fmt.Sprintf("stallWatch: {kind: %s, for: %s}", kind, lasts),
		fmt.Sprintf("dropEvents: {for: %s}", lasts),
		fmt.Sprintf("failCalls: {kind: %s, verb: write, applied: %t, probability: 0.5, for: %s}", oneOf(t, "callee", "any", "Postgres"), rapid.Bool().Draw(t, "applied"), lasts),
		fmt.Sprintf("slowCalls: {kind: %s, latency: {min: 100ms, max: 3s}, for: %s}", oneOf(t, "callee", "any", "Postgres"), lasts))
}

// drawDatabaseFaults returns a scenario of faults, and edits that keep three instances or more.
func drawDatabaseFaults(t *rapid.T) drawnScenario {
	replicas := rapid.IntRange(2, 5).Draw(t, "replicas")
	synchronous := rapid.IntRange(1, min(replicas-1, 2)).Draw(t, "synchronous")
	d := drawnScenario{world: fmt.Sprintf(`
duration: 50m
seed: %d
cluster: {replicas: %d, synchronous: %d, storage: 100Gi, parameters: {synchronous_commit: %s}}
plant: {podStart: {min: 1s, max: 9s}, postgres: {rewind: %t, slots: %t}, initial: {diskUsed: 2Gi}}
clients: {lifetime: 1m}
api: {latency: %s, watchDelay: %s}
`, rapid.Uint64().Draw(t, "seed"), replicas, synchronous, oneOf(t, "commit", "on", "on", "remote_apply"), rapid.Bool().Draw(t, "rewind"), rapid.Bool().Draw(t, "slots"),
		oneOf(t, "latency", "5ms", "{min: 1ms, max: 100ms}"), oneOf(t, "watchDelay", "0s", "{min: 0s, max: 3s}"))}
	d.lanes = []string{fmt.Sprintf("{type: operator, failoverDelay: %s%s}", oneOf(t, "delay", "0s", "10s"), oneOf(t, "twice", "", "", ", alongside: [operator]"))}
	for range rapid.IntRange(1, 12).Draw(t, "faults") {
		d.timeline = append(d.timeline, fmt.Sprintf("{at: %ds, %s}", rapid.IntRange(0, 150).Draw(t, "at"), drawFault(t)))
	}
	for range rapid.IntRange(0, 2).Draw(t, "triggered") {
		when := oneOf(t, "when", "command: promote", "command: follow", "command: rewind", "command: demote", "verb: update, nth: 2", "verb: update, nth: 3")
		d.timeline = append(d.timeline, fmt.Sprintf("{when: {%s}, %s}", when, drawFault(t)))
	}
	for range rapid.IntRange(0, 2).Draw(t, "edits") {
		edit := oneOf(t, "edit", "replicas: 3", "replicas: 5", "parameters: {max_connections: 200}", "parameters: {max_connections: 80}", "version: 18")
		d.timeline = append(d.timeline, fmt.Sprintf("{at: %ds, set: {%s}}", rapid.IntRange(0, 150).Draw(t, "at"), edit))
	}
	return d
}

func unsafe(l *record.Lane) bool {
	return slices.Contains(l.Broken(), "no-lost-writes") || slices.Contains(l.Broken(), "one-primary")
}

// On volumes, with synchronous commit, fencing and the quorum check, no
// schedule loses a write or makes two primaries. And once the faults have
// healed, the operator puts everything right.
func TestNoScheduleOfFaultsLosesAWrite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDatabaseFaults(t)
		l := &lab.Run(parse(t, d.String()), record.Off).Lanes[0]
		// While it scales down, it rightly replaces a wanted Pod before a surplus one has gone.
		if slices.ContainsFunc(l.Broken(), func(name string) bool { return name != "no-double-create" }) || l.Stopped != "" {
			t.Fatalf("%+v %s\n%s", l.Violations, l.Stopped, d)
		}
	})
}

// A full disk stops writes, but under the same schedules it loses none, and makes no second primary.
func TestNoScheduleOfFaultsLosesAWriteOnAFullDisk(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDatabaseFaults(t)
		d.timeline = append(d.timeline, "{at: 0s, bulkImport: {size: 5Gi, rate: 50MB/s}}")
		s := parse(t, d.String(), "duration=20m", "cluster.storage=3Gi", "controllers.operator.maxSize=3Gi",
			"plant.postgres.checkpoint=30s", "clients.growth="+oneOf(t, "growth", "0%", "25%", "100%"))
		if l := &lab.Run(s, record.Off).Lanes[0]; unsafe(l) || l.Stopped != "" {
			t.Fatalf("%+v %s\n%s", l.Violations, l.Stopped, d)
		}
	})
}

// The same schedules do harm as soon as any one safeguard is taken away.
func TestEachSafeguardIsNeeded(t *testing.T) {
	lessontest.Slow(t)
	const schedules = 2000
	days := rapid.Custom(drawDatabaseFaults)
	for _, without := range []string{"controllers.operator.fencing=false", "controllers.operator.quorumCheck=false", "controllers.operator.rank=name", "cluster.synchronous=0", "cluster.ephemeral=true"} {
		t.Run(without, func(t *testing.T) {
			for seed := range schedules {
				if r := lab.Run(parse(t, days.Example(seed).String(), without, "duration=20m"), record.Off); unsafe(&r.Lanes[0]) {
					t.Logf("schedule %d: %+v", seed, r.Lanes[0].Violations[0])
					return
				}
			}
			t.Errorf("none of %d schedules did harm", schedules)
		})
	}
}

// Whatever the controller, a database's run is the same with recording on or
// off, reads back whole, can be explained, and stays within what is possible.
func TestADatabaseRunHoldsTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := drawDatabaseFaults(t)
		d.lanes = []string{oneOf(t, "lane", "operator", "{type: operator, fencing: false}", "watchdog", "edge", "level", "open-loop", "{type: cached, guard: names}")}
		s := parse(t, d.String(), "duration=4m", "cluster.storage=4Gi", "cluster.synchronous="+oneOf(t, "synchronous", "0", "1"), "cluster.ephemeral="+oneOf(t, "ephemeral", "true", "false"))
		on, off := lab.Run(s, record.Full), lab.Run(s, record.Off)
		l := &on.Lanes[0]
		if !slices.Equal(l.Values, off.Lanes[0].Values) || !slices.Equal(l.Broken(), off.Lanes[0].Broken()) || l.Stopped != "" {
			t.Fatalf("%v with recording, and %v without; %s\n%s", l.Values, off.Lanes[0].Values, l.Stopped, d)
		}
		saved := encode(t, on)
		if r, err := upgrade.Decode(saved); err != nil || !bytes.Equal(encode(t, r), saved) {
			t.Fatalf("the recording did not read back (%v):\n%s", err, d)
		}
		if l.Summary.Outcome == "" || l.Summary.Verdict == record.Failed && (l.Summary.Cause == "" || diagnosis.Of(on, l).Explain() == nil) {
			t.Fatalf("no explanation: %q\n%s", l.Summary, d)
		}
		for signal, most := range map[string]float64{"diskUsage": 100, "writable": 1, "replicationLag": 4*60 + 1} {
			if least, greatest := on.Series(l, signal).Range(0, l.End); least < -1e-5 || greatest > most+1e-5 || math.IsNaN(least+greatest) {
				t.Fatalf("%s runs from %v to %v\n%s", signal, least, greatest, d)
			}
		}
		for _, in := range l.EntitiesOf("Postgres") {
			for _, p := range slices.Concat(in.Gauges...) {
				at := func(gauge string) float64 { return in.Gauges[l.EntityKind(in.Kind).GaugeIndex(gauge)].At(p.At) }
				if at("replayed") > at("flushed")+1 || at("flushed") > at("sent")+1 || at("WAL") < -1 {
					t.Fatalf("at %s, the positions of %s are out of order: %+v\n%s", p.At, in.Name, in.Gauges, d)
				}
			}
		}
	})
}

func TestADatabasesPastStaysPut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, at := drawDatabaseFaults(t), rapid.IntRange(1, 150).Draw(t, "later")
		past := func() []record.Event {
			return events(&run(t, d.String(), "duration=3m").Lanes[0], func(e *record.Event) bool { return e.At.Seconds() < float64(at) })
		}
		before := past()
		d.timeline = append(d.timeline, fmt.Sprintf("{at: %ds, %s}", at, drawFault(t)))
		if !slices.EqualFunc(before, past(), sameEvent) {
			t.Fatalf("an entry at %ds changed what came before:\n%s", at, d)
		}
	})
}
