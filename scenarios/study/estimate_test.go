package study_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/study"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	unstablePlant = "num: [1], den: [1, -1], delay: 200ms"
	lateLag       = "num: [1], den: [20, 1], delay: 30s"
	resonance     = "a: [[0, 1], [-1, -0.4]], b: [0, 1], c: [1, 0], noise: {covariance: [[0, 0], [0, 0.1]]}"
)

// The values are from python-control 0.10.2, for the same sampled loops opened at the plant.
func TestMarginsAgainstPythonControl(t *testing.T) {
	for _, c := range []struct {
		name, text, sensor     string
		low, high, phase, peak float64
	}{
		{"an unstable plant", loop(unstablePlant, "kp: 2.5, ki: 0.5, period: 10ms"), "{}", 0.419066, 2.74805, 34.5208, 1.90215},
		{"with too little gain", loop(unstablePlant, "kp: 0.8, ki: 0.5, period: 10ms"), "{}", 1.46010, 8.08337, -22.6400, infinite},
		{"a Smith predictor", loop(lateLag, "kp: 2, ki: 0.1, smith: {den: [20, 1], delay: 30s}"), "{}", 0, 2.26354, 62.1217, 1.80179},
		{"with a wrong model", loop(lateLag, "kp: 2, ki: 0.1, smith: {den: [20, 1], delay: 15s}"), "{}", 0, 1.44932, 29.8385, 3.60504},
		{"a Kalman filter", loop(resonance, "kp: 1, ki: 0.2, period: 100ms"), "{period: 100ms, noise: 0.05, filter: kalman}", 0, 2.97575, 19.9285, 3.37111},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := analyze(t, c.text, "sensors.output="+c.sensor)
			near(t, "low gain margin", f.GainLow, c.low, 0.001)
			near(t, "high gain margin", f.GainHigh, c.high, 0.001)
			near(t, "phase margin", f.Phase, c.phase, 0.001)
			near(t, "sensitivity peak", f.Sensitivity, c.peak, 0.001)
			if f.Stable != (c.low < 1) {
				t.Errorf("it is %s", f.Verdict)
			}
		})
	}
}

func outputOf(t *testing.T, text string, set ...string) (output, seen func(seconds float64) float64) {
	t.Helper()
	r := lab.Run(parse(t, text, set...), record.SignalsOnly)
	at := func(signal string) func(float64) float64 {
		return func(seconds float64) float64 { return r.Series(&r.Lanes[0], signal).At(record.FromSeconds(seconds)) }
	}
	return at("output"), at("seenOutput")
}

func TestAPerfectSmithPredictorShiftsTheUndelayedResponse(t *testing.T) {
	const plant, gains = "num: [2], den: [12, 7, 1]", "kp: 3, ki: 0.5, kd: 2, period: 500ms, limits: {max: 2}"
	undelayed, _ := outputOf(t, loop(plant, gains))
	for _, delay := range []float64{10, 7.3} { // the second is no whole number of periods
		delayed, _ := outputOf(t, loop(fmt.Sprintf("%s, delay: %gs", plant, delay), fmt.Sprintf("%s, smith: {%s, delay: %gs}", gains, plant, delay)))
		for at := 0.0; at < 45; at += 0.5 {
			if got, want := delayed(at+delay), undelayed(at); math.Abs(got-want) > 1e-3 {
				t.Fatalf("with a delay of %gs, %gs after it the output is %g, want %g", delay, at, got, want)
			}
		}
	}
}

// A Pod that was asked for and does not serve yet is not asked for again.
func TestASmithPredictorCountsStartingPods(t *testing.T) {
	const text = `{duration: 30m, cluster: {replicas: 4}, plant: {podStart: 3m}, traffic: {rate: 200/s, limit: 300%},
controllers: [{type: pid, target: 50%, period: 15s, ki: 0.02, deadband: 0.5}], timeline: [{at: 1m, changeTraffic: 500/s}]}`
	if without, with := metric(t, "replicas.peak", text), metric(t, "replicas.peak", text, "controllers.pid.smith.delay=3m30s"); without < 20 || with < 10 || with > 11 {
		t.Errorf("10 Pods are needed, to within one: it peaks at %v, and at %v with the predictor", without, with)
	}
}

