package lab_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// failer is what *testing.T and *rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t failer, text string, set ...string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte(text), spec.Options{Set: set})
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return s
}

func run(t failer, text string, set ...string) *record.Recording {
	t.Helper()
	return lab.Run(parse(t, text, set...), record.Full)
}

// metric returns a metric of the first lane.
func metric(r *record.Recording, name string) float64 {
	return float64(r.Lanes[0].Values[r.MetricIndex(name)])
}

func events(l *record.Lane, match func(*record.Event) bool) []record.Event {
	return slices.DeleteFunc(slices.Clone(l.Events), func(e record.Event) bool { return !match(&e) })
}

func failedWith(reason string) func(*record.Event) bool {
	return func(e *record.Event) bool { return e.Type == record.Reply && e.Error == reason }
}

// times returns when the events happened, as one string.
func times(events []record.Event) string {
	var at []string
	for _, e := range events {
		at = append(at, e.At.Exact())
	}
	return strings.Join(at, " ")
}

func encode(t failer, r *record.Recording) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := record.Write(&b, r); err != nil {
		t.Fatalf("%v", err)
	}
	return b.Bytes()
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
