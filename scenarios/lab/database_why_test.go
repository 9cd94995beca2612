package lab_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

func checkText(t *testing.T, what string, told any, want string) {
	t.Helper()
	if text := fmt.Sprint(told); !strings.Contains(text, want) {
		t.Errorf("%s does not say %q:\n%s", what, want, text)
	}
}

func TestWhySaysWhichStandbyHadTheLostWrites(t *testing.T) {
	for lag, want := range map[string]string{"1ms": "commits, which db-2 had", "10ms": "of which db-2 had all but 1", "20s": "of which db-2 had 1000", "30s": "which no standby had"} {
		r := run(t, `{duration: 3m, cluster: {replicas: 3}, clients: {writes: 100/s}, plant: {postgres: {lag: 0s}}, controllers: [{type: operator, rank: name}],
  timeline: [{at: 0s, slowReplica: {target: db-1, lag: 30s}}, {at: 0s, slowReplica: {target: db-2, lag: `+lag+`}}, {at: 1m, failNode: primary}]}`)
		checkText(t, "with db-2 "+lag+" behind, the summary", r.Lanes[0].Summary, want)
	}
}

func TestWhyNamesWhatClientsWaitedFor(t *testing.T) {
	for _, c := range []struct {
		name, world, want string
		at                float64
	}{
		{"max_connections", "timeline: [{at: 1m, changeLoad: {connections: 194, for: 5m}}]",
			"max_connections of 100 left db-0 room for only 97 connections", 120},
		{"a backlog", "clients: {writeRate: 2MB/s}, timeline: [{at: 0s, slowReplica: {stage: replay, rate: 1MB/s, for: 4m}}, {at: 100s, failNode: {target: primary, for: 2m}}]",
			"db-1 was replaying its backlog of WAL", 150},
		{"a synchronous standby", "timeline: [{at: 0s, set: {synchronous: 1}}, {at: 1m, killPostgres: {target: replica, for: 2m}}]",
			"for a synchronous standby of db-0", 120},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := run(t, "{duration: 10m, cluster: {replicas: 2}, controllers: [operator], "+c.world+"}")
			l := &r.Lanes[0]
			checkText(t, "the lane's explanation", diagnosis.Of(r, l).Explain(), c.want)
			checkText(t, "that of a time in it", diagnosis.Of(r, l).ExplainAt(record.FromSeconds(c.at)), c.want)
			if len(l.Violations) == 0 {
				checkText(t, "the summary", l.Summary, c.want)
			}
		})
	}
}

func TestWhySaysWhyADiskWasNotGrown(t *testing.T) {
	const scenario = "{duration: 1h, cluster: {replicas: 1, storage: 10Gi}, clients: {writeRate: 10MB/s}, controllers: [%s], timeline: [%s]}"
	for _, controller := range []string{"operator", "watchdog", "edge"} {
		r := run(t, fmt.Sprintf(scenario, "{type: "+controller+", maxSize: 12Gi}", ""))
		checkText(t, controller, r.Lanes[0].Summary, "it would not expand the disk beyond its maxSize of 12Gi")
	}
	l := &run(t, fmt.Sprintf(scenario, "operator", "{at: 0s, failVolumes: {for: 1h}}")).Lanes[0]
	checkText(t, "the summary", l.Summary, "its resize kept failing")
	checkText(t, "the violation", l.Violations, "is full; its resize kept failing")
}

func TestAPauseOfReplayCountsAgainstALane(t *testing.T) {
	r := run(t, `{duration: 3m, cluster: {replicas: 3}, plant: {podStart: 15s}, controllers: [{type: operator, restartOrder: primary-first}, {name: safe, type: operator}],
  timeline: [{at: 30s, set: {parameters: {max_connections: 500}}}]}`)
	equal(t, "the verdict of primary-first", r.Lanes[0].Summary.Verdict, record.Degraded)
	equal(t, "that of safe", r.Lanes[1].Summary.Verdict, record.OK)
	checkText(t, "the summary", r.Lanes[0].Summary, "paused the replay of 2 standbys")
	checkText(t, "the explanation", diagnosis.Of(r, &r.Lanes[0]).Explain(), "db-2: pauses its replay")
}
