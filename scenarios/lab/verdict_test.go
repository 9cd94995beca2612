package lab_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// None of these is like a lesson. Each sentence has been read against the lane's trace.
func TestVerdictsAndCausesAwayFromTheLessons(t *testing.T) {
	const loaded = "duration: 10m, cluster: {replicas: 4}, traffic: {rate: 200/s}, "
	for name, c := range map[string]struct {
		scenario  string
		verdict   record.Verdict
		want, not string
	}{
		"every Pod crashes and never restarts": {
			"duration: 10m, cluster: {replicas: 2}, controllers: [cached], timeline: [{at: 30s, killPostgres: {count: 2, for: forever}}]",
			record.Failed, "has had no Pod serving since 30s", "",
		},
		"a count flaps while the load drifts": {
			"duration: 3h7m, cluster: {replicas: 10}, traffic: {rate: 600/s}, timeline: [{at: 1m, waveTraffic: {peak: 2000/s, period: 24h}}], " +
				"controllers: [{type: pid, kp: 0.6, ki: 0.04, kd: 2.25, period: 15s, target: 80%, deadband: 0.5}]",
			record.Failed, "every 30s, which is far more than the load changes", "",
		},
		"each cluster of a fleet moves by one Pod": {
			"duration: 2h, cluster: {replicas: 20, count: 4}, plant: {podStart: 30s}, traffic: {rate: 1200/s}, timeline: [{at: 0s, waveTraffic: {peak: 1260/s, period: 1h}}], " +
				"controllers: [{type: pid, target: 60%, kp: 0.2, ki: 0.003, period: 15s, deadband: 0.5}]",
			record.OK, "", "load changes",
		},
		"two clusters' loads cancel in the sum": {
			"duration: 4h, cluster: {name: db, replicas: 10, count: 2}, plant: {podStart: 10s}, traffic: {rate: 600/s}, controllers: [{type: hpa, target: 60%}], timeline: [" +
				"{at: 0s, waveTraffic: {peak: 1800/s, period: 40m, clusters: db1}}, {at: 20m, waveTraffic: {peak: 1800/s, period: 40m, clusters: db2}}]",
			record.OK, "", "load changes",
		},
		"small swings follow wide ones": {
			"duration: 112m, cluster: {replicas: 5}, plant: {podStart: 30s}, traffic: {rate: 300/s}, sensors: {cpu: {delay: 30s}}, " +
				"controllers: [{type: pid, target: 60%, kp: 0.8, ki: 0.05, period: 15s}], timeline: [{at: 0s, waveTraffic: {peak: 600/s, period: 24h}}]",
			record.Failed, "far more than the load changes", "",
		},
		"a count follows a quick wave": {
			"duration: 2h, cluster: {replicas: 10}, traffic: {rate: 600/s}, timeline: [{at: 0s, waveTraffic: {peak: 2000/s, period: 20m}}], " +
				"controllers: [{type: pid, kp: 0, ki: 0.06, period: 15s, target: 60%, deadband: 0.5}]",
			record.OK, "", "cycles",
		},
		"memory is never applied": {
			"duration: 2m, cluster: {replicas: 2, memory: 1Gi}, controllers: [level], timeline: [{at: 10s, set: {memory: 3Gi}}]",
			record.Failed, "has 1Gi of memory, and the spec asks for 3Gi", "",
		},
		"memory is applied": {
			"duration: 2m, cluster: {replicas: 2, memory: 1Gi}, controllers: [reporter], timeline: [{at: 10s, set: {memory: 3Gi}}]",
			record.OK, "applied its spec", "",
		},
		"a pooler is never made": {
			"duration: 2m, cluster: {replicas: 2, storage: 5Gi}, controllers: [level], timeline: [{at: 10s, set: {pooler: 20}}]",
			record.Failed, "the spec asks for 20", "",
		},
		"a resize is refused": {
			"duration: 1h, cluster: {replicas: 1, storage: 10Gi}, clients: {writeRate: 8MB/s}, controllers: [operator], timeline: [{at: 0s, failCalls: {kind: PersistentVolumeClaim, verb: write, error: Forbidden, for: forever}}]",
			record.Failed, "(Forbidden)", "had not requested",
		},
		"there is no standby": {
			"duration: 5m, cluster: {replicas: 1}, plant: {podStart: 90s}, controllers: [operator], timeline: [{at: 30s, killPostgres: primary}]",
			record.OK, "Postgres was starting", "standby",
		},
		"a node dies in an upgrade": {
			"duration: 6m, cluster: {replicas: 3, storage: 10Gi}, controllers: [operator], timeline: [{at: 30s, set: {version: 18}}, {at: 40s, failNode: {target: primary, for: 1m}}]",
			record.OK, "was stopped for an upgrade, and its node was dead", "decide",
		},
		"a name is still taken": {
			"duration: 3m, cluster: {replicas: 3}, controllers: [{type: cached, guard: names}], timeline: [{at: 10s, deletePod: {target: db-1, for: 90s}}]",
			record.OK, "the name db-1 was still taken", "resync",
		},
		"tables fill the disk": {
			"duration: 1h, cluster: {replicas: 1, storage: 10Gi}, clients: {writeRate: 8MB/s}, controllers: [{type: operator, maxSize: 10Gi}]",
			record.Failed, "has accepted no writes since", "down",
		},
		"most nodes die": {
			"duration: 20m, cluster: {replicas: 4}, plant: {nodes: 4}, controllers: [level], timeline: [{at: 1m, failNode: {target: random, count: 3}}]",
			record.Failed, "eviction stops while 3 of 4 nodes are NotReady", "not been evicted yet",
		},
		"the spec comes to the count": {
			"duration: 2m, cluster: {replicas: 3}, controllers: [{type: watchdog, period: 1m}], timeline: [{at: 5s, set: {replicas: 6}}, {at: 20s, set: {replicas: 3}}]",
			record.OK, "had 3 Pods instead of 6, until the spec changed to match 15s later", "reached",
		},
		"an event comes before the resync": {
			"duration: 2m, controllers: [level], timeline: [{at: 5s, dropEvents: {kind: PostgresCluster}}, {at: 5s, set: {replicas: 3}}, {at: 25s, set: {replicas: 4}}]",
			record.OK, "nothing triggered it until an event at 25s", "resync",
		},
		"a crash during a rise": {
			"duration: 6m, plant: {linear: {num: [1], den: [30, 1]}}, controllers: [{type: pid, kp: 1, ki: 0.04}], timeline: [{at: 1m, set: {target: 1}}, {at: 65s, crashController: {for: 1s}}]",
			record.OK, "settled at 1", "no harm",
		},
		"the metric is stale": {
			loaded + "controllers: [{type: hpa, target: 50%}], timeline: [{at: 3m, changeTraffic: 500/s}]",
			record.OK, "its CPU sensor read 50% when the actual value was 100%", "tolerance",
		},
		"a deadband holds it": {
			loaded + "controllers: [{type: pid, deadband: 100}], timeline: [{at: 1m, changeTraffic: 450/s}]",
			record.Failed, "deadband", "",
		},
		"a late cause in a long run": {
			"duration: 4d, controllers: [edge], timeline: [{at: 1m, every: 2m, until: 3d, deletePod: random}, {at: 3d1h, dropEvents: {kind: PostgresCluster}}, {at: 3d1h, set: {replicas: 4}}]",
			record.Failed, "the update of db at 3d1h never reached it", "",
		},
		"a fleet is deleted": {
			"duration: 2m, cluster: {count: 5}, controllers: [cached], timeline: [{at: 20s, deleteCluster: {}}]",
			record.OK, "5 clusters were deleted", "back",
		},
		"a status that the lane does not keep": {
			"duration: 1m, controllers: [level, reporter], timeline: [{at: 5s, set: {replicas: 3}}]",
			record.OK, "reached 3 Pods", "status",
		},
		"a reporter beside a Deployment": {
			"duration: 3m, cluster: {replicas: 2}, controllers: [deployment], alongside: [reporter], timeline: [{at: 5s, set: {image: v2}}]",
			record.OK, "rolled out v2", "",
		},
		"two controllers make Pods": {
			"duration: 3m, cluster: {replicas: 2}, controllers: [deployment], alongside: [cached]",
			record.Failed, "deployment and cached each create the same cluster's Pods", "",
		},
		"a heartbeat": {
			"duration: 5m, controllers: [level], alongside: [{type: reporter, note: timestamp, coalesce: 10s}]",
			record.Failed, "still changing objects", "",
		},
		"a heartbeat that is excused": {
			"duration: 5m, controllers: [level], alongside: [{type: reporter, note: timestamp, coalesce: 10s, goesQuiet: false}]",
			record.OK, "held replicas at 1", "",
		},
		"a Pod is still starting at the end": {
			"duration: 1m, plant: {podStart: 30s}, controllers: [level], timeline: [{at: 10s, set: {replicas: 2}}, {at: 59s, note: the end}]",
			record.OK, "", "ended with",
		},
		"an objective is missed": {
			"duration: 2m, controllers: [watchdog], objectives: {replicas.settlingTime: {atMost: 1s}}, timeline: [{at: 11s, set: {replicas: 2}}]",
			record.Degraded, "and the objective is at most 1s", "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := parse(t, "{"+c.scenario+"}")
			summary := lab.Run(s, record.Brief).Lanes[0].Summary
			equal(t, "the verdict of "+summary.String(), summary.Verdict, c.verdict)
			contains(t, summary.String(), c.want)
			if c.not != "" && strings.Contains(summary.String(), c.not) {
				t.Errorf("%q says %q", summary, c.not)
			}
		})
	}
}

