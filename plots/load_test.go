package plots

import (
	"strings"
	"testing"

	"github.com/loopsim/loopsim/sim/record"
)

// In the surge, 600/s meets 400/s of capacity at 1m. The autoscaler hears of it at
// 1m45s, and its Pods take 20s to start.

func TestAnOverloadIsShadedAndTheSetpointIsWhatIsNeeded(t *testing.T) {
	v := views(t, recording(t, "surge", "late"), Defaults())[0]
	r, shade := newReader(v), named(v, "overloaded")[0].Path
	near(t, "its start", r.seconds(shade[0].X), 60, 0.01)
	near(t, "its end", r.seconds(shade[1].X), 125, 0.2)
	equal(t, "setpoint", r.steps(named(v, "setpoint")[0]), "0.0:4 60.0:12")
	equal(t, "its name", words(named(v, "setpoint")), "needed")
	if outcome := words(named(v, "outcome")); !strings.Contains(outcome, "overloaded 1m5s") || !strings.Contains(outcome, "replica-hours") {
		t.Errorf("the outcome is %s", outcome)
	}
}

func TestUtilizationHasItsTargetAndItsMeasurement(t *testing.T) {
	v := views(t, recording(t, "surge"), with(func(o *Options) { o.Signals = []string{"utilization"} }))[0]
	values, setpoint := named(v, "value"), named(v, "setpoint")[0].Path
	near(t, "the target's height", setpoint[0].Y, (values[0].Box.Centre().Y+values[len(values)/2-1].Box.Centre().Y)/2, 0.01)
	if named(v, "belief late") == nil || named(v, "belief fixed") != nil {
		t.Error("only the autoscaler measures the CPU")
	}
}

func TestACountThatChasesTheTrafficHasNoSettlingTime(t *testing.T) {
	v := views(t, recording(t, "tides"), Defaults())[0]
	if text := words(v.Visible()); strings.Contains(text, "settl") || strings.Contains(text, "overshoot") || !strings.Contains(text, "rescales") {
		t.Errorf("the figure says %s", text)
	}
}

func TestAnAutoscalersSequenceGoesFromMeasurementToPods(t *testing.T) {
	v := views(t, recording(t, "surge", "late"), ofKind(Sequence))[0]
	equal(t, "parties", words(named(v, "party")), "replicaset|scheduler|user|API server|sensor|controller")
	want := "traffic steps to 600/s|the overload begins|measures CPU 50%, 30s old; the actual value is 100%|" +
		"measures 50% in 4 Pods, which is its target: stays at 4"
	const rescale = "measures CPU 100%, 30s old|measures 100% in 4 Pods, and wants 8|writes db: replicas 4 → 8|replicaset creates 4 Pods|"
	if got := words(named(v, "step")); !strings.HasPrefix(got, want) || !strings.Contains(got, rescale) || !strings.Contains(got, "the overload ends, after 1m5s") {
		t.Errorf("the steps are\n%s\nwant them to begin\n%s", got, want)
	}
}

func TestAnAutoscalersTimelineShowsWhatHeldItBack(t *testing.T) {
	v := views(t, recording(t, "surge", "late"), ofKind(Timeline))[0]
	r := newReader(v)
	near(t, "the end of its tolerance", r.seconds(named(v, "within tolerance")[0].Path[1].X), 105, 0.1)
	near(t, "its first rescale", r.seconds(named(v, "scales up")[0].Path[0].X), 105, 0.1)
	near(t, "the end of the overload", r.seconds(named(v, "overloaded")[0].Path[1].X), 125, 0.2)
}

func TestAnAutoscalersLoopIsACascade(t *testing.T) {
	v := views(t, recording(t, "surge", "late"), ofKind(Loop))[0]
	equal(t, "blocks", words(named(v, "block")), "autoscaler|controller|kubelet|plant|sensor")
	equal(t, "inner loop", words(named(v, "inner")), "the inner loop: its first new Pod served after 20.1s")
	if text := words(v.Visible()); !strings.Contains(text, "setpoint|CPU 50%") || named(v, "inner return") == nil {
		t.Errorf("the diagram says %s", text)
	}
	if text := words(views(t, recording(t, "surge"), ofKind(Loop))[0].Visible()); !strings.Contains(text, "setpoint|desired 4") || strings.Contains(text, "needed") {
		t.Errorf("the fixed lane, which is overloaded for longest, follows only its spec, but the diagram says %s", text)
	}
}

// Its first new Pod is deleted before it is ready, so the count of those that serve first rises much later.
func TestAnInnerLoopIsTimedByOnePod(t *testing.T) {
	v := views(t, recording(t, "hpa-flapping", "neither"), ofKind(Loop))[0]
	equal(t, "inner loop", words(named(v, "inner")), "the inner loop: its first new Pod served after 20.1s") // podStart, and the scheduler's 100ms
}

func TestALoopShowsItsOwnControllersSetpoint(t *testing.T) {
	text := words(views(t, recording(t, "controllers-fight", "fight"), ofKind(Loop))[0].Visible())
	if !strings.Contains(text, "setpoint|Git: replicas 4|") || strings.Contains(text, "→ 8") {
		t.Errorf("Git has 4 replicas throughout, and the diagram says %s", text)
	}
}

func TestTheFewFindingsThatAreKeptAreNotSingledOut(t *testing.T) {
	r := recording(t, "tides")
	if named(views(t, r, ofKind(Timeline))[0], "surplus") == nil {
		t.Fatal("no Pod is surplus")
	}
	for i := range r.Lanes[0].Findings {
		r.Lanes[0].Findings[i].Count, r.Lanes[0].Findings[i].Severity = 1000, record.Info
	}
	if v := views(t, r, ofKind(Timeline))[0]; named(v, "surplus") != nil || named(v, "more than needed") == nil {
		t.Error("all that are beyond the setpoint should be outlined alike")
	}
}
