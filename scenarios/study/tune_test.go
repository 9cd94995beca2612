package study_test

import (
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/study"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

func tune(t *testing.T, goal study.Goal, text string, set ...string) *study.Tuning {
	t.Helper()
	tuning, err := study.Tune(parse(t, text, set...), goal)
	if err != nil {
		t.Fatal(err)
	}
	return tuning
}

func place(tuning *study.Tuning, method string) int {
	return slices.IndexFunc(tuning.Proposals, func(p study.Proposal) bool { return p.Name == method })
}

func TestTheRulesGiveTheirTextbookGains(t *testing.T) {
	lessontest.Slow(t)
	tu := 2 * math.Pi / math.Sqrt(3) // 1/(s + 1)³ oscillates at √3 rad/s, under a gain of 8
	for _, c := range []struct {
		name, method, plant, period string
		want                        analysis.Gains
	}{
		{"three lags", study.ZieglerNichols, "num: [1], den: [1, 3, 3, 1]", "5ms", analysis.Gains{Kp: 4.8, Ki: 4.8 / (tu / 2), Kd: 4.8 * tu / 8}},
		// Kc = τ/2kθ, and the integral time is the lesser of τ and 8θ.
		{"a lag", study.SIMC, "num: [2], den: [30, 1], delay: 5s", "50ms", analysis.Gains{Kp: 1.5, Ki: 1.5 / 30}},
		{"a long lag", study.SIMC, "num: [2], den: [300, 1], delay: 5s", "50ms", analysis.Gains{Kp: 15, Ki: 15.0 / 40}},
		{"a cooler", study.SIMC, "num: [-2], den: [30, 1], delay: 5s", "50ms", analysis.Gains{Kp: -1.5, Ki: -1.5 / 30}},
		{"an integrator", study.SIMC, "num: [0.1], den: [1, 0], delay: 5s", "50ms", analysis.Gains{Kp: 1, Ki: 1.0 / 40}},
		{"dead time alone", study.SIMC, "num: [2], den: [1], delay: 5s", "50ms", analysis.Gains{Ki: 1.0 / 20}},
		// In series form Kc = 1.5 with times of 30s and 10s.
		{"two lags", study.SIMC, "num: [2], den: [300, 40, 1], delay: 5s", "50ms", analysis.Gains{Kp: 2, Ki: 0.05, Kd: 15}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			tuning := tune(t, study.Goal{}, loop(c.plant, "period: "+c.period), "duration=1s")
			got := tuning.Proposals[place(tuning, c.method)]
			near(t, "kp", got.Kp, c.want.Kp, 0.02)
			near(t, "ki", got.Ki, c.want.Ki, 0.02)
			near(t, "kd", got.Kd, c.want.Kd, 0.02)
		})
	}
}

