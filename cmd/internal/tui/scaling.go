package tui

import (
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// scalingBands are the rows of a lane under an autoscaler. They go once round the
// loop, from the load to the spec.
func scalingBands(t *take, roomy bool) []band {
	only := func(present bool, b band) band { return band{b.label, pick(present, 1, 0), b.cells} }
	hasTerms := slices.ContainsFunc(t.lanes, func(k *track) bool { return slices.Contains(k.uses, true) })
	return slices.DeleteFunc([]band{
		only(roomy, single("rule", column.law)), only(roomy, single("sensor", column.sensor)),
		single("traffic", column.traffic), single("Pods", column.fleet), single("CPU", column.cpu),
		only(roomy && t.roster != nil, single("clients", column.clients)),
		single("measured", column.seenCPU), only(hasTerms, single("terms", column.terms)),
		single("wants", column.wants), single("held by", column.heldBy), single("spec", column.ordered), only(roomy, single("next", column.nextPass)),
	}, func(b band) bool { return b.rows == 0 })
}

func (c column) traffic() cell {
	rate, needed := record.Value(c.signal("traffic")).Format(decl.PerSecond), int(c.signal(record.Needed))
	count := record.Number(float64(needed))
	return say(term.Plain, rate+", which needs "+record.Plural(needed, "Pod"), rate+" needs "+count, rate+": "+count)
}

// fleet sets the Pods that serve against those needed.
func (c column) fleet() cell {
	marks, spare := c.pods(1)[0].wordings, c.signal("serving")-c.signal(record.Needed)
	if spare == 0 {
		return say(term.Good, marks...)
	}
	gap := record.Number(math.Abs(spare)) + pick(spare > 0, " spare", " short")
	wordings := []string{marks[0] + " " + gap}
	if len(marks) > 1 { // a tally, which ends in a number too
		wordings = append(wordings, marks[1]+", "+gap, marks[1]+" "+gap)
	}
	return say(pick(spare > 0, term.Plain, term.Warn), append(wordings, marks...)...)
}

func (c column) cpu() cell {
	used, takes := wholePercent(c.signal("utilization")), record.Value(c.signal("latency")).Format(decl.Seconds)
	switch {
	case c.signal(record.Overloaded) == 0:
		return say(term.Plain, used+"; a request takes "+takes, used)
	case c.signal("serving") == 0:
		return say(term.Bad, "OVERLOADED: no Pod serves", "no Pod serves")
	default:
		return say(term.Bad, used+" OVERLOADED; a request takes "+takes, used+" OVERLOADED")
	}
}

func (c column) seenCPU() cell {
	const slack = 2 // points
	return c.measured(c.signal("utilization"), slack, wholePercent)
}

func (c column) terms() cell {
	w := c.working()
	if w == nil || !slices.Contains(c.uses, true) {
		return cell{}
	}
	var parts []string
	for i, t := range terms {
		if c.uses[i] {
			parts = append(parts, t.name+" "+figure(math.Round(100*t.of(w))/100))
		}
	}
	all := strings.Join(parts, ", ")
	return say(term.Plain, "error "+figure(math.Round(100*w.Error)/100)+": "+all, all, strings.ReplaceAll(strings.ReplaceAll(all, " ", ""), ",", " "))
}

// wants gives the count that its rule came to, before anything held it back.
func (c column) wants() cell {
	switch w := c.working(); {
	case c.Balked != nil && !c.isDown():
		return say(term.Warn, "it cannot say: "+c.Balked.Error, c.Balked.Error, "it cannot say")
	case w == nil:
		return cell{}
	case c.Decision.Reason == record.Tolerated || c.Decision.Reason == record.Unmeasured:
		return say(term.Plain, "no change")
	default:
		return say(term.Plain, figure(w.Wanted))
	}
}

// restraints word what held a decision back, the longest first.
var restraints = map[record.Reason][]string{
	record.Tolerated:  {"its tolerance"},
	record.Unmeasured: {"unready or unmeasured Pods", "unready Pods"},
	record.Stabilized: {"its stabilization window", "its window"},
	record.Throttled:  {"its rate limit"},
	record.Saturated:  {"its bounds"},
}

func (c column) heldBy() cell {
	switch {
	case c.working() == nil || c.Balked != nil:
		return cell{}
	case c.Decision.Reason == "":
		return say(term.Dim, "nothing")
	default:
		return say(pick(c.Decision.Reason == record.Tolerated, term.Plain, term.Warn), restraints[c.Decision.Reason]...)
	}
}

// ordered gives the spec, and what it was if the last decision changed it.
func (c column) ordered() cell {
	desired := c.run.Series(c.Lane, "desired")
	now := record.Number(c.Value(desired))
	if c.Decision != nil && desired.At(c.Decision.At-1) != c.Value(desired) {
		return say(term.Accent, record.Number(desired.At(c.Decision.At-1))+" → "+now)
	}
	return say(term.Plain, now)
}
