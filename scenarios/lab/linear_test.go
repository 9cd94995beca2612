package lab_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

// The plants are those of python-control's timeresp_test.py, at commit e60e5ebc. Its
// own times are good only to its coarse grid, so these are from partial fractions.
func TestPublishedSteps(t *testing.T) {
	for _, c := range []struct {
		name, plant                             string
		final                                   float64
		rise, settling, overshoot, peak, trough float64
	}{
		{"S1", "num: [1, 5, 5], den: [1, 1.65, 5, 6.5, 2]", 2.5, 3.8434, 27.9801, 7.5130, 2.6878, 0},
		{"S2", "num: [-1, 1], den: [1, 1, 1]", 1, 1.2661, 8.9931, 20.8713, 1.2087, -0.280187},
		{"S3", "num: [1, -1], den: [1, 1, 1]", -1, 1.2661, 8.9931, 20.8713, 0.280187, -1.2087},
		{"S4", "num: [-1, 1], den: [1, 1]", 1, math.Log(9), math.Log(100), 0, 1, -1},
	} {
		r := run(t, fmt.Sprintf("{duration: 1m, plant: {linear: {%s}}, controllers: [{type: open-loop, gain: %v}], timeline: [{at: 1s, set: {target: %v}}]}", c.plant, 1/c.final, c.final))
		near(t, c.name+" rise", metric(r, "output.riseTime"), c.rise, 0.002)
		near(t, c.name+" settling", metric(r, "output.settlingTime"), c.settling, 0.005)
		near(t, c.name+" overshoot", metric(r, "output.overshoot"), c.overshoot, 0.01)
		near(t, c.name+" peak", metric(r, "output.peak"), c.peak, 0.0002)
		near(t, c.name+" trough", metric(r, "output.trough"), c.trough, 0.0002)
	}
	day := run(t, "{duration: 24h, plant: {linear: {num: [-1, 1], den: [1, 1, 1]}}, controllers: [open-loop], timeline: [{at: 9h, set: {target: 1}}]}")
	near(t, "S2 overshoot, in a long run", metric(day, "output.overshoot"), 20.8713, 0.01)
	ramp := run(t, "{duration: 1m, plant: {linear: {num: [1], den: [1, 1, 0]}}, controllers: [open-loop], timeline: [{at: 0s, set: {target: 1}}]}")
	near(t, "S6 at the end", metric(ramp, "output.final"), 59, 1e-6) // t − 1 + exp(−t)
	equal(t, "S6 settling", metric(ramp, "output.settlingTime"), math.Inf(1))
}

func TestThePlantIsExactAtAnyPeriod(t *testing.T) {
	for _, period := range []string{"1ms", "700ms", "13s"} {
		r := run(t, `{duration: 40s, plant: {linear: {num: [2], den: [30, 1], delay: 5.25s}}, controllers: [{type: pid, period: `+period+`}],
  timeline: [{at: 1.1s, disturb: {by: 3, for: 10s}}]}`)
		near(t, "the output, with passes every "+period, metric(r, "output.final"), 6*(1-math.Exp(-10.0/30))*math.Exp(-(40-16.35)/30), 1e-9)
	}
}

// On a plant that the control cannot move, each term can be worked by hand.
func TestEachTermOfThePID(t *testing.T) {
	control := func(options, timeline string) record.Series {
		r := run(t, "{duration: 30s, plant: {linear: {num: [1], den: [1], delay: 1h}}, controllers: [{type: pid, "+options+"}], timeline: ["+timeline+"]}")
		return r.Series(&r.Lanes[0], "control")
	}
	at := func(s record.Series, seconds float64) float64 { return s.At(record.FromSeconds(seconds)) }
	const step, reverse = "{at: 1s, set: {target: 1}}", ", {at: 11s, set: {target: -1}}"
	equal(t, "P", at(control("kp: 3", step), 5), 3)
	equal(t, "I, after ten passes", at(control("ki: 0.5", step), 10), 5)
	equal(t, "D, which a step in the target does not kick", at(control("kd: 9", step), 1), 0)

	// Ten passes at a limit of 2, and then the error turns.
	const limited = "kp: 1, ki: 0.5, limits: {max: 2}, antiWindup: "
	equal(t, "wound up", at(control(limited+"none", step+reverse), 11), 2)              // −1 + 5 − 0.5 is past the limit still
	equal(t, "clamped", at(control(limited+"clamping", step+reverse), 11), -0.5)        // the integral stopped at 1
	near(t, "bled", at(control(limited+"back-calculation", step+reverse), 11), 0, 0.01) // it rests at 1.5, where half the excess undoes each 0.5
}

