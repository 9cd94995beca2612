package exercises_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/exercises"
	"github.com/loopsim/loopsim/scenarios/explore"
)

func TestNoStarterPassesAnEarlierExercise(t *testing.T) {
	all := exercises.All()
	for i, later := range all {
		for _, earlier := range all[:i] {
			// An error means that the grader refused the script's controller() call.
			g, err := earlier.Check(t.Context(), script(later.Starter()), explore.Lane)
			if err == nil && g.Passed() {
				t.Errorf("the starter of %s passes %s", later.Name, earlier.Name)
			}
		}
	}
}

// A starter can fail an earlier exercise and still show its answer, so this test searches for the
// code that each solution adds.
func TestNoStarterContainsAnEarlierFix(t *testing.T) {
	fixes := map[string][]string{
		"close-the-loop": {"cluster.spec.replicas - len(pods)", "pods[cluster.spec.replicas:]"},
		"lost-event":     {"resync"},
		"crash":          {"[pod for pod in pods if not pod.terminating]"},
		"double-create":  {"AlreadyExists", "not in names"},
		"go-quiet":       {"readyReplicas != "},
		"finalizer":      {"finalizers.append", "finalizers.remove"},
		"no-leaks":       {"token", "metadata.uid"},
		"grow-disk":      {"rate * "},
		"failover":       {".flushed"},
		"scaler":         {"TOLERANCE"},
	}
	// These starters monitor a database, so measuring periodically is part of their job.
	needTimer := []string{"grow-disk", "failover"}

	all := exercises.All()
	for i, e := range all {
		if len(fixes[e.Name]) == 0 {
			t.Errorf("name the code that fixes %s", e.Name)
		}
		for _, fix := range fixes[e.Name] {
			if !strings.Contains(e.Solution(), fix) {
				t.Errorf("the solution of %s does not contain %q", e.Name, fix)
			}
			for _, later := range all[i:] {
				if fix == "resync" && slices.Contains(needTimer, later.Name) {
					continue
				}
				if strings.Contains(later.Starter(), fix) {
					t.Errorf("the starter of %s contains %q, which solves %s", later.Name, fix, e.Name)
				}
			}
		}
	}
}
