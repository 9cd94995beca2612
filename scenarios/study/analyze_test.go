package study_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/study"
	"github.com/loopsim/loopsim/sim/record"
)

// The cases are those of python-control's margin_test.py, at commit e60e5ebc.
func TestPublishedMargins(t *testing.T) {
	for _, c := range []struct {
		name, plant, period                        string
		gain, phase, phaseCrossover, gainCrossover float64
		tolerance                                  float64
	}{
		{"M1", "num: [1], den: [1, 1]", "1ms", infinite, infinite, infinite, infinite, 0.02},
		{"M2", "num: [1], den: [1, 2, 3, 4]", "1ms", 2, infinite, 1.7321, infinite, 0.02},
		{"M3", "num: [-0.01, 0.1], den: [1, 3, 2]", "1ms", 300, infinite, 5.6569, infinite, 0.02},
		{"M4", "num: [2], den: [1, 3, 3, 1]", "1ms", 4, 67.5981, 1.73205, 0.76642, 0.02},
		{"M5", "num: [1, 0.1], den: [1, 1, 0]", "1ms", infinite, 144.9032, infinite, 0.3162, 0.02},
		{"M6", "num: [1, 0.1], den: [1, 1, 0, 0]", "1ms", infinite, 44.4593, infinite, 0.7907, 0.02},
		{"M7", "num: [1, 0.2, 0.01], den: [1, 1, 0, 0, 0]", "1ms", 0.0625, 37.1746, 0.11180, 0.7951, 0.02},
		{"M8", "num: [2], den: [1, 3, 3, 1]", "100ms", 3.4927, 65.4212, 1.6283, 0.76625, 1e-4}, // this one is published as sampled
	} {
		t.Run(c.name, func(t *testing.T) {
			f := analyze(t, loop(c.plant, "kp: 1, period: "+c.period))
			if !f.Stable {
				t.Errorf("it is %s", f.Verdict)
			}
			if !math.IsInf(c.gain, 1) || f.Gain < 1000 { // sampling bounds any gain in the end
				near(t, "gain margin", f.Gain, c.gain, c.tolerance)
				near(t, "phase crossover", f.PhaseCrossover, c.phaseCrossover, c.tolerance)
			}
			near(t, "phase margin", f.Phase, c.phase, c.tolerance)
			near(t, "gain crossover", f.GainCrossover, c.gainCrossover, c.tolerance)
		})
	}
}

// With L = k·exp(−θs)/(τs + 1), the gain is 1 at ω = √(k² − 1)/τ, and the phase is
// −180° where θω + atan(τω) = π. Holding a sample adds half its period to θ, and a
// window half its width.
func TestALagWithDeadTimeMatchesItsClosedForm(t *testing.T) {
	const k, tau = 4.0, 30.0
	for _, c := range []struct {
		name  string
		set   []string
		theta float64
	}{
		{"in the plant", []string{"plant.linear.delay=5s"}, 5.005},
		{"in the sensor", []string{"sensors.output.delay=5s"}, 5.005},
		{"at random", []string{"sensors.output={period: 10ms, delay: {min: 4s, max: 6s}}"}, 5.005},
		{"and a window", []string{"plant.linear.delay=4.5s", "sensors.output.window=1s"}, 5.005},
		{"and a slow sensor", []string{"plant.linear.delay=5s", "sensors.output.period=1s"}, 5.5},
		{"and a sensor out of step", []string{"plant.linear.delay=5s", "sensors.output.period=700ms", "controllers.pid.period=300ms"}, 5.45}, // each sample waits 0, 200 or 100 ms for a pass,
		{"too much", []string{"plant.linear.delay=20s"}, 20.005},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := analyze(t, loop("num: [2], den: [30, 1]", "kp: 2, period: 10ms"), c.set...)
			wc, w180 := math.Sqrt(k*k-1)/tau, 0.1
			for range 100 {
				w180 = (math.Pi - math.Atan(tau*w180)) / c.theta
			}
			phase := math.Pi - math.Atan(tau*wc) - c.theta*wc
			near(t, "gain crossover", f.GainCrossover, wc, 0.01)
			near(t, "phase crossover", f.PhaseCrossover, w180, 0.01)
			near(t, "gain margin", f.Gain, math.Hypot(1, tau*w180)/k, 0.01)
			near(t, "phase margin", f.Phase, phase*180/math.Pi, 0.01)
			near(t, "delay margin", f.Delay, phase/wc, 0.01)
			if f.Stable != (phase > 0) {
				t.Errorf("it is %s", f.Verdict)
			}
		})
	}
}