func TestTheSearchKeepsItsBoundAndPastes(t *testing.T) {
	lessontest.Slow(t)
	const room = "duration: 5m\nplant: {linear: {num: [2], den: [30, 1], delay: 5s}}\n"
	const step = "timeline: [{at: 5s, set: {target: 1}}]\n"
	for _, c := range []struct {
		name, world, lane string
		goal              study.Goal
		skipped           int
	}{
		{"by default", room + step, "{type: pid, kp: 0.5, period: 500ms, limits: {max: 3}, override: {sensors: {output: {delay: 1s}}}}", study.Goal{}, 0},
		{"to settle", room + step, "{name: optimized, type: pid}", study.Goal{Metric: "output.settlingTime", MaxOvershoot: new(1.0)}, 0},
		{"for a relay", room + step, "{type: on-off, period: 2s}", study.Goal{}, 0},
		{"an unstable plant", "duration: 1m\nplant: {linear: {num: [1], den: [1, -1], delay: 100ms}}\n" + step, "{type: pid, period: 100ms}", study.Goal{MaxOvershoot: new(80.0)}, 1},
		{
			"a long run with a late step that saturates", "duration: 8h\nplant: {linear: {num: [2], den: [400, 50, 1], delay: 8s}}\n" +
				"timeline: [{at: 1m, set: {target: 1}}, {at: 5h, set: {target: 4}}]\n", "{type: pid, limits: {min: 0, max: 3}}", study.Goal{MaxOvershoot: new(1.0)}, 0,
		},
		{
			"a day of traffic", "duration: 24h\ncluster: {replicas: 4}\ntraffic: {rate: 200/s}\ntimeline: [{at: 0s, waveTraffic: {peak: 900/s, period: 24h}}]\n",
			"{type: hpa, target: 60%}", study.Goal{}, 0,
		},
		{"for an autoscaler", "duration: 20m\ncluster: {replicas: 10}\ntraffic: {rate: 500/s}\ntimeline: [{at: 1m, changeTraffic: 900/s}]\n", "{type: hpa, target: 50%}", study.Goal{}, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			tuning := tune(t, c.goal, c.world+"controllers: ["+c.lane+"]")
			value := func(lane int, metric string) float64 {
				v, _ := tuning.Run.Value(&tuning.Run.Lanes[lane], metric)
				return float64(v)
			}
			best := place(tuning, study.Optimized)
			if !tuning.Met || !tuning.Proposals[best].Robust || value(best, tuning.Overshoot) > *tuning.MaxOvershoot || len(tuning.Skipped) != c.skipped {
				t.Errorf("it overshoots by %v%%, is %s, and skipped %v", value(best, tuning.Overshoot), tuning.Proposals[best].Verdict, tuning.Skipped)
			}
			for i, p := range tuning.Proposals {
				if p.Robust && value(i, tuning.Overshoot) <= *tuning.MaxOvershoot && 1.02*value(i, tuning.Metric) < value(best, tuning.Metric) {
					t.Errorf("%s beats the search", p.Name)
				}
				if p.YAML == "" {
					continue
				}
				if pasted := lab.Run(parse(t, c.world+"controllers: ["+p.YAML+"]"), record.Off); !slices.Equal(pasted.Lanes[0].Values, tuning.Run.Lanes[i].Values) {
					t.Errorf("pasted, %s gives other results", p.YAML)
				}
			}
		})
	}
}

// No controller can act on a step before its dead time is over, so that is the least error.
func TestTheSearchComesNearTheLeastPossibleError(t *testing.T) {
	tuning := tune(t, study.Goal{}, "{duration: 5m, plant: {linear: {num: [2], den: [30, 1], delay: 5s}}, controllers: [pid]}")
	iae, _ := tuning.Run.Value(&tuning.Run.Lanes[place(tuning, study.Optimized)], "output.iae")
	if iae < 5 || iae > 2*5.5 { // SIMC's is about 2.2 dead times
		t.Errorf("its error is %v, with a dead time of 5s", iae)
	}
}

// Without an integral term, a lasting disturbance d leaves an error of d/kp for the rest of the run.
func TestALateDisturbanceStillEarnsAnIntegralTerm(t *testing.T) {
	lessontest.Slow(t)
	tuning := tune(t, study.Goal{}, `{duration: 4h, plant: {linear: {num: [1], den: [20, 0], delay: 2s}}, controllers: [pid],
		timeline: [{at: 0s, set: {target: 1}}, {at: 1h, disturb: {by: -0.1}}]}`)
	best := place(tuning, study.Optimized)
	iae, _ := tuning.Run.Value(&tuning.Run.Lanes[best], "output.iae")
	if offset := 0.1 / tuning.Proposals[best].Kp * 3 * 3600; float64(iae) > offset/10 {
		t.Errorf("%+v has an error of %v, and kp alone would leave %v", tuning.Proposals[best].Gains, iae, offset)
	}
}

// The loop is at rest before its step, so idle hours cannot change what the best gains achieve.
func TestIdleHoursDoNotWorsenTheSearch(t *testing.T) {
	lessontest.Slow(t)
	leastError := func(duration, step string) float64 {
		tuning := tune(t, study.Goal{}, "{duration: "+duration+", plant: {linear: {num: [2], den: [12, 7, 1], delay: 2s}}, controllers: [{type: pid, kp: 0.5, ki: 0.02}], "+
			"timeline: [{at: 0s, set: {target: 0}}, {at: "+step+", set: {target: 1}}]}")
		iae, _ := tuning.Run.Value(&tuning.Run.Lanes[place(tuning, study.Optimized)], "output.iae")
		return float64(iae)
	}
	near(t, "the error after two idle hours", leastError("3h", "2h"), leastError("10m", "10s"), 0.02)
}

