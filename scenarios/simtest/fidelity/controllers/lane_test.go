//go:build fidelity

package controllers

import (
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

func parse(t testing.TB, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("lane.yaml", []byte(text), spec.Options{})
	must(t, err)
	return s
}

// runLane runs a scenario of one lane, and returns a reader of its metrics.
func runLane(t testing.TB, s *spec.Scenario) (metric func(name string) int) {
	t.Helper()
	r := lab.Run(s, record.Off)
	if why := r.Lanes[0].Stopped; why != "" {
		t.Fatalf("the lane was stopped: %s", why)
	}
	return func(name string) int { return int(r.Lanes[0].Values[r.MetricIndex(name)]) }
}
