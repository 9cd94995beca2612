package explore

import (
	"slices"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lessontest"
)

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