func TestMarginsPredictTheSimulator(t *testing.T) {
	lessontest.Slow(t)
	for _, c := range []struct {
		name, plant, period string
		kp, ki, kd          float64
		duration            string
	}{
		{"three lags", "num: [2], den: [1, 3, 3, 1]", "100ms", 1, 0, 0, "5m"},
		{"dead time", "num: [2], den: [30, 1], delay: 5s", "1s", 1, 0.05, 0, "30m"},
		{"pid", "num: [2], den: [300, 40, 1], delay: 2s", "1s", 2, 0.05, 12, "30m"},
		{"sampling alone", "num: [1], den: [10, 1]", "5s", 1, 0, 0, "5m"},
		{"wrong way first", "num: [-1, 1], den: [1, 1, 1]", "50ms", 0.3, 0.1, 0, "10m"},
		{"resonance", "num: [1], den: [1, 0.02, 1], delay: 1s", "50ms", 0.01, 0, 0, "3h"},
		{"pure gain", "num: [3], den: [1], delay: 2.5s", "1s", 0, 0.05, 0, "20m"},
		{"triple integrator, below 1", "num: [1, 0.2, 0.01], den: [1, 1, 0, 0, 0]", "100ms", 1, 0, 0, "3h"},
		{"unstable plant, below 1", "num: [1], den: [1, -1]", "10ms", 2, 0, 0, "2m"},
		{"unstable at many frequencies", "num: [1], den: [1, 1], delay: 60s", "1s", 0.6, 0.01, 9, "30h"},
		{"unstable already", "num: [2], den: [30, 1], delay: 20s", "1s", 2, 0, 0, "2h"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			at := func(x float64) string {
				return loop(c.plant, fmt.Sprintf("kp: %g, ki: %g, kd: %g, period: %s", x*c.kp, x*c.ki, x*c.kd, c.period))
			}
			f := analyze(t, at(1))
			safe, unsafe := 0.9*f.Gain, 1.1*f.Gain
			if f.Stable && f.Gain < 1 {
				safe, unsafe = unsafe, safe
			}
			for _, x := range []float64{safe, unsafe} {
				r := lab.Run(parse(t, at(x), "duration="+c.duration), record.SignalsOnly)
				swing := func(from, to record.Time) float64 {
					least, greatest := r.Series(&r.Lanes[0], "output").Range(r.Duration*from/8, r.Duration*to/8)
					return greatest - least
				}
				early, late := swing(0, 1), swing(7, 8)
				if grows := late > 5*early || r.Lanes[0].Motion.Unstable(); x == unsafe && !grows || x == safe && late > early/5 {
					t.Errorf("at %.2f of the critical gain it swings by %.3g, and later by %.3g", x/f.Gain, early, late)
				}
				if stable := analyze(t, at(x)).Stable; stable != (x == safe) {
					t.Errorf("at %.2f of the critical gain, stable is %v", x/f.Gain, stable)
				}
			}
		})
	}
}

const pods = `
duration: 3h
cluster: {replicas: 40}
plant: {podStart: 20s}
traffic: {rate: 2000/s, capacity: 100/s, limit: 1000%}
sensors: {cpu: {delay: 1m}}
controllers: [{type: pid, target: 50%, period: 15s, ki: 0.01}]
timeline: [{at: 5m, changeTraffic: 2500/s}]
measureFrom: 150m`

func TestMarginsPredictTheReplicaLoop(t *testing.T) {
	lessontest.Slow(t)
	f := analyze(t, pods)
	if !f.Stable || f.Rough {
		t.Fatalf("it is %s", f.Verdict)
	}
	swing := func(set string) float64 {
		return metric(t, "replicas.peak", pods, set) - metric(t, "replicas.trough", pods, set)
	}
	gain := func(x float64) string { return fmt.Sprintf("controllers.pid.ki=%g", 0.01*x*f.Gain) }
	delay := func(x float64) string { return fmt.Sprintf("sensors.cpu.delay=%.0fs", x*(60+f.Delay)) }
	for name, change := range map[string]func(float64) string{"gain": gain, "delay": delay} {
		if below, above := swing(change(0.85)), swing(change(1.15)); below > 5 || above < 20 {
			t.Errorf("around the critical %s, the count swings by %v and by %v", name, below, above)
		}
	}
	if slow := analyze(t, pods, "plant.podStart=5m"); !slow.Rough || !strings.Contains(slow.Verdict, "not linear") {
		t.Errorf("with slow starts it is %s", slow.Verdict)
	}
	if stuck := analyze(t, pods, "plant.scheduleTime=never"); stuck.Spectrum != nil || !strings.Contains(stuck.Verdict, "never appeared") {
		t.Errorf("with no Pod coming it is %s", stuck.Verdict)
	}
}

