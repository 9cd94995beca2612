package plots

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// reader reads a chart as a person does: by its printed ticks.
type reader struct{ x0, xPerSecond, y0, yPerUnit float64 }

func newReader(v scene.View) reader {
	var r reader
	times := slices.DeleteFunc(named(v, "time"), func(m scene.Mark) bool { return m.Text == "" })
	start, _ := time.ParseDuration(times[0].Text)
	next, _ := time.ParseDuration(times[1].Text)
	r.xPerSecond = (times[1].Box.Centre().X - times[0].Box.Centre().X) / (next - start).Seconds()
	r.x0 = times[0].Box.Centre().X - start.Seconds()*r.xPerSecond
	if values := named(v, "value"); values != nil {
		unit, _ := strconv.ParseFloat(values[1].Text, 64)
		first, _ := strconv.ParseFloat(values[0].Text, 64)
		r.yPerUnit = (values[1].Box.Centre().Y - values[0].Box.Centre().Y) / (unit - first)
		r.y0 = values[0].Box.Centre().Y - first*r.yPerUnit
	}
	return r
}

func (r reader) seconds(x float64) float64 { return (x - r.x0) / r.xPerSecond }

func (r reader) value(y float64) float64 { return (y - r.y0) / r.yPerUnit }

// steps returns a path's levels, as seconds:value.
func (r reader) steps(m scene.Mark) string {
	var steps []string
	for i := 1; i < len(m.Path); i++ {
		if from, to := m.Path[i-1], m.Path[i]; from.Y == to.Y && to.X-from.X > resolution {
			steps = append(steps, fmt.Sprintf("%.1f:%.0f", math.Abs(r.seconds(from.X)), (from.Y-r.y0)/r.yPerUnit))
		}
	}
	return strings.Join(steps, " ")
}