func TestTheDerivativeIsFiltered(t *testing.T) {
	// The output steps by 1 just before the pass at 1s. Through a filter of 1s, D is −kd·exp(−t).
	r := run(t, `{duration: 4s, plant: {linear: {num: [1e-9], den: [1]}}, controllers: [{type: pid, kd: 2, filter: 1s, period: 1ms}],
  timeline: [{at: 1s, disturb: 1e9}]}`)
	near(t, "D a second later", r.Series(&r.Lanes[0], "control").At(record.FromSeconds(2)), -2/math.E, 0.002)
}

// Between 0.4 and 0.6, a lag of 10s rises toward 1 and falls toward 0 in 10·ln 1.5 each.
func TestHysteresisSetsTheCycle(t *testing.T) {
	r := run(t, `{duration: 2m, plant: {linear: {num: [1], den: [10, 1]}}, controllers: [{type: on-off, hysteresis: 0.1, period: 5ms}],
  timeline: [{at: 0s, set: {target: 0.5}}]}`)
	m := r.Lanes[0].Motion
	near(t, "period", m.Period, 20*math.Log(1.5), 0.02)
	near(t, "low", m.Low, 0.4, 0.001)
	near(t, "high", m.High, 0.6, 0.001)
}

func TestDivergenceIsReportedAndStaysFinite(t *testing.T) {
	for _, c := range [][2]string{
		{"num: [1], den: [1, -50]", "kp: 1"},
		{"num: [1], den: [1, 1], delay: 5s", "kp: 1e9, ki: 1e9, kd: 1e9"},
		{"num: [1e30], den: [1e-30]", "kp: -1e9"},
		{"num: [1], den: [1, 3, 3, 1]", "kp: 9, period: 10ms"},
	} {
		r := run(t, "{duration: 5m, plant: {linear: {"+c[0]+"}}, controllers: [{type: pid, "+c[1]+"}], timeline: [{at: 1s, set: {target: 1}}]}")
		if l := &r.Lanes[0]; !strings.Contains(l.Summary.Outcome, "unstable") || l.Summary.Verdict != record.Failed {
			t.Errorf("%s under %s: %s", c[0], c[1], l.Summary)
		}
		if text := string(encode(t, r)); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Errorf("%s under %s: the recording has a number that is none", c[0], c[1])
		}
	}
}

// A pure dead time of 5s passes the control on unchanged, so a second after the step all of the first move is in flight.
func TestAnEstimateAndAPredictionAreNotCalledMeasurements(t *testing.T) {
	const loop = "{duration: 2s, plant: {linear: {num: [1], den: [1], delay: 5s}}, timeline: [{at: 0s, set: {target: 1}}], controllers: [{type: pid, kp: 0.25, ki: 0, smith: {delay: 5s}}]}"
	trace := func(set ...string) (text string) {
		l := &run(t, loop, set...).Lanes[0]
		for i := range l.Events {
			text += l.Describe(&l.Events[i]) + "\n"
		}
		return text
	}
	contains(t, trace(), "measures output 0")
	contains(t, trace(), "counts 0.25 as still in flight, and predicts an error of 0.75")
	contains(t, trace("sensors.output={period: 1s, filter: {average: 10s}}"), "estimates output 0")
}