func TestFeedForward(t *testing.T) {
	const text = `{duration: 200s, plant: {linear: {num: [1], den: [1]}}, controllers: [{type: pid}], timeline: [{at: 30.5s, disturb: {by: 2, for: 10s}}]}`
	for set, want := range map[string]map[float64]float64{
		"{gain: 1}":   {30.7: 2, 35: 0, 45: 0},
		"{gain: 0.5}": {35: 1},
		"{schedule: [{at: 80s, add: 5}, {at: 10s, add: 3}]}":              {5: 0, 15: 3, 85: 5, 115: 5},
		"{schedule: [{at: 10s, add: 3}, {at: 80s, add: 5}], every: 100s}": {5: 0, 105: 5, 115: 3, 185: 5},
	} {
		output, _ := outputOf(t, text, "controllers.pid.feedForward="+set)
		for at, value := range want {
			if got := output(at); got != value {
				t.Errorf("with %s, the output at %gs is %g, want %g", set, at, got, value)
			}
		}
	}
}

// Around 1/s, kp 2 and ki 1 give a double pole at −1. The step response is 1 − e^(−t)·(1 + (1 − 2b)·t) for a weight b.
func TestSetpointWeight(t *testing.T) {
	for _, b := range []float64{0, 0.5, 1} {
		output, _ := outputOf(t, loop("num: [1], den: [1, 0]", fmt.Sprintf("kp: 2, ki: 1, period: 2ms, setpointWeight: %g", b)), "duration=10s")
		for _, at := range []float64{1, 2, 4} {
			near(t, fmt.Sprintf("weight %g at %gs", b, at), output(at), 1-math.Exp(-at)*(1+(1-2*b)*at), 0.01)
		}
	}
}

func TestADeadbandLeavesAWeightedSetpointAlone(t *testing.T) {
	text := loop("num: [1], den: [5, 1]", "kp: 2, ki: 0.5, setpointWeight: 0, deadband: 2")
	near(t, "trough", metric(t, "output.trough", text), 0, 0)
}

func TestAScheduleCanBeginWithTheRun(t *testing.T) {
	const text = `{duration: 1m, cluster: {replicas: 4}, traffic: {rate: 200/s}, controllers: [{type: pid, target: 50%, feedForward: {gain: 1, schedule: [{at: 0s, add: 8}]}}]}`
	near(t, "replicas", metric(t, "replicas.final", text), 12, 0)
}

func TestAModelKnowsOfAMeasuredDisturbance(t *testing.T) {
	for _, set := range []string{"controllers.pid.smith={den: [10, 1], delay: 5s}", "sensors.output={period: 1s, noise: 1e-4, filter: kalman}"} {
		const text = `{duration: 3m, plant: {linear: {a: -0.1, b: 0.1, c: 1, delay: 5s, noise: {covariance: 1e-14}}},
controllers: [{type: pid, kp: 1, ki: 0.1, feedForward: {gain: 1}}], timeline: [{at: 10s, disturb: 1}]}`
		if iae := metric(t, "output.iae", text, set); iae > 0.01 {
			t.Errorf("with %s, the disturbance is not cancelled: iae is %g", set, iae)
		}
	}
}

// A run on either side of each limit in the sentence must settle, and grow.
func TestAPredictorsSentenceHolds(t *testing.T) {
	text := loop(lateLag, "kp: 2, ki: 0.1, smith: {den: [20, 1], delay: 30s}")
	f := analyze(t, text)
	for _, delay := range []float64{30 + f.Delay, 30 - f.LessDelay} {
		for _, share := range []float64{0.9, 1.1} {
			set := fmt.Sprintf("plant.linear.delay=%.2fs", 30+share*(delay-30))
			if settled := !math.IsInf(metric(t, "output.settlingTime", text, set, "duration=5h"), 1); settled != (share < 1) {
				t.Errorf("it is %s, but with %s, settled is %v", f.Verdict, set, settled)
			}
		}
	}
	if got := analyze(t, text, "controllers.pid.kp=50").Verdict; !strings.Contains(got, "it would settle with under") {
		t.Errorf("with too much gain for its own model, it is %s", got)
	}
}

func TestARestartIsBumplessWithEveryTerm(t *testing.T) {
	const text = `{duration: 5m, measureFrom: 200s, plant: {linear: {num: [1], den: [5, 1]}},
controllers: [{type: pid, kp: 2, ki: 0.5, setpointWeight: 0.3, feedForward: {gain: 1}, smith: {den: [5, 1], delay: 1s}}],
timeline: [{at: 0s, set: {target: 1}}, {at: 0s, disturb: -3}, {at: 210s, crashController: {for: 5s}}]}`
	near(t, "peak", metric(t, "output.peak", text), 1, 1e-6)
	near(t, "trough", metric(t, "output.trough", text), 1, 1e-6)
}

