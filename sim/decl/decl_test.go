package decl_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

func TestDurationsAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0": 0, "5ms": 5 * time.Millisecond, "1.5 min": 90 * time.Second, "2h30m": 150 * time.Minute, "300d": 7200 * time.Hour,
		"1 Hour 30 Minutes": 90 * time.Minute, ".5s": 500 * time.Millisecond, "1e-3s": time.Millisecond, "010s": 10 * time.Second,
		"2w": 336 * time.Hour, "7µs": 7 * time.Microsecond, "0.1s": 100 * time.Millisecond, "3649d23h59m59.999999999s": sim.MaxDuration - 1,
	} {
		if got, problem := decl.ParseDuration(text); got != want || problem != nil {
			t.Errorf("%q: got %v (%v), want %v", text, got, problem, want)
		}
	}
}

func TestBadDurationsSayWhy(t *testing.T) {
	for text, want := range map[string]string{
		"30": "no unit", "2.5": "no unit", "-5s": "negative", "11y": "not a duration", "1m30": "not a duration", "": "not a duration",
		"1,5s": "not a duration", "3651d": "limit", "1e99s": "limit", "1e999999999s": "not a duration", "s": "not a duration", "NaN": "not a duration",
	} {
		if _, problem := decl.ParseDuration(text); problem == nil || !strings.Contains(problem.What, want) {
			t.Errorf("%q: got %v, want %q", text, problem, want)
		}
	}
}

func TestAFormattedDurationReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := time.Duration(rapid.Int64Range(0, int64(sim.MaxDuration)).Draw(t, "d"))
		if got, problem := decl.ParseDuration(decl.FormatDuration(d)); got != d {
			t.Fatalf("%s read back as %v (%v)", decl.FormatDuration(d), got, problem)
		}
	})
}

func TestCountsGoByTheirText(t *testing.T) {
	for text, want := range map[string]string{
		"3": "3", "010": "10", "3.0": "3", "+3": "3", "1e2": "100",
		"2.7": "fraction", "-1": "negative", "1001": "limit", "0x10": "not a number", "three": "not a number", "1,000": "not a number", "Inf": "not a number",
	} {
		got, problem := decl.Count(new(int), 0, 1000).Scalar.Set(text)
		if problem == nil && got != want || problem != nil && !strings.Contains(problem.What, want) {
			t.Errorf("%q: got %q (%v), want %q", text, got, problem, want)
		}
	}
}

func TestNearest(t *testing.T) {
	names := []string{"replicas", "watchDelay", "at", "latency"}
	for typed, want := range map[string]string{"replcas": "replicas", "watch_dealy": "watchDelay", "delay": "watchDelay", "colour": "", "x": ""} {
		if got := decl.Nearest(typed, names); got != want {
			t.Errorf("%q: got %q, want %q", typed, got, want)
		}
	}
}
