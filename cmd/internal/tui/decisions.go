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

// decisionSections are the rows of a controller that decides how much: its rule, the arithmetic of
// its last decision, and the signal that it moves.
func decisionSections(t *take) []section {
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
		rowOf(spare, "sensor", func(c column) cell { return say(term.Dim, c.Loop.SensorDelay) }),
		rowOf(spare, "rule", func(c column) cell { return say(term.Dim, c.Loop.Decides+"; "+c.Loop.Wakes, c.Loop.Decides) }),
	}
	sections = append(sections, termSections(t, control.Smooth)...)
	if !control.Smooth { // a smooth control's own row says what was wanted, and nothing but a limit holds it back
		sections = append(sections, rowOf(essential, "wants", column.wants), rowOf(essential, "held by", column.heldBy))
	}
	if control.Name != "" {
		sections = append(sections, signalRow(essential, label(control), control, column.control))
	}
	return sections
}

// termSections gives the error and the terms in use a row each, or one row between them.
func termSections(t *take, smooth bool) []section {
	bands := []band{single("error", func(c column) cell { return c.figure(func(w *record.DecisionTerms) float64 { return w.Error }) })}
	for i, p := range pidTerms {
		if t.any(func(k *track) bool { return k.terms[i] }) {
			bands = append(bands, single(p.name+" term", func(c column) cell { return pick(c.terms[i], c.figure(p.of), cell{}) }))
		}
	}
	if len(bands) == 1 && (!smooth || !t.any(func(k *track) bool { return len(k.Loop.Measures) > 0 })) {
		return nil
	}
	return []section{{
		claims: []claim{{rank: important, rows: 1}, {rank: pick(smooth, useful, luxury), rows: len(bands) - 1}},
		bands: func(_ []column, rows int) []band {
			if rows >= len(bands) {
				return bands
			}
			return []band{{"terms", rows, one(column.allTerms)}}
		},
	}}
}

func (c column) isDown() bool { return c.Down != nil && c.Decider == c.Name }

// working returns the arithmetic of the decision in force, or nil.
func (c column) working() *record.DecisionTerms {
	if c.Decision == nil || c.isDown() {
		return nil
	}
	return c.Decision.DecisionTerms
}

// figure gives a number from the arithmetic, if the decision rests on a measurement.
func (c column) figure(of func(*record.DecisionTerms) float64) cell {
	if w := c.working(); w != nil && c.Gauge != nil {
		return say(term.Plain, format(of(w), ""))
	}
	return cell{}
}

func (c column) allTerms() cell {
	w := c.working()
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
	return say(term.Plain, "error "+brief(w.Error)+": "+all, all, strings.Join(tight, " "))
}

// wants gives what its rule came to, before anything held it back.
func (c column) wants() cell {
	switch w := c.working(); {
	case c.Refused != nil && !c.isDown():
		return say(term.Warn, "it cannot say: "+c.Refused.Error, c.Refused.Error, "it cannot say")
	case w == nil:
		return cell{}
	case c.Decision.Reason == record.Tolerated || c.Decision.Reason == record.Unmeasured:
		return say(term.Plain, "no change")
	default:
		return say(term.Plain, format(w.Wanted, ""))
	}
}

// restraints word what held a decision back, the longest first.
var restraints = map[record.Reason][]string{
	record.Tolerated:  {"its tolerance"},
	record.Unmeasured: {"unready or missing metrics", "missing metrics"},
	record.Stabilized: {"its stabilization window", "its window"},
	record.Throttled:  {"its rate limit"},
	record.Saturated:  {"its bounds"},
}

func (c column) heldBy() cell {
	if c.working() == nil || c.Refused != nil {
		return cell{}
	}
	switch reason := c.Decision.Reason; {
	case reason == "":
		return say(term.Dim, "nothing")
	case restraints[reason] == nil:
		return say(term.Warn, string(reason))
	default:
		return say(pick(reason == record.Tolerated, term.Plain, term.Warn), restraints[reason]...)
	}
}

// control gives the signal that the controller moves. A smooth one is marked if a limit, the
// controller's or the plant's, keeps it from what was wanted; any other, if the last decision moved it.
func (c column) control(s record.Signal) cell {
	series := c.run.Series(c.Lane, s.Name)
	value, w := c.Value(series), c.working()
	text := format(value, s.Unit)
	switch {
	case c.isDown():
		return say(term.Warn, text+", where it was left", text+", left")
	case w == nil:
	case !s.Smooth && series.At(c.Decision.At-1) != value:
		return say(term.Accent, format(series.At(c.Decision.At-1), s.Unit)+" → "+text)
	case s.Smooth && math.Abs(w.Wanted) < record.Diverged && math.Abs(w.Wanted-series.At(c.Decision.At)) > 1e-6*max(math.Abs(w.Wanted), 1):
		limit, wanted := text+pick(w.Wanted > value, " MAX", " MIN"), format(w.Wanted, s.Unit)
		return say(term.Warn, limit+"; it wants "+wanted, limit+", wants "+wanted, limit+" of "+wanted, limit)
	}
	return say(term.Plain, text)
}
