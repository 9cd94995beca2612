package simtest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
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
	return report(t, e.run())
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
	return e.run(), nil
}

// Explore is like the function, as [Scenario.Run] is.
func (s Scenario) Explore(search Search) (*Result, error) { return s.explore("simtest", search) }

func (s Scenario) explore(name string, search Search) (*Result, error) {
	options, err := search.options()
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
	if r.Failure != nil {
		t.Fatalf("%s\n%s", r, save(t.Name(), r))
	}
	for _, warning := range r.Warnings {
		t.Log("warning:", warning)
	}
	t.Log(r)
	return r
}

var unsafeInAName = regexp.MustCompile(`[^\w.-]+`)

// save writes a failure's files, and says how to use them.
func save(test string, r *Result) string {
	parent, name := os.Getenv(folderVariable), unsafeInAName.ReplaceAllString(test, "_")
	folder, err := newFolder(parent, name[:min(len(name), 100)])
	file, recording := filepath.Join(folder, "faults.yaml"), filepath.Join(folder, "recording.json")
	if err == nil {
		err = os.WriteFile(file, []byte(r.Failure.YAML), 0o644)
	}
	if err != nil {
		return fmt.Sprintf("It could not be saved (%v). To repeat it, give this as the scenario's File:\n%s", err, r.Failure.YAML)
	}
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(test), "/", "$/^") + "$"
	replay := fmt.Sprintf("%s=%s go test -run %s", replayVariable, quoted(file), quoted(pattern))
	text := "Replay it:\n  " + replay + "\n"
	var b bytes.Buffer
	err = r.record(&b, replay)
	if err == nil {
		err = os.WriteFile(recording, b.Bytes(), 0o644)
	}
	if err != nil {
		return text + "There is no recording: " + err.Error() + "."
	}
	return text + fmt.Sprintf("See it:\n  loopsim why %s\n  loopsim step %[1]s", quoted(recording))
}

func newFolder(parent, name string) (string, error) {
	if parent != "" {
		if err := os.MkdirAll(parent, 0o755); err != nil {
			return "", err
		}
	}
	folder, err := os.MkdirTemp(parent, "simtest-"+name+"-")
	if err != nil {
		return "", err
	}
	return filepath.Abs(folder)
}

var plain = regexp.MustCompile(`^[\w./:\\-]+$`)

// quoted returns a word as a shell takes it.
func quoted(word string) string {
	if plain.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