func equal(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestResponseShowsTruthBeliefAndSetpoint(t *testing.T) {
	v := views(t, recording(t, "double-create"), Defaults())[0]
	r := newReader(v)
	equal(t, "truth", r.steps(named(v, "truth cached")[0]), "0.0:1 2.5:3 3.5:5 4.5:7 5.0:8 6.0:6 7.0:4 7.5:3")
	equal(t, "belief", r.steps(named(v, "belief cached")[0]), "2.5:1 5.0:3 6.0:5 7.0:7 7.5:8 8.5:6 9.5:4")
	equal(t, "setpoint", r.steps(named(v, "setpoint")[0]), "0.0:1 2.5:3")
	equal(t, "overshoot", words(named(v, "overshoot")), "peak 8, with 3 desired")
	equal(t, "settling", words(named(v, "settling")), "settling time 5.02s")
	equal(t, "values", words(named(v, "value")), "0|1|2|3|4|5|6|7|8")
}

func TestACountOfPodsIsNoBeliefAboutReady(t *testing.T) {
	v := views(t, recording(t, "rolling-update", "reckless"), Defaults())[0]
	if len(named(v, "truth reckless")) == 0 {
		t.Fatal("the lane is not drawn")
	}
	if marks := slices.Concat(named(v, "belief reckless"), named(v, "belief")); len(marks) > 0 {
		t.Errorf("%d marks of a belief, with the words %q", len(marks), words(marks))
	}
}

func TestAnotherSignalHasItsUnit(t *testing.T) {
	v := views(t, recording(t, "expectations-expire"), with(func(o *Options) { o.Signals = []string{"cacheLag"} }))[0]
	equal(t, "axis", words(named(v, "axis")), "cache lag")
	equal(t, "values", words(named(v, "value")), "0s|1m|2m|3m|4m|5m|6m|7m")
	equal(t, "times", words(named(v, "time")), "0s|2m|4m|6m|8m|10m|12m")
}

func TestSequenceShowsLossStalenessAndDelay(t *testing.T) {
	lost := views(t, recording(t, "missed-event"), ofKind(Sequence))[0]
	equal(t, "parties", words(named(lost, "party")), "user|API server|cache|controller")
	if len(named(lost, "lost")) != 2 || len(named(lost, "deliver")) != 0 {
		t.Error("the lost event should end in a cross, and not arrive")
	}

	stale := views(t, recording(t, "double-create"), ofKind(Sequence))[0]
	steps := strings.Split(words(named(stale, "step")), "|")
	equal(t, "steps", strings.Join(steps[2:6], "|"),
		"counts 1 Pod in its cache|creates 2 Pods|requeue: counts 1 Pod in a STALE cache; the API server has 3|creates 2 Pods")
	if flags, reads := len(named(stale, "stale")), strings.Count(strings.Join(steps, ""), "STALE"); flags != reads || flags < 3 {
		t.Errorf("%d stale reads, and %d flags", reads, flags)
	}
	watches := named(stale, "watch") // a line and a head each: first the edit, 2.5 ms; then a Pod, 2.5 s
	drop := func(m scene.Mark) float64 { return m.Path[1].Y - m.Path[0].Y }
	if drop(watches[0]) <= 0 || drop(watches[2]) < 3*drop(watches[0]) {
		t.Errorf("the prompt event falls %.0f, and the late one %.0f", drop(watches[0]), drop(watches[2]))
	}

	healed := views(t, recording(t, "self-healing", "deleted-pod"), ofKind(Sequence))[0]
	equal(t, "parties", words(named(healed, "party")), "scheduler|kubelet|user|API server|cache|controller")
}

func TestTimelineShowsSurplusAndWaits(t *testing.T) {
	v := views(t, recording(t, "double-create"), ofKind(Timeline))[0]
	r := newReader(v)
	var surplus []string
	for _, m := range named(v, "surplus") {
		if m.Text == "" {
			surplus = append(surplus, fmt.Sprintf("%.1f-%.1f", r.seconds(m.Path[0].X), r.seconds(m.Path[1].X)))
		}
	}
	equal(t, "surplus", strings.Join(surplus, " "), "3.5-6.0 3.5-6.0 4.5-7.0 4.5-7.0 5.0-7.5")
	equal(t, "rows", fmt.Sprint(len(named(v, "row")), len(named(v, "Ready"))), "10 3") // 8 Pods, passes and waits

	// 5 ms, doubled 13 to 16 times.
	equal(t, "waits", words(named(views(t, recording(t, "backoff"), ofKind(Timeline))[0], "wait")), "41s|1m22s|2m44s|5m28s")
}

func TestOnlyAClosedLoopHasAReturnPath(t *testing.T) {
	open := views(t, recording(t, "open-loop", "open-loop"), ofKind(Loop))[0]
	equal(t, "open", words(named(open, "block"))+"|"+words(named(open, "wire")), "controller|actuator|plant|output|setpoint|disturbance")
	closed := views(t, recording(t, "slow-sensor", "delay-10s"), ofKind(Loop))[0]
	equal(t, "closed", words(named(closed, "block"))+"|"+words(named(closed, "wire")),
		"controller|actuator|plant|sensor|output|setpoint|disturbance|error|measured output")
	if len(named(open, "return")) > 0 || len(named(closed, "return")) == 0 || !strings.Contains(words(closed.Visible()), "every 5s, 10s late") {
		t.Error("only the closed loop should have a return path, with its sensor's delay")
	}
}

func TestCompareShowsWhatDiffersToScale(t *testing.T) {
	v := views(t, recording(t, "duplicate-event"), ofKind(Compare))[0]
	equal(t, "metrics", words(named(v, "metric")), "final value|peak|overshoot|settling time|Pods created|double creates|reconciles|API reads")
	length := func(name string) float64 { return named(v, name)[0].Path[1].X - named(v, name)[0].Path[0].X }
	equal(t, "5 against 3", fmt.Sprintf("%.3f", length("replicas.peak edge")/length("replicas.peak level")), "1.667")
	equal(t, "never", words(named(v, "replicas.settlingTime edge")), "never")
}

// noisy returns a run whose output has so many samples, all from 10 to 20 but
// for one spike to 50 and one dip to 2.
func noisy(t testing.TB, samples int) *record.Recording {
	r := recording(t, "duplicate-event", "level")
	series := make(record.Series, samples)
	for i := range series {
		series[i] = record.Point{At: r.Duration / record.Time(samples) * record.Time(i), Value: float64(10 + i*7919%11)}
	}
	series[samples/3].Value, series[samples/2].Value = 50, 2
	r.Lanes[0].Series[r.SignalIndex("replicas")] = series
	return r
}

func TestAMillionSamplesAreThinnedWithTheirPeaks(t *testing.T) {
	v := views(t, noisy(t, 1_000_000), Defaults())[0]
	r := newReader(v)
	points, top, bottom := 0, math.Inf(1), 0.0
	marks := named(v, "truth level")
	for _, m := range marks {
		for _, p := range m.Path {
			points, top, bottom = points+1, min(top, p.Y), max(bottom, p.Y)
		}
	}
	half := marks[0].Width / 2
	equal(t, "extremes", fmt.Sprintf("%.0f %.0f", (top+half-r.y0)/r.yPerUnit, (bottom-half-r.y0)/r.yPerUnit), "50 2")
	if points > 3000 {
		t.Errorf("%d points are drawn", points)
	}
}
