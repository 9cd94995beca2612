package simtest

import (
	"os"
	"testing"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
)

// The environment variables that [Run] and [Explore] read.
const (
	// replayVariable names a failure's file, which is then run in place of the scenario's faults and of any search.
	replayVariable = "SIMTEST_REPLAY"
	// folderVariable names where failures are saved, in place of the system's temporary folder.
	folderVariable = "SIMTEST_OUT"
)

// Run plays a scenario once. If an invariant breaks, it fails the test, and saves the faults that
// matter and a recording. It must not be called within a synctest bubble.
func Run(t testing.TB, s Scenario) *Result {
	t.Helper()
	e, err := s.prepare(t.Name(), os.Getenv(replayVariable))
	if err != nil {
		t.Fatal(err)
	}
	return report(t, e.run(true))
}

// Explore searches for faults under which a scenario breaks an invariant, and reports them as
// [Run] does. If it finds none, it logs what it has covered, which is never a proof.
func Explore(t testing.TB, s Scenario, search Search) *Result {
	t.Helper()
	if os.Getenv(replayVariable) != "" {
		return Run(t, s)
	}
	r, err := s.explore(t.Name(), search)
	if err != nil {
		t.Fatal(err)
	}
	return report(t, r)
}

// Run is like the function, for a caller who has no test, or expects a failure. The error is for a scenario that is not valid.
func (s Scenario) Run() (*Result, error) {
	e, err := s.prepare("simtest", "")
	if err != nil {
		return nil, err
	}
	return e.run(true), nil
}

// Explore is like the function, as [Scenario.Run] is.
func (s Scenario) Explore(search Search) (*Result, error) { return s.explore("simtest", search) }

func (s Scenario) explore(name string, search Search) (*Result, error) {
	options, err := search.options(s.Database != nil)
	if err != nil {
		return nil, err
	}
	e, err := s.prepare(name, "")
	if err != nil {
		return nil, err
	}
	// Held for the whole search, so that the environment does not change between trials under a parallel test.
	restore, err := guard.HideCluster()
	if err != nil {
		return nil, err
	}
	defer restore()
	return e.explore(options), nil
}

func report(t testing.TB, r *Result) *Result {
	t.Helper()
	for _, warning := range r.Warnings {
		t.Log("warning:", warning)
	}
	if r.Failure != nil {
		t.Fatalf("%s\n%s", r, save(t, r))
	}
	t.Log(r)
	return r
}
