package plant

import (
	"fmt"
	"math"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// boundChecker checks a signal against a bound. It checks each line segment of the signal after the time that the segment
// covers is over, so a value that lasts for no time violates nothing.
type boundChecker struct {
	*record.Bound
	lane        *LaneObserver
	place       int
	least, most float64
	// timer makes a violation appear at the instant when it happens. It does not affect the order of other timers, so
	// adding a bound does not change the run.
	timer *sim.Timer
	rank  int

	line  record.Point
	cause sim.Cause
	// checkedUntil is the first instant that has not been checked yet. It is Never once the bound is violated.
	checkedUntil sim.Time
	// excursion is the current period outside the bound, unless its side is within.
	excursion sidePeriod
}

// side says whether a signal is within, below or above its allowed range.
type side int

const (
	within side = iota
	below
	above
)

// sidePeriod is a period in which a line segment stays on one side.
type sidePeriod struct {
	side         side
	since, until sim.Time
	// crossed means that the signal ramped across the bound, and did not jump or start beyond it.
	crossed bool
	value   float64
	cause   sim.Cause
}

// Guard starts checking the signals against bounds.
func (l *LaneObserver) Guard(bounds []record.Bound) {
	for i := range bounds {
		b := &bounds[i]
		g := &boundChecker{Bound: b, lane: l, rank: i, checkedUntil: sim.Time(b.From)}
		g.place = l.Plant.Config.place(b.Signal)
		g.least, g.most = b.Range()
		g.timer = l.Kernel.NewTimer(g.checkNow)
		c := &l.signals[g.place]
		c.boundCheckers = append(c.boundCheckers, g)
		g.addPoint(c.last)
	}
}

func (g *boundChecker) addPoint(p record.Point) {
	g.checkBefore(sim.Time(p.At))
	g.line, g.cause = p, g.lane.Kernel.Cause()
	g.arm()
}

// checkNow checks the signal up to and including the current instant, which must be over.
func (g *boundChecker) checkNow() {
	curve, now := g.lane.signals[g.place].curve, g.lane.Kernel.Now()
	if since := now - sim.Time(g.line.At); curve != nil && since > 0 {
		// A curve's slope is otherwise known only at its next point.
		g.line.Slope = (curve.Peek() - g.line.Value) / since.Seconds()
	}
	g.checkBefore(now + 1)
	g.arm()
}

func (g *boundChecker) arm() {
	next := sim.Never
	if g.checkedUntil != sim.Never {
		s := g.periodAt(g.checkedUntil)
		next = s.until
		if s.side != within {
			next = min(next, max(g.checkedUntil, g.continued(s).since+sim.Time(g.For)))
		}
	}
	if next != g.timer.Due() {
		g.timer.Last(next, g.rank)
	}
}

func (g *boundChecker) checkBefore(end sim.Time) {
	for g.checkedUntil < end {
		s := g.periodAt(g.checkedUntil)
		g.checkedUntil, g.excursion = min(s.until, end), g.continued(s)
		if due := g.excursion.since + sim.Time(g.For); s.side != within && due <= g.checkedUntil {
			v := g.lane.Breach(g.Name, g.detail(s.side), g.excursion.cause)
			v.At = min(v.At, record.Time(due))
			g.report(v)
			g.lane.violations, g.checkedUntil = append(g.lane.violations, v), sim.Never
		}
	}
}

func (g *boundChecker) report(v record.Violation) {
	ledger := g.lane.Ledger
	if ledger == nil {
		return
	}
	f := v.Finding(ledger.Clock)
	f.Harm, f.Signal = record.Limit, g.Signal
	e := ledger.Add(f, v.Event, nil)
	e.From, e.To = v.At, v.At
}

// continued returns the excursion that a stretch is part of.
func (g *boundChecker) continued(s sidePeriod) sidePeriod {
	if s.side != within && g.excursion.side != within {
		return g.excursion
	}
	return s
}

// periodAt returns the period of the current line segment that contains an instant.
func (g *boundChecker) periodAt(t sim.Time) sidePeriod {
	// Without this slack a disk that stops at 100% would break atMost: 100% on its rounding.
	widen := func(bound, sign float64) float64 { return bound + sign*2e-9*max(1, math.Abs(bound)) }
	least, most := widen(g.least, -1), widen(g.most, 1)
	s := sidePeriod{since: t, until: sim.Never, value: g.line.Extend(record.Time(t)), cause: g.cause}
	if g.line.Slope == 0 {
		if s.value < least {
			s.side = below
		} else if s.value > most {
			s.side = above
		}
		return s
	}
	from, to, enters, leaves, limit := below, above, g.reaches(least), g.reaches(most), g.most
	if g.line.Slope < 0 {
		from, to, enters, leaves, limit = above, below, leaves, enters, g.least
	}
	switch {
	case t < enters:
		s.side, s.until = from, enters
	case t < leaves:
		s.until = leaves
	default:
		s.side = to
		if at := g.reaches(limit); at >= sim.Time(max(g.line.At, g.From)) {
			s.since, s.crossed = at, true
		}
	}
	return s
}

// reaches returns when the current line segment, which must have a slope, reaches a value. The result is Never if
// that is later than any run can last, and is before the segment's start if the value has already been passed.
func (g *boundChecker) reaches(value float64) sim.Time {
	ns := math.Round((value - g.line.Value) / g.line.Slope * 1e9)
	if ns > float64(sim.MaxDuration) {
		return sim.Never
	}
	return sim.Time(g.line.At) + sim.Time(max(ns, -1))
}

func (g *boundChecker) detail(s side) string {
	bound, beyond, moved := g.most, "above", "rose"
	if s == below {
		bound, beyond, moved = g.least, "below", "fell"
	}
	unit := g.lane.Plant.Config.Signals[g.place].Unit
	limit, value := record.Value(bound).Exact(unit), record.Value(g.excursion.value).Format(unit)
	switch {
	case g.For > 0 && s != g.excursion.side:
		return fmt.Sprintf("%s was out of its bounds for %s", g.Signal, g.For.Exact())
	case g.For > 0:
		return fmt.Sprintf("%s was %s %s for %s", g.Signal, beyond, limit, g.For.Exact())
	case g.excursion.crossed:
		return fmt.Sprintf("%s %s %s %s", g.Signal, moved, beyond, limit)
	case value == record.Value(bound).Format(unit):
		value = record.Value(g.excursion.value).Exact(unit)
	}
	return fmt.Sprintf("%s was %s, %s its bound of %s", g.Signal, value, beyond, limit)
}

// finishBounds checks the bounds over the rest of the run.
func (l *LaneObserver) finishBounds() {
	end := l.Kernel.Now()
	if !l.Stopped {
		end++
	}
	for i := range l.signals {
		for _, g := range l.signals[i].boundCheckers {
			g.checkBefore(end)
		}
	}
}
