package plots

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/lessontest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// sweepOf sweeps a lesson, or one of the awkward scenarios, with flags as the command takes them.
func sweepOf(t *testing.T, name string, flags ...string) *record.Sweep {
	t.Helper()
	_, data, ok := scenarios.Lesson(name)
	if !ok {
		data = []byte(strings.ReplaceAll(awkward[name], "\t", " "))
	}
	var o spec.GridOptions
	for _, flag := range flags {
		switch key, value, _ := strings.Cut(flag, " "); key {
		case "seeds":
			o.Seeds = value
		case "set":
			o.Set = append(o.Set, value)
		case "only":
			o.Only = append(o.Only, value)
		case "metric":
			o.Metrics = append(o.Metrics, value)
		default:
			o.Vary = append(o.Vary, flag)
		}
	}
	grid, err := spec.ParseGrid(name+".yaml", data, o)
	if err != nil {
		t.Fatal(err)
	}
	sweeper := lab.NewSweeper(grid)
	if _, err := sweeper.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	s, err := sweeper.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return s
}

const jitter = "set api.latency={median: 50ms, p99: 1s}"

func lagAgainstRequeue(t *testing.T) *record.Sweep {
	return sweepOf(t, "double-create", "api.watchDelay.Pod=0s..3s:250ms", "controllers.cached.requeueAfter=250ms..2s:250ms,off", "metric doubleCreates")
}

func settlingAgainstLag(t *testing.T) *record.Sweep {
	return sweepOf(t, "double-create", "only cached,level", "set api.latency.median=50ms", "set api.latency.p99=1s", "api.watchDelay.Pod=0s..4s:250ms", "seeds 100", "metric replicas.settlingTime")
}

