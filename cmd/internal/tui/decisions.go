package tui

import (
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// pidTerms are the terms that a decision's arithmetic may have, in order.
var pidTerms = [...]struct {
	name string
	of   func(*record.DecisionTerms) float64
}{
	{"P", func(w *record.DecisionTerms) float64 { return w.P }},
	{"I", func(w *record.DecisionTerms) float64 { return w.I }},
	{"D", func(w *record.DecisionTerms) float64 { return w.D }},
}

// decisionSections returns the rows of a controller that computes an amount, such as a PID or an HPA: its rule, the
// terms of its last decision, and its control signal.
func decisionSections(t *runIndex) []section {
	dials := t.Dials()
	steered := slices.IndexFunc(dials, func(s record.Signal) bool { return s.Control != "" })
	var control record.Signal
	if steered >= 0 {
		control = t.Signal(dials[steered].Control)
	}
	if !t.decides() && control.Dial == 0 {
		return nil
	}
	sections := []section{
		rowOf(spare, "sensor", func(c column) cell { return newCell(term.Dim, c.Loop.SensorDelay) }),
		rowOf(spare, "rule", func(c column) cell { return newCell(term.Dim, c.Loop.Decides+"; "+c.Loop.Wakes, c.Loop.Decides) }),
	}
	sections = append(sections, termSections(t, control.Smooth)...)
	if !control.Smooth { // a smooth control's own row says what was wanted, and nothing but a limit holds it back
		sections = append(sections, rowOf(essential, "wants", column.wantedCell), rowOf(essential, "held by", column.limitCell))
	}
	if control.Name != "" {
		sections = append(sections, signalRow(essential, label(control), control, column.control))
	}
	return sections
}

// termSections gives a row each to the error and the terms in use, or puts them all in one row if space is short.
func termSections(t *runIndex, smooth bool) []section {
	bands := []band{single("error", func(c column) cell { return c.termCell(func(w *record.DecisionTerms) float64 { return w.Error }) })}
	for i, p := range pidTerms {
		if t.any(func(k *laneIndex) bool { return k.terms[i] }) {
			bands = append(bands, single(p.name+" term", func(c column) cell { return pick(c.terms[i], c.termCell(p.of), cell{}) }))
		}
	}
	if len(bands) == 1 && (!smooth || !t.any(func(k *laneIndex) bool { return len(k.Loop.Measures) > 0 })) {
		return nil
	}
	return []section{{
		requests: []rowRequest{{rank: important, rows: 1}, {rank: pick(smooth, useful, lowest), rows: len(bands) - 1}},
		bands: func(_ []column, rows int) []band {
			if rows >= len(bands) {
				return bands
			}
			return []band{{"terms", rows, singleCell(column.allTerms)}}
		},
	}}
}

func (c column) isDown() bool { return c.Down != nil && c.Decider == c.Name }

// decisionTerms returns the terms of the current decision, or nil.
func (c column) decisionTerms() *record.DecisionTerms {
	if c.Decision == nil || c.isDown() {
		return nil
	}
	return c.Decision.DecisionTerms
}

// termCell shows one of the decision's terms, if the decision is based on a measurement.
func (c column) termCell(of func(*record.DecisionTerms) float64) cell {
	if w := c.decisionTerms(); w != nil && c.Gauge != nil {
		return newCell(term.Plain, format(of(w), ""))
	}
	return cell{}
}

func (c column) allTerms() cell {
	w := c.decisionTerms()
	if w == nil || !slices.Contains(c.terms[:], true) {
		return cell{}
	}
	brief := func(x float64) string { return format(math.Round(100*x)/100, "") }
	var parts, tight []string
	for i, p := range pidTerms {
		if c.terms[i] {
			parts, tight = append(parts, p.name+" "+brief(p.of(w))), append(tight, p.name+brief(p.of(w)))
		}
	}
	all := strings.Join(parts, ", ")
	return newCell(term.Plain, "error "+brief(w.Error)+": "+all, all, strings.Join(tight, " "))
}

// wantedCell shows the result of the controller's rule, before any limit was applied.
func (c column) wantedCell() cell {
	switch w := c.decisionTerms(); {
	case c.Refused != nil && !c.isDown():
		return newCell(term.Warn, "no decision: "+c.Refused.Error, c.Refused.Error, "no decision")
	case w == nil:
		return cell{}
	case c.Decision.Reason == record.Tolerated || c.Decision.Reason == record.Unmeasured:
		return newCell(term.Plain, "no change")
	default:
		return newCell(term.Plain, format(w.Wanted, ""))
	}
}

// limitDescriptions describe each reason for limiting a decision, with the longest wording first.
var limitDescriptions = map[record.Reason][]string{
	record.Tolerated:  {"its tolerance"},
	record.Unmeasured: {"unready or missing metrics", "missing metrics"},
	record.Stabilized: {"its stabilization window", "its window"},
	record.Throttled:  {"its rate limit"},
	record.Saturated:  {"its bounds"},
}

func (c column) limitCell() cell {
	if c.decisionTerms() == nil || c.Refused != nil {
		return cell{}
	}
	switch reason := c.Decision.Reason; {
	case reason == "":
		return newCell(term.Dim, "nothing")
	case limitDescriptions[reason] == nil:
		return newCell(term.Warn, string(reason))
	default:
		return newCell(pick(reason == record.Tolerated, term.Plain, term.Warn), limitDescriptions[reason]...)
	}
}

// control shows the control signal. A continuous signal is marked if a limit of the controller or the plant keeps it
// from the wanted value. Any other signal is marked if the last decision changed it.
func (c column) control(s record.Signal) cell {
	series := c.run.Series(c.Lane, s.Name)
	value, w := c.Value(series), c.decisionTerms()
	text := format(value, s.Unit)
	switch {
	case c.isDown():
		return newCell(term.Warn, text+", unchanged", text+", same")
	case w == nil:
	case !s.Smooth && series.At(c.Decision.At-1) != value:
		return newCell(term.Accent, format(series.At(c.Decision.At-1), s.Unit)+" → "+text)
	case s.Smooth && math.Abs(w.Wanted) < record.Diverged && math.Abs(w.Wanted-series.At(c.Decision.At)) > 1e-6*max(math.Abs(w.Wanted), 1):
		limit, wanted := text+pick(w.Wanted > value, " MAX", " MIN"), format(w.Wanted, s.Unit)
		return newCell(term.Warn, limit+"; it wants "+wanted, limit+", wants "+wanted, limit+" of "+wanted, limit)
	}
	return newCell(term.Plain, text)
}
