package explore

import (
	"slices"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lessontest"
)

// Two classes are left out, since no operator could restore to the target under them. Clients that are cut off make
// no commit after it, and a failover while the bucket is down leaves a gap.
func TestRaisesNoAlarmOnARestoreBesideAllTheOtherParts(t *testing.T) {
	trials := 100
	if lessontest.Thorough {
		trials = 2000
	}
	classes, err := ParseClasses("no-partition,no-bucket")
	if err != nil {
		t.Fatal(err)
	}
	r := explore(t, `{duration: 15m, plant: {nodes: 6, zones: 3, volumeScope: zone, postgres: {recoveryRate: 50MB/s}}, remote: {}, controllers: [operator],
		cluster: {replicas: 3, synchronous: 1, spread: required, storage: 50Gi, archive: {timeout: 1m}}, timeline: [{at: 10m, restore: {to: 7m}}],
		probes: {startup: {failureThreshold: 60}, liveness: pg_isready, readiness: pg_isready}, webhook: {resources: [Pod, PostgresCluster]}}`, Options{Trials: trials, Classes: classes})
	if r.Finding != nil || r.Made() != trials {
		t.Errorf("after %d trials, found:\n%s", r.Made(), r.Example.File)
	}
}

func TestRaisesNoAlarmOnASoundArchiveAndRemoteReplica(t *testing.T) {
	trials := 200
	if lessontest.Thorough {
		trials = 20_000
	}
	r := explore(t, `{duration: 3m, clients: {writes: 100/s}, remote: {}, controllers: [operator],
		cluster: {replicas: 3, storage: 10Gi, synchronous: 1, archive: {schedule: "*/2 * * * *", timeout: 1m}}}`, Options{Trials: trials})
	if r.Finding != nil {
		t.Fatalf("found:\n%s", r.Example.File)
	}
	var hit []string
	for _, c := range r.Coverage {
		if c.Hit > 0 {
			hit = append(hit, c.Class.String())
		}
	}
	if r.Made() != trials || !slices.Contains(hit, "bucket") || !slices.Contains(hit, "cut-regions") {
		t.Errorf("in %d trials, only %v hit something", r.Made(), hit)
	}
}
