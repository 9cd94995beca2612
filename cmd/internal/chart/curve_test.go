package chart_test

import (
	"math"
	"strings"
	"testing"

	"github.com/loopsim/loopsim/cmd/internal/chart"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// loop is 16 seconds of a linear plant that starts at 0, with a lane to each output.
func loop(target float64, outputs ...func(seconds float64) float64) *record.Recording {
	r := &record.Recording{Duration: 16 * second, Output: "output", Signals: []record.Signal{{Name: "target"}, {Name: "output", Setpoint: "target"}}}
	for _, f := range outputs {
		output := record.Series{{}}
		for at := record.Time(1); at < r.Duration; at += second / 100 {
			output = append(output, record.Point{At: at, Value: f(at.Seconds())})
		}
		r.Lanes = append(r.Lanes, record.Lane{End: r.Duration, Series: []record.Series{{{Value: target}}, output}, Motion: &analysis.Motion{}})
	}
	return r
}

func level(y float64) func(float64) float64 { return func(float64) float64 { return y } }

func TestACurveShowsWhatIsOutsideTheBandAndNothingWithin(t *testing.T) {
	// The first column is the rise from 0, and is left out. A dot is a third of the step.
	for _, c := range []struct {
		name           string
		target, output float64
		want           string
	}{
		{"just under", 1, 0.99, "⠉⠉⠉⠉"},
		{"just over", 1, 1.01, "⠉⠉⠉⠉"},
		{"an offset", 1, 0.97, "⠒⠓⠒⠓"},
		{"an offset from a negative target", -1, -0.97, "⠤⡤⠤⡤"},
		{"nothing at all", 0, 0, "⣀⣀⣀⣀"},
	} {
		if got := draw(loop(c.target, level(c.output)), 1, 16*second); !strings.HasSuffix(got, string([]rune(c.want)[:3])) {
			t.Errorf("%s: got%s\nwant it to go on as %s", c.name, got, c.want)
		}
	}
}

func TestASwingTooFastToDrawIsABand(t *testing.T) {
	got := draw(loop(0, func(s float64) float64 { return math.Sin(2 * math.Pi * 5 * s) }), 2, 16*second)
	if strings.Count(got, "⣿") != 2*16 {
		t.Errorf("got%s", got)
	}
}

func TestADivergingLaneFlattensNoOther(t *testing.T) {
	rings := func(s float64) float64 { return 1 - math.Exp(-s/4)*math.Cos(s) }
	r := loop(1, rings, func(s float64) float64 { return min(math.Exp(3*s)-1, record.Diverged) })
	if got := draw(r, 6, r.Duration); strings.Count(got, "\n") < 4 || !strings.Contains(got, "1.47|") {
		t.Errorf("the lane that rings is flat, or its peak is not given:%s", got)
	}
	r.Lanes[0], r.Lanes[1] = r.Lanes[1], r.Lanes[0]
	if got := draw(r, 6, r.Duration); !strings.HasPrefix(got, "\n  ↑∞|"+strings.Repeat("↑", 16)) {
		t.Errorf("the lane that diverges is not marked:%s", got)
	}
	if legend := chart.New(r, r.Duration, 6).Legend(); !strings.Contains(legend, "off the chart") {
		t.Errorf("the legend is %q", legend)
	}
}

func TestACurveUpToATimeGivesNoInstabilityAway(t *testing.T) {
	stable, unstable := loop(1, level(3), level(1)), loop(1, level(3), level(1))
	unstable.Lanes[0].Motion.Behaviour = analysis.Growing
	if got, want := draw(unstable, 4, 8*second), draw(stable, 4, 8*second); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestACountWithManyLevelsIsACurveAndOverloadHasItsRow(t *testing.T) {
	r := run(decl.Pods, record.Series{{Value: 10}, {At: 4 * second, Value: 20}, {At: 8 * second, Value: 30}, {At: 12 * second, Value: 40}})
	r.Signals = append(r.Signals, record.Signal{Name: "overloaded", Trouble: "overloaded"})
	r.Lanes[0].Series = append(r.Lanes[0].Series, record.Series{{}, {At: 3*second + 1, Value: 1}, {At: 3*second + 2}})
	const want = `
40|⣀⣀⣀⣀⠤⠤⠤⠤⠒⠒⠒⠒⠉⠉⠉⠉
  |   ▒`
	if got := draw(r, 2, r.Duration); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}
