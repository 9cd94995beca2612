package plots

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

func TestALinearPlantIsRefusedTheKindsThatNeedACluster(t *testing.T) {
	for _, kind := range []Kind{Sequence, Timeline} {
		_, err := Draw([]*record.Recording{recording(t, "windup", "none")}, ofKind(kind))
		if err == nil || !strings.Contains(err.Error(), "transfer function") || !strings.Contains(err.Error(), "--signal output,control") {
			t.Errorf("%s: the error is %v, want the reason and a cure", kind, err)
		}
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v to within %v", what, got, want, tolerance)
	}
}

func TestAnOutputIsDrawnAsTheCurveThatItIs(t *testing.T) {
	v := views(t, recording(t, "windup", "none"), Defaults())[0]
	r, path, rising := newReader(v), named(v, "truth none")[0].Path, 0
	for i, p := range path {
		// Flat out from 10s, it is 1.2(1 − e^(−t/30s)).
		if at := r.seconds(p.X); at > 10.1 && at < 100 {
			near(t, "the output", r.value(p.Y), 1.2*(1-math.Exp(-(at-10)/30)), 0.002)
			rising++
			if p.X == path[i-1].X || p.Y == path[i-1].Y {
				t.Fatalf("it has a stair at %.1fs", at)
			}
		}
	}
	if rising < 50 {
		t.Errorf("the rise has %d corners", rising)
	}
	equal(t, "axes", words(named(v, "axis")), "output|control")
	equal(t, "limit", words(named(v, "limit")), "limit 1.2")
	equal(t, "outcomes", words(named(v, "outcome")), "settles in 3m3s|overshoot 19.3%|at a limit for 2m34s")
}

func TestTheControlIsShownWhereItTeaches(t *testing.T) {
	for name, want := range map[string]string{"windup": "output control", "sampling-interval": "output control", "thermostat": "output", "dead-time": "output"} {
		equal(t, name, strings.Join(defaultSignals(recording(t, name)), " "), want)
	}
}

func TestEachActionIsMeasuredByItself(t *testing.T) {
	run := recording(t, "thermostat", "p", "pi")
	v := views(t, run, Defaults())[0]
	// Over the whole run, pi's settling time takes in the window at 4m.
	equal(t, "outcomes", words(named(v, "outcome")), "settles in 1m17s|recovers in 1m24s|overshoot 12.9%|offset 0.3")
	equal(t, "settling", words(named(v, "settling")), "pi: settling time 1m17s")
	equal(t, "overshoot", words(named(v, "overshoot")), "overshoot 12.9%")
	var tips []float64
	for _, m := range named(v, "offset") {
		if m.Closed {
			tips = append(tips, newReader(v).value(m.Path[0].Y))
		}
	}
	near(t, "the offset's upper end", tips[0], 1, 0.001)
	near(t, "its lower end", tips[1], (4-2*0.25)/(1+4), 0.001)

	v = views(t, recording(t, "sampling-interval", "every-20s"), Defaults())[0]
	equal(t, "a disturbance", words(slices.Concat(named(v, "overshoot"), named(v, "settling"))), "pushed to 0.632|recovery 2m17s") // 1 − 1/e
}

func TestALateSensorIsDrawnLate(t *testing.T) {
	v := views(t, recording(t, "dead-time", "late"), Defaults())[0]
	peak := func(name string) float64 {
		return newReader(v).seconds(slices.MinFunc(named(v, name)[0].Path, func(a, b scene.Point) int { return int(math.Copysign(1, a.Y-b.Y)) }).X)
	}
	near(t, "the measured peak's lateness", peak("belief late")-peak("truth late"), 10, 1)
	if prompt := views(t, recording(t, "windup", "none"), Defaults())[0]; named(prompt, "belief none") != nil {
		t.Error("a measurement that is on time is drawn over the truth")
	}
}

func TestAnUnstableLaneFlattensNothing(t *testing.T) {
	run := recording(t, "runaway")
	v := views(t, run, Defaults())[0]
	equal(t, "values", words(named(v, "value")), "0|0.5|1|1.5|2|2.5")
	equal(t, "label", words(named(v, "escape")), "unstable: off the scale")
	r, weak := newReader(v), named(v, "truth weak")
	last := weak[0].Path[len(weak[0].Path)-1]
	// y' = y + 0.5(1 − y), so y = e^(t/2) − 1 until it leaves, and nothing is drawn after.
	near(t, "where it leaves", r.value(last.Y), math.Exp((r.seconds(last.X)-5)/2)-1, 0.1)
	if len(weak) != 1 || r.seconds(last.X) > 10 {
		t.Errorf("it is drawn in %d parts, to %.0fs", len(weak), r.seconds(last.X))
	}

	soleCopy := views(t, recording(t, "runaway", "weak"), with(func(o *Options) { o.Signals = []string{"output", "control"} }))[0]
	equal(t, "values alone", words(named(soleCopy, "value")), "0|1|2|3|4|5|6|-2|-1|0")

	v = views(t, run, ofKind(Compare))[0]
	equal(t, "compare", words(slices.Concat(named(v, "output.iae weak"), named(v, "output.overshoot weak"))), "unstable|unstable")
	if bar := named(v, "output.iae strong")[0].Path; bar[1].X-bar[0].X < 100 {
		t.Errorf("the stable lane's bar is %.0f long", bar[1].X-bar[0].X)
	}
}

func TestANegativeTargetHasItsOwnScale(t *testing.T) {
	v := views(t, recording(t, "negative"), Defaults())[0]
	equal(t, "values", words(named(v, "value")), "-0.04|-0.03|-0.02|-0.01|0")
	path := named(v, "setpoint")[0].Path
	near(t, "the setpoint", newReader(v).value(path[len(path)-1].Y), -0.04, 1e-6)

	run := recording(t, "gain")
	final := run.MetricIndex("output.final")
	run.Lanes[0].Values[final], run.Lanes[1].Values[final] = -1, 3
	v = views(t, run, ofKind(Compare))[0]
	below, above := named(v, "output.final pid")[0].Path, named(v, "output.final open-loop")[0].Path
	near(t, "the gap between bars that share a zero", above[0].X-below[1].X, 0, 1e-9)
	near(t, "their ratio", (above[1].X-above[0].X)/(below[1].X-below[0].X), 3, 1e-9)
}

func TestALinearLoopHasItsTransferFunction(t *testing.T) {
	v := views(t, recording(t, "thermostat", "pi"), ofKind(Loop))[0]
	equal(t, "fraction", words(named(v, "transfer")), "2|300s² + 40s + 1")
	if tip, plant := named(v, "disturbance")[1].Path[0], named(v, "plant")[0].Path[0]; tip.X >= plant.X {
		t.Error("the disturbance does not join the plant's input")
	}
}

func TestALimitIsNotGuessedFromAThinnedControl(t *testing.T) {
	run := recording(t, "hiss")
	l, control := &run.Lanes[0], run.SignalIndex("control")
	l.Series[control] = l.Series[control].Thin(record.FromSeconds(0.5))
	equal(t, "limits", words(named(views(t, run, Defaults())[0], "limit")), "limit 2|limit -2")
}