func TestWhatCannotBeTuned(t *testing.T) {
	lessontest.Slow(t)
	if _, err := study.Tune(parse(t, "{duration: 1m, controllers: [level]}"), study.Goal{}); err == nil || !strings.Contains(err.Error(), "nothing to tune") {
		t.Errorf("a reconciler gives %v", err)
	}
	if _, err := study.Tune(parse(t, loop("num: [1], den: [1, 1]", "kp: 1")), study.Goal{Metric: "output.iea"}); err == nil || !strings.Contains(err.Error(), "output.iae?") {
		t.Errorf("a misspelt metric gives %v", err)
	}
	// With an unstable pole, any stable loop overshoots.
	if tuning := tune(t, study.Goal{MaxOvershoot: new(0.0)}, loop("num: [1], den: [1, -1], delay: 500ms", "period: 100ms")); tuning.Met {
		t.Error("an impossible bound was met")
	}
}

func TestTheSensitivityPeak(t *testing.T) {
	// For L = 1/(s(s + 2ζ)), the peak of |S|² is at ω² = x = (1 + √(1 + 8ζ²))/2.
	secondOrder := func(zeta float64) float64 {
		x := (1 + math.Sqrt(1+8*zeta*zeta)) / 2
		return math.Sqrt(x * (x + 4*zeta*zeta) / ((1-x)*(1-x) + 4*zeta*zeta*x))
	}
	// This evaluates L = 0.1·(1 + rate/s)·exp(−5s)/s on a fine grid.
	withDeadTime := func(rate complex128) (peak float64) {
		for w := 1e-4; w < 10; w += 1e-4 {
			s := complex(0, w)
			peak = max(peak, 1/cmplx.Abs(1+0.1*(1+rate/s)*cmplx.Exp(-5*s)/s))
		}
		return peak
	}
	for _, c := range []struct {
		name, plant, gains string
		want               float64
	}{
		{"damping 0.5", "num: [1], den: [1, 1, 0]", "kp: 1, period: 1ms", secondOrder(0.5)},
		{"damping 0.1", "num: [1], den: [1, 0.2, 0]", "kp: 1, period: 1ms", secondOrder(0.1)},
		{"dead time alone, a circle of radius 0.6", "num: [1], den: [1], delay: 5s", "kp: 0.6, period: 10ms", 1 / (1 - 0.6)},
		{"SIMC on a lag", "num: [2], den: [30, 1], delay: 5s", "kp: 1.5, ki: 0.05, period: 10ms", withDeadTime(0)},
		{"SIMC on an integrator", "num: [0.1], den: [1, 0], delay: 5s", "kp: 1, ki: 0.025, period: 10ms", withDeadTime(0.025)},
		{"unstable", "num: [1], den: [1, 3, 3, 1]", "kp: 9, period: 10ms", infinite},
	} {
		near(t, c.name, analyze(t, loop(c.plant, c.gains)).Sensitivity, c.want, 0.01)
	}
}

// A peak under 2 implies a phase margin over 2·asin(1/4), and that the gain can double or fall by a third.
func TestRecommendedGainsHaveASoundMargin(t *testing.T) {
	lessontest.Slow(t)
	for name, c := range map[string]struct{ plant, period string }{
		"an integrator with a lag": {"num: [1], den: [5, 1, 0]", "10ms"},
		"an integrator":            {"num: [1], den: [1, 0]", "100ms"},
		"two integrators":          {"num: [1], den: [1, 0, 0]", "100ms"},
		"three lags":               {"num: [1], den: [1, 3, 3, 1]", "100ms"},
		"a resonance":              {"num: [1], den: [1, 0.2, 1]", "100ms"},
		"an inverse response":      {"num: [-1, 1], den: [1, 2, 1]", "100ms"},
		"dead time alone":          {"num: [-2], den: [1], delay: 2s", "100ms"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tuning := tune(t, study.Goal{}, loop(c.plant, "period: "+c.period))
			if !tuning.Met {
				t.Error("the search did not keep its bounds")
			}
			final, _ := tuning.Run.Value(&tuning.Run.Lanes[place(tuning, study.Optimized)], "output.final")
			near(t, "the output at the end", float64(final), 1, 0.02)
			for _, p := range tuning.Proposals {
				sound := p.Robust && p.Phase > 2*math.Asin(0.25)*180/math.Pi && (p.Gain > 2 || p.Gain < 2.0/3)
				if !sound && (p.Robust || p.Name == study.Optimized || p.Name == study.SIMC) {
					t.Errorf("%s has %+v and %+v", p.Name, p.Gains, p.Margins)
				}
			}
		})
	}
}
