package explore

import (
	"slices"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lessontest"
)

func TestRaisesNoAlarmWhenAllTheseCombine(t *testing.T) {
	const all = `{duration: 10m, plant: {nodes: 6, zones: 3, volumeScope: zone, postgres: {recoveryRate: 50MB/s}}, remote: {}, controllers: [operator],
		cluster: {replicas: 3, synchronous: 1, spread: required, storage: 50Gi, archive: {timeout: 1m}},
		probes: {startup: {failureThreshold: 60}, liveness: pg_isready, readiness: pg_isready}, webhook: {resources: [Pod, PostgresCluster]}, timeline: [`
	trials := 100
	if lessontest.Thorough {
		trials = 1000
	}
	for name, timeline := range map[string]string{
		"a restore":  "{at: 5m, restore: {to: 2m}}",
		"a follower": "{at: 2m, set: {follower: true}}, {at: 3m, promoteRemote: {}}",
	} {
		t.Run(name, func(t *testing.T) {
			if r := explore(t, all+timeline+"]}", Options{Trials: trials}); r.Finding != nil {
				t.Errorf("found:\n%s", r.Example.File)
			}
		})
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
