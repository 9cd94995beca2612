package plots

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// These tests are of pictures that would be tidy, and lead a reader to a false belief.

func TestALineIsAtItsValueAndIsNeverEarly(t *testing.T) {
	for _, c := range []struct {
		name    string
		signals []string
	}{{"double-create", nil}, {"crowd", nil}, {"eight", []string{"replicas", "ready", "seen", "cacheLag"}}} {
		run := recording(t, c.name)
		v := views(t, run, with(func(o *Options) { o.Layout, o.Signals = Overlay, c.signals }))[0]
		r := newReader(v)
		for _, l := range allLanes(run) {
			lines := named(v, "truth "+l.Name)
			if len(lines) == 0 || lines[0].Path[0].Y > r.y0+1 { // in the first panel it shares the line of another lane
				continue
			}
			series, path := run.Series(l, "replicas"), lines[0].Path
			if off := (path[len(path)-1].Y-r.y0)/r.yPerUnit - series.At(l.End); math.Abs(off) > 0.001 {
				t.Errorf("%s: %s ends %.2f off its value", c.name, l.Name, off)
			}
			first := slices.IndexFunc(series, func(p record.Point) bool { return p.Value != series.At(0) && p.At > 0 })
			if drawn := r.seconds(path[1].X); first > 0 && drawn < series[first].At.Seconds()-1e-6 {
				t.Errorf("%s: %s steps at %.3fs, before it did at %s", c.name, l.Name, drawn, series[first].At)
			}
		}
	}
}

func TestALowAxisHasTwoTicks(t *testing.T) {
	for _, unit := range []record.Unit{"Pods", "seconds"} {
		for _, greatest := range []float64{0.3, 1, 4, 9, 45, 300} {
			if ticks := (scale{greatest: greatest, bottom: 50, unit: unit}).ticks(); len(ticks) < 2 {
				t.Errorf("0 to %v %s has the ticks %v", greatest, unit, ticks)
			}
		}
	}
}

func TestAReplacementCarriesOnItsPredecessorsRow(t *testing.T) {
	r := recording(t, "chores", "level")
	packed := rows(lifetimesOf(&r.Lanes[0], r.Lanes[0].EntityKind("Pod")), 10)
	equal(t, "rows", fmt.Sprint(len(packed)), "3")
	for _, row := range packed {
		for i := 1; i < len(row); i++ {
			if gap := row[i].from() - row[i-1].to(); gap < 0 || gap > record.Time(time.Second) {
				t.Errorf("%s follows %s after %s", row[i].name, row[i-1].name, gap)
			}
		}
	}
}

func TestOnlyALoopThatComparesHasAComparator(t *testing.T) {
	for lane, want := range map[string]bool{"edge": false, "level": true} {
		text := words(views(t, recording(t, "missed-event", lane), ofKind(Loop))[0].Visible())
		if strings.Contains(text, "Σ|+|−") != want || !strings.Contains(text, "error") || !strings.Contains(text, "measured output") {
			t.Errorf("%s: %s", lane, text)
		}
	}
}

func TestManyGapsHaveNoSettlingTime(t *testing.T) {
	v := views(t, recording(t, "chores"), Defaults())[0]
	equal(t, "outcomes", words(named(v, "outcome")), "ends on target") // of both lanes, which share a line
	equal(t, "settling", words(named(v, "settling")), "")
}

func TestASettlingTimeNamesALaneThatIsNotTheCaptions(t *testing.T) {
	r := recording(t, "double-create", "cached", "level")
	level := &r.Lanes[slices.IndexFunc(r.Lanes, func(l record.Lane) bool { return l.Name == "level" })]
	level.Findings = append(level.Findings, record.Finding{Code: "loss", Name: "loss", Severity: record.Failing, Harm: record.DataLoss, From: level.End, To: level.End})
	equal(t, "settling", words(named(views(t, r, Defaults())[0], "settling")), "cached: settling time 5.02s")
}

func TestAnEventOlderThanTheFirstRowEntersFromTheTop(t *testing.T) {
	v := views(t, recording(t, "double-create"), with(func(o *Options) { o.Kind, o.From = Sequence, record.Time(4*time.Second) }))[0]
	if from, firstRow := named(v, "watch")[0].Path[0].Y, named(v, "step")[0].Box.Top; from > firstRow {
		t.Errorf("it starts at %.0f, below the first row at %.0f", from, firstRow)
	}
}