func TestTwoCausesThatAreEachEnoughAreBothNamed(t *testing.T) {
	r := run(t, `{duration: 2m, controllers: [edge], timeline: [
  {at: 5s, crashController: {for: 20s}}, {at: 6s, dropEvents: {kind: PostgresCluster, for: forever}}, {at: 10s, set: {replicas: 3}}]}`)
	tested := lab.WhatIfs(r)[0]
	i := slices.IndexFunc(tested, func(w lab.WhatIf) bool { return slices.Equal(w.Entries, []int{1, 2}) })
	if i < 0 || tested[i].Verdict != record.OK || !strings.Contains(tested[i].Summary, "either one alone is enough") {
		t.Errorf("the reruns are %+v", tested)
	}
}

// A lesson shows a mistake and its fix, unless it is one of these, which weigh one good against another.
func TestEachLessonHasABadExampleAndAFix(t *testing.T) {
	lessontest.Slow(t)
	tradeOffs := []string{"self-healing", "hpa-vs-pid", "circuit-breaker"}
	for _, name := range scenarios.Names() {
		_, data, _ := scenarios.Lesson(name)
		s, err := spec.Parse(name, data, spec.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var marks string
		for _, l := range lab.Run(s, record.Off).Lanes {
			marks += l.Summary.Verdict.Mark()
		}
		if !strings.Contains(marks, "✓") || strings.ContainsAny(marks, "!✗") == slices.Contains(tradeOffs, name) {
			t.Errorf("the marks of %s are %s", name, marks)
		}
	}
}

func TestAnEditIsTheCauseEvenIfTheResyncComesFirst(t *testing.T) {
	r := run(t, `{duration: 6m, cluster: {replicas: 4}, traffic: {rate: 300/s}, controllers: [level], timeline: [{at: 2m, set: {replicas: 2}}, {at: 4m, set: {replicas: 4}}]}`)
	checkText(t, "what led to the overload", diagnosis.Of(r, &r.Lanes[0]).Explain()[0], "replicas is set to 2")
}

// The runs of explore, sweep and analyze keep no findings, and every part's observer must bear that.
func TestEveryLessonRunsWithNoFindingsKept(t *testing.T) {
	lessontest.Slow(t)
	for _, name := range scenarios.Names() {
		s, err := scenarios.Parse(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, lane := range s.Lanes {
			one := *s
			one.Lanes = []spec.Lane{lane}
			if motion := lab.LeftAlone(&one, 0); motion.Low > motion.High {
				t.Errorf("%s, %s moves between %v and %v", name, lane.Name, motion.Low, motion.High)
			}
		}
	}
}

func TestAPartitionSaysWhichSideItLeftOut(t *testing.T) {
	s := parse(t, `{duration: 1m, cluster: {replicas: 2}, controllers: [operator], timeline: [{at: 10s, partition: {cut: db-0, from: [api, db-7], for: 5s}}]}`)
	contains(t, lab.Unfired(s, lab.Run(s, record.Off)).Error(), "partition left out db-7")

	s = parse(t, `{duration: 1m, cluster: {replicas: 2, storage: 10Gi}, controllers: [cached, {name: big, type: cached, override: {cluster: {replicas: 3}}}, level],
		timeline: [{at: 10s, partition: {cut: [db-0, db-2], for: 5s}}]}`)
	equal(t, "the warnings about a Pod that one lane has", len(lab.Unfired(s, lab.Run(s, record.Off))), 0)
}
