package tui

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// linearBands are the rows of a lane whose plant is a transfer function. They go
// once round the loop. A term has a row if some lane uses it.
func linearBands(t *take, roomy bool) []band {
	bands := []band{single("target", column.target), single("output", column.level), single("measured", column.sensed), single("error", column.err)}
	for i, part := range terms {
		if slices.ContainsFunc(t.lanes, func(k *track) bool { return k.uses[i] }) {
			bands = append(bands, single(part.name+" term", func(c column) cell { return c.term(i) }))
		}
	}
	if bands = append(bands, single("control", column.control)); !roomy {
		return bands
	}
	return slices.Concat([]band{single("rule", column.law), single("sensor", column.sensor)}, bands, []band{single("next", column.nextPass)})
}

// settlingBand returns how near its target a lane's output must be to have settled.
func settlingBand(r *record.Recording, l *record.Lane) float64 {
	return analysis.SettlingBand * analysis.Scale(r.Step(l), r.Series(l, record.Target).At(l.End))
}

func (c column) target() cell { return say(term.Plain, figure(c.signal(record.Target))) }

func (c column) level() cell {
	have := c.signal(record.Output)
	switch off := have - c.signal(record.Target); {
	case math.Abs(have) >= record.Diverged:
		return say(term.Bad, "DIVERGED")
	case math.Abs(off) < settlingBand(c.run, c.Lane):
		return say(term.Good, figure(have))
	default:
		way := pick(off > 0, " high", " low")
		return say(term.Bad, figure(have)+", "+figure(math.Abs(off))+way, figure(have)+","+way, figure(have))
	}
}

func (c column) sensed() cell {
	return c.measured(c.signal(record.Output), settlingBand(c.run, c.Lane), figure)
}

func (c column) err() cell {
	if w := c.working(); w != nil && c.Gauge != nil {
		return say(term.Plain, figure(w.Error))
	}
	return cell{}
}

func (c column) term(i int) cell {
	if w := c.working(); w != nil && c.uses[i] {
		return say(term.Plain, figure(terms[i].of(w)))
	}
	return cell{}
}

// isLimited reports whether a limit, the controller's or the plant's, kept the
// control from what a decision wanted.
func isLimited(decision *record.Event, control record.Series) bool {
	w := decision.Working
	return w != nil && math.Abs(w.Wanted-control.At(decision.At)) > 1e-6*max(math.Abs(w.Wanted), 1)
}

func (c column) control() cell {
	control := c.run.Series(c.Lane, record.Control)
	stands := figure(c.Value(control))
	switch w := c.working(); {
	case c.isDown():
		return say(term.Warn, stands+", where it was left", stands+", left")
	case w == nil || math.Abs(w.Wanted) >= record.Diverged || !isLimited(c.Decision, control):
		return say(term.Plain, stands)
	default:
		limit, wanted := stands+pick(w.Wanted > c.Value(control), " MAX", " MIN"), figure(w.Wanted)
		return say(term.Warn, limit+"; it wants "+wanted, limit+", wants "+wanted, limit+" of "+wanted, limit)
	}
}