func TestSequenceShowsWaits(t *testing.T) {
	for _, c := range []struct {
		lesson, lane string
		want         []string
	}{
		{"double-create", "read-your-writes", []string{"a reconcile waits 1.5s", "counts 3 Pods"}},
		{"coalescing", "coalesce", []string{"waits 2s for more events", "counts 2 Pods", "creates db-"}},
	} {
		v := views(t, recording(t, c.lesson, c.lane), ofKind(Sequence))[0]
		for _, want := range c.want {
			if steps := words(named(v, "step")); !strings.Contains(steps, want) {
				t.Errorf("%s: no %q in %s", c.lane, want, steps)
			}
		}
		equal(t, c.lane+"'s bars", fmt.Sprint(len(named(v, "wait"))), "1")
	}
}

func TestNoFrameRepeatsTheOneBefore(t *testing.T) {
	frames := views(t, recording(t, "open-loop"), with(func(o *Options) { o.Kind, o.Build = Sequence, ByTime }))
	for i := 1; i < len(frames); i++ {
		if reflect.DeepEqual(frames[i-1].Visible(), frames[i].Visible()) {
			t.Errorf("frame %d adds nothing", i+1)
		}
	}
}

func TestLanesInTurnKeepTheirControllerInPlace(t *testing.T) {
	for kind, name := range map[Kind]string{Sequence: "party", Loop: "block"} {
		places := map[scene.Point]bool{}
		for _, v := range views(t, recording(t, "open-loop"), with(func(o *Options) { o.Kind, o.Build = kind, ByLanes })) {
			marks := named(v, name)
			at := marks[slices.IndexFunc(marks, func(m scene.Mark) bool { return m.Text == "controller" })].Box.Centre()
			if kind == Loop {
				at = named(v, "controller")[0].Path[0]
			}
			places[scene.Pt(math.Round(at.X), math.Round(at.Y))] = true
		}
		if len(places) != 1 {
			t.Errorf("%s: the controller is at %v", kind, places)
		}
	}
}

func TestNoGuideStrikesThroughALabel(t *testing.T) {
	for name, kind := range map[string]Kind{"slow-sensor": Response, "chores": Timeline} {
		v := views(t, recording(t, name), ofKind(kind))[0]
		guides := named(v, "moment")
		for _, label := range v.Visible() {
			if label.Text != "" && slices.ContainsFunc(guides, func(m scene.Mark) bool { return m.Touches(label.Box) }) {
				t.Errorf("%s: %q is struck through", name, label.Text)
			}
		}
	}
}

func TestOnlyTheExposedPartOfABeliefIsLabelled(t *testing.T) {
	c := curve{path: []scene.Point{{X: 0, Y: 100}, {X: 300, Y: 100}, {X: 300, Y: 200}, {X: 600, Y: 200}}}
	parts := c.clearOf([]scene.Mark{{Path: []scene.Point{{X: 0, Y: 103}, {X: 600, Y: 103}}, Ink: scene.Ink{Width: 6}}})
	if len(parts) != 1 || !slices.Equal(parts[0].path, c.path[1:]) {
		t.Errorf("exposed: %v", parts)
	}
}

func TestEachShapeHasItsOwnSwatch(t *testing.T) {
	shapes := []appearance{
		{Phase: record.Waiting}, {Phase: record.Starting}, {Phase: record.Running}, {Phase: record.Stopping}, {Phase: record.Halted},
		{record.Halted, record.Warning}, {record.Halted, record.Critical},
	}
	for _, name := range Themes() {
		o := with(func(o *Options) { o.Theme = name })
		tr, seen := tracks{figure: &figure{ink: o.theme()}}, map[string]appearance{}
		for _, k := range shapes {
			ink := fmt.Sprint(tr.appearanceInk(k))
			if other, taken := seen[ink]; taken {
				t.Errorf("%s: %v looks like %v", name, k, other)
			}
			seen[ink] = k
		}
	}
}

func TestActionsWithNoRoomAreCountedOneByOne(t *testing.T) {
	notices := named(views(t, recording(t, "eventful"), ofKind(Timeline))[0], "notice")
	equal(t, "the last notice", notices[len(notices)-1].Text, "20s: 3 more events follow")
}