// For a random walk of intensity q, sampled each second with a variance r, the estimate's error has the variance K·r
// just after a sample. Each second of delay adds q.
func TestTheKalmanFilterIsAsGoodAsTheTheorySays(t *testing.T) {
	const q, r, n = 0.01, 1.0, 20_000
	gain := (math.Sqrt(q*q+4*q*r) - q) / (2 * r)
	for _, delay := range []float64{0, 10} {
		output, seen := outputOf(t, loop("a: 0, b: 1, c: 1, delay: 1.5s, noise: {covariance: 0.01}", "kp: 0.2"),
			fmt.Sprintf("duration=%ds", n), fmt.Sprintf("sensors.output={period: 1s, noise: 1, delay: %gs, filter: kalman}", delay))
		sum := 0.0
		for at := 0.0; at < n; at++ {
			sum += math.Pow(seen(at)-output(at), 2)
		}
		near(t, fmt.Sprintf("the error's variance with a delay of %gs", delay), sum/n, gain*r+delay*q, 0.1)
	}
}

func TestHiddenModesAreNamed(t *testing.T) {
	for plant, want := range map[string]string{
		"a: [[-1, 0], [0, -0.5]], b: [1, 1], c: [1, 1], measured: [1, 0], states: [tables, wal]": "not observable: the sensor cannot see wal, which decays with a time constant of 2s",
		"a: [[-1, 0], [0, -1]], b: [[1], [1]], c: [[1, 0]]":                                      "the actuator cannot move a mode of x1 and x2",
		"a: [[-1, 0, 0], [0, 0, 1], [0, -1, 0]], b: [1, 0, 1], c: [1, 0, 0]":                     "x2 and x3, which oscillates with a period of 6.28s and never decays",
		"a: [[-1, 0], [0, 0.1]], b: [1, 1], c: [1, 0]":                                           "unstable at any gain, because a hidden mode grows",
	} {
		if f := analyze(t, loop(plant, "kp: 0.5, ki: 0.1")); !strings.Contains(f.Verdict, want) || f.Stable == strings.HasPrefix(want, "unstable") {
			t.Errorf("%s: got %q, want %q", plant, f.Verdict, want)
		}
	}
}

func TestBadModelsAreRefusedWithTheirPlace(t *testing.T) {
	const good = "a: [[0, 1], [-1, -1]], b: [0, 1], c: [1, 0]"
	for _, c := range []struct{ plant, options, at, want string }{
		{"a: [[0, 1], [-1]], b: [0, 1], c: [1, 0]", "", "[[0, 1]", "row 2 has 1 number"},
		{"a: [[0, 1], [-1, -1]], b: [0, 1, 2], c: [1, 0]", "", "[0, 1, 2]", "b has 3 numbers, and the plant has 2 states"},
		{"a: [[0, 1], [-1, -1]], b: [0, 1], c: [[1, 0], [0, 1]]", "", "[[1, 0]", "one input and one output"},
		{good + ", num: [1]", "", "[[0, 1]", "either num and den, or a, b and c"},
		{good + ", noise: {covariance: [[1]]}", "", "[[1]]", "covariance has 1 row"},
		{good + ", noise: {covariance: [[1, 2], [2, 1]]}", "", "[[1, 2]", "not positive semidefinite"},
		{good + ", noise: {covariance: [[1, 0], [0, -1]]}", "", "[[1, 0]", "not positive semidefinite"},
		{good + ", noise: {covariance: [[1e12, 0], [0, -0.5]]}", "", "[[1e12", "not positive semidefinite"},
		{good + ", noise: {covariance: [[1, 0.5], [0, 1]]}", "", "[[1, 0.5]", "not symmetric"},
		{good, "smith: {den: [3, -1], delay: 1s}", "[3, -1]", "the model is not stable"},
		{good, "feedForward: {schedule: [{at: 2h, add: 1}], every: 1h}", "[{at: 2h", "past the end of the cycle"},
	} {
		text := loop(c.plant, c.options)
		_, err := spec.Parse("test.yaml", []byte(text), spec.Options{})
		if place := fmt.Sprintf("test.yaml:1:%d:", strings.Index(text, c.at)+1); err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), place) {
			t.Errorf("%s %s: got %v, want %q at %s", c.plant, c.options, err, c.want, place)
		}
	}
}