func drawSweep(t *testing.T, s *record.Sweep, o Options) []byte {
	t.Helper()
	file, _, err := DrawSweep(s, o)
	var b bytes.Buffer
	if err == nil {
		err = file(&b)
	}
	if err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

// markAt returns the text of the mark that is nearest to a place, by some measure.
func markAt(marks []scene.Mark, distance func(scene.Point) float64) string {
	return slices.MinFunc(marks, func(a, b scene.Mark) int { return int(distance(a.Box.Centre()) - distance(b.Box.Centre())) }).Text
}

func TestAHeatMapHasEachNumberAtItsSettings(t *testing.T) {
	s := sweepOf(t, "double-create", "api.watchDelay.Pod=0s,1.5s,2.5s", "controllers.cached.requeueAfter=1s,off", "metric doubleCreates")
	v := layOutSweep(s, Defaults()).Whole()
	var got []string
	levels := named(v, "level")
	for _, number := range named(v, "number") {
		at := number.Box.Centre()
		across, up := markAt(levels[:3], func(p scene.Point) float64 { return math.Abs(p.X - at.X) }), markAt(levels[3:], func(p scene.Point) float64 { return math.Abs(p.Y - at.Y) })
		got = append(got, across+" "+up+" "+number.Text)
	}
	equal(t, "cells", strings.Join(got, "|"), "0s 1s 0|0s off 0|1.5s 1s 3|1.5s off 1|2.5s 1s 5|2.5s off 1")
	equal(t, "maps", words(named(v, "map")), "cached")
	equal(t, "the rest", words(named(v, "flat")), "It is 0 everywhere for level, expectations, names and read-your-writes.")
	if cells := named(v, "cell"); cells[0].Fill != cells[1].Fill || cells[3].Fill != cells[5].Fill || cells[0].Fill.R <= cells[3].Fill.R || cells[3].Fill.R <= cells[4].Fill.R {
		t.Error("the shades do not follow the numbers")
	}
}

func TestACurveIsToScaleAndInItsBand(t *testing.T) {
	s := sweepOf(t, "double-create", "only cached", jitter, "api.watchDelay.Pod=4s,1s,2s", "seeds 20", "metric replicas.settlingTime")
	v := layOutSweep(s, Defaults()).Whole()
	line, band, ticks := named(v, "median cached")[0].Path, named(v, "band cached")[0].Path, named(v, "value")
	equal(t, "ticks", words(ticks[:2]), "0s|1s")
	seconds := func(y float64) float64 {
		return (y - ticks[0].Box.Centre().Y) / (ticks[1].Box.Centre().Y - ticks[0].Box.Centre().Y)
	}
	for n, point := range []int{1, 2, 0} {
		want := s.Rows[point][0].Spreads[0]
		for y, value := range map[float64]record.Value{line[n].Y: want.P50, band[n].Y: want.P95, band[len(band)-1-n].Y: want.P5} {
			if math.Abs(seconds(y)-float64(value)) > 1e-6 {
				t.Errorf("%v is drawn at %v", value, seconds(y))
			}
		}
	}
	if ratio := (line[2].X - line[1].X) / (line[1].X - line[0].X); math.Abs(ratio-2) > 1e-9 {
		t.Errorf("2s to 4s is %v times as wide as 1s to 2s", ratio)
	}
}

func TestNoLineLeadsToNeverOrToAWord(t *testing.T) {
	s := sweepOf(t, "missed-event", "only level", "controllers.level.resync=1m,2m,4m,off", "metric replicas.settlingTime")
	v := layOutSweep(s, Defaults()).Whole()
	lines, ticks := named(v, "median level"), named(v, "value")
	equal(t, "the top tick", ticks[len(ticks)-1].Text, "never")
	if len(lines) != 1 || len(lines[0].Path) != 2 || len(named(v, "marker level")) != 4 {
		t.Errorf("lines %v, and %d markers", lines, len(named(v, "marker level")))
	}
}

func TestNoLabelOfASweepCoversAnything(t *testing.T) {
	lessontest.Slow(t)
	const spin, four = "controllers.cached.requeueAfter=1ms,10ms,1s,off", "metric replicas.peak,replicas.settlingTime,creates,cacheLag.mean"
	holed := sweepOf(t, "double-create", "api.watchDelay.Pod=0s..3s:1s", "controllers.cached.requeueAfter=100ms,200ms,1s,off")
	holed.Interrupted, holed.Rows[3], holed.Rows[15] = true, nil, nil
	for name, s := range map[string]*record.Sweep{
		"map":           lagAgainstRequeue(t),
		"map, holed":    holed,
		"map, fine":     sweepOf(t, "double-create", "only cached", "api.watchDelay.Pod=0s..3s:200ms", "controllers.cached.requeueAfter=500ms..3s:100ms,off"),
		"map, stopped":  sweepOf(t, "stopped", "api.latency=1ms,1s", spin),
		"map, flat":     sweepOf(t, "calm", "api.latency=1ms", "plant.podStart=1s"),
		"map, tails":    sweepOf(t, "double-create", jitter, "api.watchDelay.Pod=0s..3s:1s", "timeline.scale-up.at=1s,14.5s", "seeds 9", "metric replicas.settlingTime"),
		"map, many":     sweepOf(t, "eight", "set duration=30s", "api.latency=1ms,{min: 1s, max: 2s},10s", "plant.podStart=1s,1m", "metric replicas.mean,reconciles"),
		"map, unstable": sweepOf(t, "dead-time", "only late", "controllers.late.kp=1..9:2", "controllers.late.ki=0..0.4:0.1", "metric output.overshoot"),
		"curve, four":   sweepOf(t, "eight", "set duration=30s", "api.latency=1ms,10ms,100ms,1s,{min: 1s, max: 2s}", "seeds 3", four),
		"curve, one":    sweepOf(t, "calm", "api.latency=1ms"),
		"curve, words":  sweepOf(t, "double-create", "controllers.cached.guard=none,expectations,names,read-your-writes", jitter, "seeds 9"),
		"curve, stops":  sweepOf(t, "stopped", spin, "metric reconciles"),
		"curve, wild":   sweepOf(t, "dead-time", "only prompt,late", "controllers.late.kp=0.5..15:0.5", "metric output.overshoot,output.trough,output.settlingTime"),
		"curve, lanes":  sweepOf(t, "missed-event", "controllers=edge,level,cached", "metric replicas.settlingTime"),
	} {
		for _, size := range [][2]int{{1920, 1080}, {900, 1600}} {
			o := with(func(o *Options) { o.Width, o.Height = size[0], size[1] })
			v := layOutSweep(s, o).Whole()
			if found := collisions(v); found != nil {
				t.Errorf("%s at %v: %q", name, size, found)
			}
			for _, m := range v.Marks {
				if slices.ContainsFunc(m.Path, func(p scene.Point) bool { return !(p.X >= 0 && p.X <= v.Width && p.Y >= 0 && p.Y <= v.Height) }) {
					t.Errorf("%s at %v: %s is off the page, or not a number", name, size, m.Name)
				}
			}
		}
	}
}

func TestASweepGivesTheSameBytes(t *testing.T) {
	lessontest.Slow(t)
	for _, format := range SweepFormats {
		if !bytes.Equal(drawSweep(t, lagAgainstRequeue(t), small(format)), drawSweep(t, lagAgainstRequeue(t), small(format))) {
			t.Errorf("two %ss differ", format)
		}
	}
}

func TestSweepGallery(t *testing.T) {
	for file, s := range map[string]*record.Sweep{"sweep-map": lagAgainstRequeue(t), "sweep-curve": settlingAgainstLag(t)} {
		hang(t, file, drawSweep(t, s, with(func(o *Options) { o.Width, o.Height = 1280, 720 })))
	}
}
