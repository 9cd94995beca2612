package tui

import "testing"

// trial stands for the recording of a Go test, in a scenario's place.
const trial = "a Go test"

func TestWhatIfNeedsTheTest(t *testing.T) {
	for _, key := range []string{"i", "c", "S"} {
		start(t, trial).keys("right "+key).sees("This needs the test", `^SIMTEST_REPLAY=/tmp/simtest-TestPool-1234/faults.yaml go test -run '\^TestPool\$'`).keys("esc").sees("^cache ")
	}
}

func TestATrialsCacheIsSetBesideItsStore(t *testing.T) {
	u := start(t, trial).keys("d").sees(`^cache +lacks Pod web-\w+; the Pod watch is stalled`, "≠ not in the cache")
	u.keys("d r").sees("^Pools +● web", "^Pods +● web-.*● web-.*● web-", "^read +lists 0 Pods in a STALE cache; the API server has 1")
	u.keys("v").sees("^cache +up to date").keys("w").sees("converges", "the Pod watch stalls")
}

func TestATrialHasNoQuiz(t *testing.T) {
	newUser(t, Options{Run: runOf(t, trial), Quiz: true}, 80, 24).sees("nothing to predict")
}
