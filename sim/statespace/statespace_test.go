package statespace_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loopsim/loopsim/sim/statespace"
)

type (
	rows = [][]float64
	row  = []float64
)

// The gains are from python-control 0.10.2: dlqe on the sampled system, divided by its transition.
func TestKalmanGains(t *testing.T) {
	for _, c := range []struct {
		name          string
		a             rows
		c             row
		intensity     rows
		sigma, period float64
		want          row
	}{
		{"double integrator", rows{{0, 1}, {0, 0}}, row{1, 0}, rows{{0, 0}, {0, 0.01}}, 0.5, 1, row{0.46870951, 0.14577935}},
		{"lag and drift", rows{{-0.05, 0}, {0, 0}}, row{1, 1}, rows{{1e-7, 0}, {0, 1e-6}}, 0.02, 1, row{0.00121054, 0.04873536}},
		{"resonance and growth", rows{{0, 1, 0}, {-4, -0.4, 1}, {0, 0, 0.3}}, row{1, 0, 0}, rows{{0.1, 0.02, 0}, {0.02, 0.2, 0}, {0, 0, 0.05}}, 0.1, 0.1, row{0.67116997, 0.90778382, 0.91975979}},
		{"unstable", rows{{1}}, row{2}, rows{{3}}, 1, 0.25, row{0.42036249}},
		{"the first, in mixed units", rows{{0, 1e6}, {0, 0}}, row{1, 0}, rows{{0, 0}, {0, 1e-14}}, 0.5, 1, row{0.46870951, 0.14577935e-6}},
		// With no noise, the filter mirrors an unstable pole: the gain is 1 − e^(−2·period).
		{"unstable, with noise only elsewhere", rows{{1, 0}, {0, -1e3}}, row{1, 0}, rows{{0, 0}, {0, 1}}, 1, 1, row{1 - math.Exp(-2), 0}},
		// A random walk has the closed form (√(q² + 4q) − q)/2, with q the ratio of the noises. The fast pole is gone
		// within a sample, and the third state is never seen.
		{"stiff, with a hidden integrator", rows{{0, 0, 0}, {0, -1e6, 0}, {0, 0, 0}}, row{1, 1, 0}, rows{{1, 0, 0}, {0, 0, 0}, {0, 0, 1}}, 1, 1, row{(math.Sqrt(5) - 1) / 2, 0, 0}},
	} {
		k, ok := statespace.System{A: c.a, C: c.c}.Kalman(c.intensity, c.sigma*c.sigma, c.period)
		if !ok || !floats.EqualApprox(k.Gain, c.want, 1e-7) {
			t.Errorf("%s: got %v (%v), want %v", c.name, k.Gain, ok, c.want)
		}
	}
}

func TestNoFilterFollowsAHiddenUnstableMode(t *testing.T) {
	if k, ok := (statespace.System{A: rows{{-1, 0}, {0, 0.1}}, C: row{1, 0}}).Kalman(rows{{1, 0}, {0, 1}}, 1, 1); ok {
		t.Errorf("got the gain %v", k.Gain)
	}
}

// With almost no process noise, the best estimate of an unknown constant is the mean of the samples so far.
func TestEarlySamplesAreAveraged(t *testing.T) {
	k, _ := statespace.System{A: rows{{0}}, C: row{1}}.Kalman(rows{{1e-12}}, 1, 1)
	next := k.Gains(row{1000})
	for n := 1.0; n < 20; n++ {
		if gain := next()[0]; math.Abs(gain*n-1) > 1e-4 {
			t.Fatalf("sample %v has a gain of %v", n, gain)
		}
	}
}

// The ranks of the first five are from python-control's obsv and ctrb.
func TestRanksAndHiddenModes(t *testing.T) {
	for _, c := range []struct {
		name                     string
		system                   statespace.System
		observable, controllable int
		unseen, unmoved, minimal row
	}{
		{"one state unseen", statespace.System{A: rows{{-1, 0}, {0, -2}}, B: row{1, 1}, C: row{1, 0}}, 1, 2, row{-2}, nil, row{-1}},
		{"twins", statespace.System{A: rows{{-1, 0}, {0, -1}}, B: row{1, 1}, C: row{1, 1}}, 1, 1, row{-1}, row{-1}, row{-1}},
		{"two poles cancelled", statespace.System{A: rows{{0, 1, 0}, {0, 0, 1}, {-6, -11, -6}}, B: row{0, 0, 1}, C: row{2, 3, 1}}, 1, 3, row{-2, -1}, nil, row{-3}},
		{"a pendulum's angle", statespace.System{A: rows{{0, 1, 0, 0}, {0, 0, -1, 0}, {0, 0, 0, 1}, {0, 0, 11, 0}}, B: row{0, 1, 0, -1}, C: row{0, 0, 1, 0}}, 2, 4, row{0, 0}, nil, row{-math.Sqrt(11), math.Sqrt(11)}},
		{"not stabilizable", statespace.System{A: rows{{1, 1}, {4, -2}}, B: row{1, -4}, C: row{1, 1}}, 2, 1, nil, row{2}, row{-3}},
		// Distinct poles that all show are observable, though the powers of A span 30 orders of magnitude.
		{"stiff", statespace.System{A: rows{{-1e3, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1e-3, 0}, {0, 0, 0, -2e-3}}, B: row{1, 1, 1, 1}, C: row{1, 1, 1, 1}}, 4, 4, nil, nil, row{-1e3, -1, -2e-3, -1e-3}},
		{"a chain in mixed units", statespace.System{A: rows{{-0.1, 1e6, 0}, {0, -0.2, 1e-6}, {0, 0, -0.3}}, B: row{0, 0, 0.006}, C: row{1, 0, 0}}, 3, 3, nil, nil, row{-0.3, -0.2, -0.1}},
		{"a double integrator, rotated", statespace.System{A: rows{{-0.48, 0.36}, {-0.64, 0.48}}, B: row{1, 0}, C: row{1, 0}}, 2, 2, nil, nil, row{0, 0}},
	} {
		check := func(what string, poles []complex128, want row) {
			var got row
			for _, pole := range poles {
				got = append(got, real(pole)+imag(pole))
			}
			slices.Sort(got)
			if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*math.Abs(b) }) {
				t.Errorf("%s: %s poles are %v, want %v", c.name, what, poles, want)
			}
		}
		polesOf := func(modes []statespace.Mode) (poles []complex128) {
			for _, m := range modes {
				poles = append(poles, m.Pole)
			}
			return poles
		}
		observable, unseen := c.system.Unobservable()
		controllable, unmoved := c.system.Uncontrollable()
		if observable != c.observable || controllable != c.controllable {
			t.Errorf("%s: the ranks are %d and %d, want %d and %d", c.name, observable, controllable, c.observable, c.controllable)
		}
		check("the unseen", polesOf(unseen), c.unseen)
		check("the unmoved", polesOf(unmoved), c.unmoved)
		check("the minimal", c.system.Minimal().Poles(), c.minimal)
	}
}

// White noise on a velocity gives the covariance q·[t³/3, t²/2; t²/2, t].
func TestNoiseSources(t *testing.T) {
	var got [2][2]float64
	for _, v := range (statespace.System{A: rows{{0, 1}, {0, 0}}}).NoiseSources(rows{{0, 0}, {0, 2}}, 3) {
		floats.AddScaled(got[0][:], v[0], v)
		floats.AddScaled(got[1][:], v[1], v)
	}
	if !floats.EqualApprox(append(got[0][:], got[1][:]...), row{18, 9, 9, 6}, 1e-9) {
		t.Errorf("got %v", got)
	}
}
