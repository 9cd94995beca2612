package simtest

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
)

var unsafeInAName = regexp.MustCompile(`[^\w.-]+`)

// save writes a failure's files, and says how to use them.
func save(t testing.TB, r *Result) string {
	folder, err := newFolder(t)
	file := filepath.Join(folder, "faults.yaml")
	faults := r.finding.trial.Source
	if r.Failure != nil {
		faults = r.Failure.YAML
	}
	if err == nil {
		err = os.WriteFile(file, []byte(faults), 0o644)
	}
	if err != nil {
		return fmt.Sprintf("It could not be saved (%v). To repeat it, give this as the scenario's File:\n%s", err, faults)
	}
	replay := fmt.Sprintf("%s=%s go test %s", replayVariable, quoted(file), selection(t))
	return "Replay it:\n  " + replay + "\n" + saveRecording(folder, func(w io.Writer) error { return r.record(w, replay) })
}

// saveRecording writes a recording, and says how to open it.
func saveRecording(folder string, record func(io.Writer) error) string {
	var b bytes.Buffer
	file := filepath.Join(folder, "recording.json")
	err := record(&b)
	if err == nil {
		err = os.WriteFile(file, b.Bytes(), 0o644)
	}
	if err != nil {
		return "There is no recording: " + err.Error() + "."
	}
	return fmt.Sprintf("See it:\n  loopsim why %s\n  loopsim step %[1]s", quoted(file))
}

// selection returns the flags with which go test runs only this test.
func selection(t testing.TB) string {
	if !isGinkgos(t) {
		return "-run " + quoted("^"+strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^")+"$")
	}
	// The name is a spec's, which Ginkgo matches after the description of its suite.
	focus := "-ginkgo.focus " + quoted(" "+regexp.QuoteMeta(t.Name())+"$")
	if suite := ginkgoSuite(); suite != "" {
		return "-run " + quoted("^"+suite+"$") + " " + focus
	}
	return focus
}

const ginkgoPath = "github.com/onsi/ginkgo"

// isGinkgos reports whether Ginkgo declares the type of a value, or the type that it points to.
func isGinkgos(value any) bool {
	t := reflect.TypeOf(value)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return strings.HasPrefix(t.PkgPath(), ginkgoPath)
}

// ginkgoSuite returns the name of the test function that runs the specs, or "". It waits on a goroutine of its own.
func ginkgoSuite() string {
	for _, g := range gate.AllGoroutines() {
		runsSpecs := slices.ContainsFunc(g.Frames, func(f gate.Frame) bool {
			return strings.HasPrefix(f.Function, ginkgoPath) && strings.HasSuffix(f.Function, ".RunSpecs")
		})
		runner := slices.IndexFunc(g.Frames, func(f gate.Frame) bool { return f.Function == "testing.tRunner" })
		if runsSpecs && runner > 0 {
			return testName.FindString(path.Base(g.Frames[runner-1].Function))
		}
	}
	return ""
}

var testName = regexp.MustCompile(`\bTest\w*`)

// newFolder makes a folder for a test's files.
func newFolder(t testing.TB) (string, error) {
	parent, name := os.Getenv(folderVariable), unsafeInAName.ReplaceAllString(t.Name(), "_")
	if parent != "" {
		if err := os.MkdirAll(parent, 0o755); err != nil {
			return "", err
		}
	}
	folder, err := os.MkdirTemp(parent, "simtest-"+name[:min(len(name), 100)]+"-") //nolint:usetesting // it must outlast the test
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
