package plant

import (
	"fmt"
	"math"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// guard holds a signal to a bound. It judges each line of the signal once the time
// that it covers is over, so a value that does not outlast its instant breaks nothing.
type guard struct {
	*record.Bound
	lane        *LaneObserver
	place       int
	least, most float64
	// timer only makes the breach an event of its own instant. It takes no place in
	// the order of other timers, so a bound changes nothing in the run.
	timer *sim.Timer
	rank  int

	line  record.Point
	cause sim.Cause
	// judged is the first instant that has yet to be, and Never once the bound is broken.
	judged sim.Time
	// excursion is the one under way, if its side is not within.
	excursion stretch
}

// side is where a signal is, of its range.
type side int

const (
	within side = iota
	below
	above
)

// stretch is a time in which a line keeps to one side.
type stretch struct {
	side         side
	since, until sim.Time
	// crossed means that it moved over the bound, and did not jump or start there.
	crossed bool
	value   float64
	cause   sim.Cause
}

// Guard starts to hold the signals to some bounds.
func (l *LaneObserver) Guard(bounds []record.Bound) {
	for i := range bounds {
		b := &bounds[i]
		g := &guard{Bound: b, lane: l, rank: i, judged: sim.Time(b.From)}
		g.place = l.Plant.Config.place(b.Signal)
		g.least, g.most = b.Range()
		g.timer = l.Kernel.NewTimer(g.look)
		c := &l.signals[g.place]
		c.guards = append(c.guards, g)
		g.hear(c.last)
	}
}

func (g *guard) hear(p record.Point) {
	g.judgeBefore(sim.Time(p.At))
	g.line, g.cause = p, g.lane.Kernel.Cause()
	g.arm()
}

// look judges up to and including an instant that is over.
func (g *guard) look() {
	curve, now := g.lane.signals[g.place].curve, g.lane.Kernel.Now()
	if since := now - sim.Time(g.line.At); curve != nil && since > 0 {
		// A curve's slope is otherwise known only at its next point.
		g.line.Slope = (curve.Peek() - g.line.Value) / since.Seconds()
	}
	g.judgeBefore(now + 1)
	g.arm()
}

func (g *guard) arm() {
	next := sim.Never
	if g.judged != sim.Never {
		s := g.stretchAt(g.judged)
		next = s.until
		if s.side != within {
			next = min(next, max(g.judged, g.continued(s).since+sim.Time(g.For)))
		}
	}
	if next != g.timer.Due() {
		g.timer.Last(next, g.rank)
	}
}

func (g *guard) judgeBefore(end sim.Time) {
	for g.judged < end {
		s := g.stretchAt(g.judged)
		g.judged, g.excursion = min(s.until, end), g.continued(s)
		if due := g.excursion.since + sim.Time(g.For); s.side != within && due <= g.judged {
			v := g.lane.Breach(g.Name, g.detail(s.side), g.excursion.cause)
			v.At = min(v.At, record.Time(due))
			g.report(v)
			g.lane.violations, g.judged = append(g.lane.violations, v), sim.Never
		}
	}
}

func (g *guard) report(v record.Violation) {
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
func (g *guard) continued(s stretch) stretch {
	if s.side != within && g.excursion.side != within {
		return g.excursion
	}
	return s
}

// stretchAt returns the stretch of the present line that an instant is in.
func (g *guard) stretchAt(t sim.Time) stretch {
	// Without this slack a disk that stops at 100% would break atMost: 100% on its rounding.
	widen := func(bound, sign float64) float64 { return bound + sign*2e-9*max(1, math.Abs(bound)) }
	least, most := widen(g.least, -1), widen(g.most, 1)
	s := stretch{since: t, until: sim.Never, value: g.line.Extend(record.Time(t)), cause: g.cause}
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

// reaches returns when a line that moves is at a value: Never if that is beyond any
// run, and before the line's start if it has passed it by then.
func (g *guard) reaches(value float64) sim.Time {
	ns := math.Round((value - g.line.Value) / g.line.Slope * 1e9)
	if ns > float64(sim.MaxDuration) {
		return sim.Never
	}
	return sim.Time(g.line.At) + sim.Time(max(ns, -1))
}

func (g *guard) detail(s side) string {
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

// finishGuards judges what is left of the run.
func (l *LaneObserver) finishGuards() {
	end := l.Kernel.Now()
	if !l.Stopped {
		end++
	}
	for i := range l.signals {
		for _, g := range l.signals[i].guards {
			g.judgeBefore(end)
		}
	}
}
