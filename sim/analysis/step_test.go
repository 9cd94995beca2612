package analysis_test

import (
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/loopsim/loopsim/sim/analysis"
)

// counts tracks a signal that starts at the first value, and takes each of the
// others a second apart, from 1 s on. It ends at 10 s.
func counts(values ...float64) (*analysis.Tracker, analysis.Summary) {
	t := new(analysis.Tracker)
	t.Set(0, values[0])
	t.Restart(0)
	for i, v := range values[1:] {
		t.Set(time.Duration(i+1)*time.Second, v)
	}
	return t, t.Finish(10 * time.Second)
}

func TestStepsWorkedByHand(t *testing.T) {
	never := math.Inf(1)
	for _, c := range []struct {
		name     string
		values   []float64
		setpoint float64
		want     analysis.Step
	}{
		{"1 to 3 with a peak of 5", []float64{1, 2, 5, 3}, 3, analysis.Step{Overshoot: 100, RiseTime: 1, SettlingTime: 3, IAE: 2 + 1 + 2}},
		{"stuck", []float64{1}, 3, analysis.Step{RiseTime: never, SettlingTime: never, SteadyStateError: 2, IAE: 20}},
		{"down, and too far", []float64{5, 0, 1}, 1, analysis.Step{Overshoot: 25, SettlingTime: 2, IAE: 4 + 1}},
		{"no step: percent of the setpoint", []float64{4, 3, 5, 4}, 4, analysis.Step{Overshoot: 25, SettlingTime: 3, IAE: 2}},
		{"no step, and a setpoint of zero", []float64{0, 2, 0}, 0, analysis.Step{Overshoot: 200, SettlingTime: 2, IAE: 2}},
		{"the edge of the band is outside", []float64{0, 98}, 100, analysis.Step{SettlingTime: never, SteadyStateError: 2, IAE: 118}},
		{"within the band", []float64{0, 99}, 100, analysis.Step{SettlingTime: 1, SteadyStateError: 1, IAE: 109}},
	} {
		tracker, _ := counts(c.values...)
		if diff := cmp.Diff(c.want, tracker.Step(c.setpoint)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func TestSummary(t *testing.T) {
	_, got := counts(1, 2, 5, 3, 3, 4)
	if want := (analysis.Summary{Final: 4, Peak: 5, Trough: 1, Mean: 3.4, Reversals: 2}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestARampIsATriangle(t *testing.T) {
	var tracker analysis.Tracker
	tracker.Ramp(2*time.Second, 0, 1)
	tracker.Ramp(6*time.Second, 0, 0)
	if got, want := tracker.Finish(8*time.Second), (analysis.Summary{Peak: 4, Mean: 1, Reversals: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// The step responses of two linear systems, against their closed forms.
func TestClosedForms(t *testing.T) {
	const zeta = 0.5
	damped := math.Sqrt(1 - zeta*zeta)
	track := func(y func(s float64) float64) analysis.Step {
		var tracker analysis.Tracker
		for at := time.Duration(0); at < 30*time.Second; at += time.Millisecond {
			tracker.Set(at, y(at.Seconds()))
		}
		tracker.Finish(30 * time.Second)
		return tracker.Step(1)
	}

	first := track(func(s float64) float64 { return 1 - math.Exp(-s) })
	want := analysis.Step{RiseTime: math.Log(9), SettlingTime: math.Log(50), IAE: 1}
	if diff := cmp.Diff(want, first, cmpopts.EquateApprox(0, 0.001)); diff != "" {
		t.Errorf("1/(s+1) (-want +got):\n%s", diff)
	}

	second := track(func(s float64) float64 {
		return 1 - math.Exp(-zeta*s)*(math.Cos(damped*s)+zeta/damped*math.Sin(damped*s))
	})
	if want := 100 * math.Exp(-zeta*math.Pi/damped); math.Abs(second.Overshoot-want) > 0.001 {
		t.Errorf("1/(s²+s+1): overshoot %v, want %v", second.Overshoot, want)
	}
}

// The case is python-control's siso_ss_step_matlab, which is in z with a period of
// 0.2 s. Its error at 2.8 s is still 2.2%, so by the definition it settles at 3 s.
func TestADiscreteStep(t *testing.T) {
	const final = (0.06 - 0.3272 + 0.1496) / (1 - 1.36 + 0.578)
	var tracker analysis.Tracker
	tracker.Set(0, 0)
	tracker.Restart(0)
	var last, beforeLast, input float64
	for k := range 24 {
		if k < 3 {
			input += []float64{0.06, -0.3272, 0.1496}[k]
		}
		last, beforeLast = 1.36*last-0.578*beforeLast+input, last
		tracker.Set(time.Duration(k)*200*time.Millisecond, last)
	}
	summary, step := tracker.Finish(4600*time.Millisecond), tracker.Step(final)
	got, want := []float64{step.RiseTime, step.SettlingTime, step.Overshoot, summary.Trough}, []float64{0.4, 3, 24.6476, -0.6724}
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-4)); diff != "" {
		t.Errorf("rise, settling, overshoot and trough (-want +got):\n%s", diff)
	}
}