func TestAScriptHasTheMarginsOfThePIDThatItImplements(t *testing.T) {
	const script = `controller(linear = True, poll = 0.5)
def reconcile(ctx, key):
    m, _ = ctx.sensors.output()
    e = m.target - m.value
    i = ctx.memory.get("i", 0) + 0.1 * e * 0.5
    d = (4 * ctx.memory.get("d", 0) - 3 * (m.value - ctx.memory.get("y", m.value))) / 4.5
    ctx.memory.update(i = i, d = d, y = m.value)
    return ctx.drive(%s)
`
	for _, c := range []struct{ control, sensor, same string }{
		{"2 * e + i + d", "{}", "kp: 2, ki: 0.1, kd: 3, filter: 4s"},
		{"min(max(2 * e + i + d, 0), 1.5)", "{period: 2s, delay: 1s}", "kp: 2, ki: 0.1, kd: 3, filter: 4s"},
		{"0.5 + 2 * e", "{}", "kp: 2"},
		{"1 if e > 0 else 0", "{}", ""},
		{"e * abs(e)", "{}", ""},
		{"(1 + 3 * m.target) * e", "{}", "kp: 4"},
	} {
		t.Run(c.control, func(t *testing.T) {
			s, err := spec.Parse("test.yaml", []byte(loop("num: [1], den: [20, 1], delay: 3s", "period: 500ms, "+c.same)), spec.Options{With: []spec.Script{{File: "mine.star", Data: fmt.Appendf(nil, script, c.control)}}, Set: []string{"sensors.output=" + c.sensor}})
			if err != nil {
				t.Fatal(err)
			}
			lanes := study.Analyze(s).Lanes
			pid, mine := lanes[0], lanes[1]
			if (mine.Spectrum != nil) != (c.same != "") {
				t.Fatal(mine.Verdict)
			}
			if c.same != "" {
				near(t, "gain margin", mine.Gain, pid.Gain, 1e-3)
				near(t, "phase margin", mine.Phase, pid.Phase, 1e-3)
				near(t, "sensitivity peak", mine.Sensitivity, pid.Sensitivity, 1e-3)
			}
		})
	}
}

func TestANyquistCurveIsSmoothAtAResonance(t *testing.T) {
	s := analyze(t, loop("num: [1], den: [1, 0.002, 1]", "kp: 0.002, period: 10ms")).Spectrum
	points := s.Between(0.01, 100)
	for i := 2; i < len(points); i++ {
		a, b, c := points[i-2].Point(), points[i-1].Point(), points[i].Point()
		turn := (c - b) / (b - a)
		if degrees := math.Abs(math.Atan2(imag(turn), real(turn))) * 180 / math.Pi; points[i].Gain > 0.2 && degrees > 7 {
			t.Fatalf("the curve turns by %.0f° at %g rad/s", degrees, points[i-1].Frequency)
		}
	}
}

// k·e^(−s)/s is stable below k = π/2. Holding a sample for 10 ms adds 5 ms of delay.
func TestASweepHasMarginsAndMarksTheUnstableRegion(t *testing.T) {
	for _, name := range []string{"gainMargin", "output.iae"} {
		grid, err := spec.ParseGrid("test.yaml", []byte(loop("num: [1], den: [1, 0], delay: 1s", "period: 10ms")), spec.GridOptions{
			Options: spec.Options{Set: []string{"duration=3s"}}, Metrics: []string{name}, Vary: []string{"controllers.pid.kp=0.5,1.55,1.58", "plant.linear.delay=1s,2s"},
		})
		if err != nil {
			t.Fatal(err)
		}
		sweeper := lab.NewSweeper(grid)
		sweeper.Analyze = study.ForSweep(grid)
		if _, err = sweeper.Check(t.Context()); err != nil {
			t.Fatal(err)
		}
		result, err := sweeper.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for point, row := range result.Rows {
			levels := result.Parameters.Levels(point)
			margin := math.Pi / 2 / levels[0].Number / (levels[1].Number + 0.005)
			if row[0].Unstable != (margin < 1) {
				t.Errorf("%s at %v: unstable is %v", name, levels, row[0].Unstable)
			}
			if name == "gainMargin" {
				near(t, fmt.Sprint("gain margin at ", levels), float64(row[0].Spreads[0].P50), margin, 0.001)
			}
		}
	}
}

func TestTuneKeepsTheSensitivityPeakUnderItsBound(t *testing.T) {
	lessontest.Slow(t)
	for _, bound := range []float64{0, 1.3} {
		tuning, err := study.Tune(parse(t, loop("num: [1], den: [5, 1, 0]", "kp: 0.3, period: 100ms")), study.Goal{MaxSensitivity: bound})
		if err != nil {
			t.Fatal(err)
		}
		if bound == 0 {
			bound = 2
		}
		for _, p := range tuning.Proposals {
			if p.Robust != (p.Sensitivity < bound) || p.Name == study.Optimized && !p.Robust {
				t.Errorf("under %g, %s has a peak of %g, and robust is %v", bound, p.Name, p.Sensitivity, p.Robust)
			}
		}
	}
}
