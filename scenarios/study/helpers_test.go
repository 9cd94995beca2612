package study_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/study"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

func parse(t testing.TB, text string, set ...string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte(text), spec.Options{Set: set})
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return s
}

// loop returns a scenario of a transfer function, under one pid lane and a unit step.
func loop(plant, options string) string {
	return fmt.Sprintf("{duration: 1m, plant: {linear: {%s}}, controllers: [{type: pid, %s}], timeline: [{at: 0s, set: {target: 1}}]}", plant, options)
}

func analyze(t *testing.T, text string, set ...string) analysis.Finding {
	t.Helper()
	return study.Analyze(parse(t, text, set...)).Lanes[0]
}

func metric(t *testing.T, name, text string, set ...string) float64 {
	t.Helper()
	r := lab.Run(parse(t, text, set...), record.Off)
	return float64(r.Lanes[0].Values[r.MetricIndex(name)])
}

var infinite = math.Inf(1)

// near checks that got is within a relative tolerance of want.
func near(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= share*math.Abs(want) && !math.IsInf(want, 0)) {
		t.Errorf("%s: got %.6g, want %.6g within %g%%", what, got, want, 100*share)
	}
}
