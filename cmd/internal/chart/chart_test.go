package chart_test

import (
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/cmd/internal/chart"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const second = record.Time(time.Second)

// run is 16 seconds of a signal with no setpoint.
func run(unit record.Unit, series record.Series, observed ...record.Measurement) *record.Recording {
	r := &record.Recording{
		Duration: 16 * second, Output: "x", Signals: []record.Signal{{Name: "x", Unit: unit}},
		Lanes: []record.Lane{{End: 16 * second, Series: []record.Series{series}}},
	}
	if observed != nil {
		r.Observed = []record.Observed{{Signal: "x", Samples: observed}}
	}
	return r
}

// draw gives each second a column.
func draw(r *record.Recording, rows int, until record.Time) string {
	c := chart.New(r, until, rows)
	c.Columns = 16
	var b strings.Builder
	for _, line := range c.Draw(&r.Lanes[0], until) {
		b.WriteString("\n" + term.Right(line.Label, c.LabelWidth()) + "|" + strings.TrimRight(string(line.Cells), " "))
	}
	return b.String()
}

func TestEachUnitHasItsShape(t *testing.T) {
	every := func(value float64) (samples []record.Measurement) {
		for at := range record.Time(16) {
			samples = append(samples, record.Measurement{At: at * second, Value: value})
		}
		return samples
	}
	for _, c := range []struct {
		name string
		run  *record.Recording
		rows int
		want string
	}{
		{"a ramp rises by eighths of a row", run(decl.Percent, record.Series{{Slope: 6.25}}), 2, `
100%|        ▁▂▃▄▅▆▇█
  0%|▁▂▃▄▅▆▇█████████`},
		{"a percentage keeps its headroom", run(decl.Percent, record.Series{{Value: 25}}), 2, `
100%|
  0%|▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄`},
		{"nearly full is not full", run(decl.Percent, record.Series{{Value: 99.9}, {At: 8 * second, Value: 100}}), 1, `
100%|▇▇▇▇▇▇▇▇████████`},
		{"a size is labelled as one", run(decl.Bytes, record.Series{{Value: 10 << 30}, {At: 8*second + 1, Value: 20 << 30}}), 2, `
20Gi|        ████████
  0B|████████████████`},
		{"a brief lag shows, and so does none", run(decl.Seconds, record.Series{{}, {At: 5*second + 1, Value: 90}, {At: 5*second + 2}}), 2, `
1m30s|     █
   0s|_____█__________`},
		{"a time that stays zero", run(decl.Seconds, record.Series{{}}), 4, `
0s|________________`},
		{"all or none takes two rows", run(decl.Share, record.Series{{Value: 1}, {At: 4*second + 1}, {At: 9*second + 1, Value: 1}}), 3, `
1|━━━━┓    ┏━━━━━━
0|    ┗━━━━┛`},
		{"nearly all is not all", run(decl.Share, record.Series{{Value: 1}, {At: 4*second + 1, Value: 0.99}}), 3, `
   1|━━━━┓
0.99|    ┗━━━━━━━━━━━`},
		{"dense samples leave the line visible", run(decl.Connections, record.Series{{Value: 2}}, every(2)...), 3, `
2|•━•━•━•━•━•━•━•━`},
		{"a sample beyond the signal widens the scale", run(decl.Seconds, record.Series{{Value: 1}}, record.Measurement{At: 3 * second, Value: 4}), 2, `
4s|   •
1s|▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄`},
	} {
		if got := draw(c.run, c.rows, c.run.Duration); got != c.want {
			t.Errorf("%s: got%s\nwant%s", c.name, got, c.want)
		}
	}
}

func TestAChartUpToATimeGivesNothingLaterAway(t *testing.T) {
	past := record.Series{{Value: 2}}
	future := run(decl.Seconds, append(past, record.Point{At: 9 * second, Value: 500}), record.Measurement{At: 10 * second, Value: 900})
	if got, want := draw(future, 3, 8*second), draw(run(decl.Seconds, past), 3, 8*second); got != want {
		t.Errorf("got%s\nwant%s", got, want)
	}
}

func TestTheAxisIsRoundOnTheClock(t *testing.T) {
	r := run(decl.Share, record.Series{{}})
	r.Duration, r.Start = 3600*second, new(time.Date(0, 1, 1, 13, 50, 0, 0, time.UTC))
	c := chart.New(r, r.Duration, 3)
	c.Columns = 30
	axis, labels := c.Axis()
	if got, want := string(axis)+"\n"+labels, "─────┬──────────────┬─────────\n   14:00          14:30"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