// A relay of ±1 about an integrator with a dead time θ makes a triangle of height ±θ and period 4θ.
func TestARelaysLimitCycle(t *testing.T) {
	f := analyze(t, `{duration: 1m, plant: {linear: {num: [1], den: [1, 0], delay: 2s}}, timeline: [{at: 0s, set: {target: 5}}],
  controllers: [{type: on-off, period: 10ms, limits: {min: -1, max: 1}}]}`)
	if f.Spectrum != nil || f.Stable || f.Cycle == nil || !strings.Contains(f.Verdict, "too non-linear") {
		t.Fatalf("it is %s", f.Verdict)
	}
	near(t, "low", f.Cycle.Low, 3, 0.01)
	near(t, "high", f.Cycle.High, 7, 0.01)
	near(t, "period", f.Cycle.Period, 8, 0.01)
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct{ plant, options, want string }{
		{"num: [1], den: [1, 0]", "kp: 0.1, period: 10ms", "stable; 15.7s more delay would make it oscillate"}, // π/2 ÷ 0.1
		{"num: [1], den: [1, 0], delay: 20s", "kp: 0.1, period: 10ms", "unstable; it would settle with under 0.785 times the gain, or 4.3s less delay"},
		{"num: [1], den: [1, -1]", "kp: 0.5", "between 2 and 4.33 times the gain"},
		{"num: [1], den: [1, 1]", "ki: -1", "check the signs"},
		{"num: [1], den: [1, 1]", "kp: 0", "stable, at any gain and any delay"},
		{"num: [1], den: [1, 0, 1]", "kp: 0.1", "unstable at any higher or lower gain"},
		{"num: [1], den: [1, 0, 0]", "kp: 0.000001, period: 10ms", "unstable at any higher or lower gain"},
		{"num: [1], den: [1, 0]", "ki: 1", "on the edge"}, // the roots of z² − z + 1 are on the unit circle
		{"num: [1], den: [1, 1], delay: 2s, limits: {min: 0, max: 2}", "kp: 5, period: 100ms", "Held by its limits, it cycles"},
		{"num: [1], den: [1, 1], delay: 1h", "kp: 1, period: 1ms", "too many to measure"},
		{"num: [1e25], den: [1, -900], delay: 1m", "kp: 1e9", "diverges"},
	} {
		if got := analyze(t, loop(c.plant, c.options)).Verdict; !strings.Contains(got, c.want) {
			t.Errorf("%s under %s is %q, want %q", c.plant, c.options, got, c.want)
		}
	}
}

// An autoscaler goes down to the highest recommendation in its window, so it
// answers a fall twice only once its metric is later than the window is long.
func TestAnAutoscalerOvercorrectsPastItsWindow(t *testing.T) {
	for _, window := range []float64{120, 300, 900} {
		f := analyze(t, fmt.Sprintf("{duration: 5m, traffic: {rate: 50/s}, controllers: [{type: hpa, window: %vs}]}", window))
		near(t, "delay margin", f.Delay, window, 0.1)
	}
}

// BenchmarkAnalyze reports how many runs of each lesson its analysis costs.
func BenchmarkAnalyze(b *testing.B) {
	for _, name := range scenarios.Names() {
		b.Run(name, func(b *testing.B) {
			s, err := scenarios.Parse(name)
			if err != nil {
				b.Fatal(err)
			}
			var runs float64
			for b.Loop() {
				before := b.Elapsed()
				lab.Run(s, record.Off)
				runs += (b.Elapsed() - before).Seconds()
				study.Analyze(s)
			}
			b.ReportMetric((b.Elapsed().Seconds()-runs)/runs, "runs")
		})
	}
}
