package digest

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// mostTurns is how many swings of one answer are told. The rest are more of the same.
const mostTurns = 6

// Regulation tells of a linear plant: what was done to it, and the landmarks of
// each answer, which are where a lecturer would stop.
func Regulation(r *record.Recording, l *record.Lane) []Item {
	var items []Item
	for i := range l.Events {
		if e := &l.Events[i]; isIncident(e) {
			items = append(items, tell(l, e))
		}
	}
	mark := func(at record.Time, format string, args ...any) {
		items = append(items, Item{At: at, Text: fmt.Sprintf(format, args...), Turning: true})
	}
	output, saturations := r.Series(l, record.Output), signal.Saturations(r, l)
	for _, a := range signal.Responses(r, l) {
		overshot := a.Step != 0 && a.Overshoot >= 0.5 && !signal.Unstable(r, l)
		if overshot {
			mark(a.Crossed, "the output passes the target")
		}
		for _, p := range turns(output, a) {
			if overshot && p.At == a.Worst.At {
				mark(p.At, "the output turns at %s: an overshoot of %s", record.Number(p.Value), record.Value(a.Overshoot).Format("percent"))
			} else {
				mark(p.At, "the output turns at %s", record.Number(p.Value))
			}
		}
		if a.Settled != record.Never && a.Settled > a.From && !signal.Unstable(r, l) {
			mark(min(roundUp(a.Settled, (a.Settled-a.From)/100), a.To), "the output is within 2%% to stay, after %s", a.Settled-a.From)
		}
	}
	for _, s := range saturations[:min(len(saturations), mostTurns)] {
		if mark(s.From, "the control reaches its limit of %s", record.Number(s.Limit)); s.To < l.End {
			mark(s.To, "the control leaves its limit, after %s", s.To-s.From)
		}
	}
	if i := slices.IndexFunc(output, func(p record.Point) bool { return math.Abs(p.Value) >= record.Diverged }); i >= 0 {
		items = append(items, Item{At: output[i].At, Text: "the output has diverged, and is followed no further", Turning: true, Amiss: true})
	}
	return inOrder(items)
}

// roundUp returns the next instant that is round to within some slack. One that
// was found between two points has more digits than it has meaning.
func roundUp(t, slack record.Time) record.Time {
	grain := record.Time(1)
	for 10*grain <= slack {
		grain *= 10
	}
	return (t + grain - 1) / grain * grain
}

// turns returns the first few points at which the output turned back by more than noise would make it.
func turns(output record.Series, a signal.Response) []record.Point {
	grain := analysis.SettlingBand / 2 * analysis.Scale(a.Step, a.Target)
	points := output[output.Index(a.From) : output.Index(a.To)+1]
	var found []record.Point
	extreme, heading := points[0], 0.0
	for _, p := range points {
		switch moved := p.Value - extreme.Value; {
		case moved*heading > 0:
			extreme = p
		case math.Abs(moved) > grain && len(found) < mostTurns:
			if heading != 0 {
				found = append(found, extreme)
			}
			extreme, heading = p, math.Copysign(1, moved)
		}
	}
	return found
}
