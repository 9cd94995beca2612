package tui

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

func (c column) inFlight(rows int) []cell {
	cells, events := make([]cell, rows), slices.Concat(c.Held, c.InFlight[:min(len(c.InFlight), rows)])
	n := len(c.Held) + len(c.InFlight)
	switch {
	case len(c.Loop.Watches) == 0:
		cells[0] = newCell(term.Dim, "no watch")
	case len(c.Stops) > 0:
		state := watchState(c.Stops[0])
		cells[0] = newCell(term.Warn, fmt.Sprintf("%d; the watch is %s", n, state), fmt.Sprintf("%d, %s", n, state))
	case n == 0:
		cells[0] = newCell(term.Dim, "none")
	case len(c.Held) > 0:
		cells[0] = newCell(term.Warn, fmt.Sprintf("%d, %d held back", n, len(c.Held)))
	default:
		cells[0] = newCell(term.Plain, fmt.Sprintf("%s, oldest %s", record.Plural(n, "event"), c.Now-events[0].At), fmt.Sprintf("%d, oldest %s", n, c.Now-events[0].At))
	}
	for i := 1; i < rows && i <= len(events); i++ {
		cells[i] = newCell(term.Dim, c.Subject(events[i-1]))
	}
	return cells
}

func watchState(stop *record.Event) string {
	return pick(stop.Reason == record.Outage, "cut off", string(stop.Reason))
}

func (c column) queue() cell {
	if why, absent := c.inactiveReason(); absent {
		return why
	}
	switch {
	case c.Down != nil && c.Down.Wait != record.Never:
		left := c.Down.At + c.Down.Wait - c.Now
		return newCell(term.Warn, "down; restarts in "+left.String(), "restart "+left.String())
	case c.Down != nil:
		return newCell(term.Warn, "down to the end")
	case len(c.Waiting) > 0:
		return newCell(term.Plain, record.Plural(len(c.Waiting), "event"))
	case slices.ContainsFunc(c.Keys, func(k replay.Key) bool { return k.Due }):
		return newCell(term.Plain, "a reconcile is due", "reconcile due")
	default:
		return c.timers()
	}
}

// timers shows a countdown to the timer that will trigger the next reconcile.
func (c column) timers() cell {
	tick, ticks := c.NextTick(c.Loop.Period), pick(len(c.Loop.Watches) == 0, "timer", "resync")
	soon := ticks + " " + (tick - c.Now).String()
	if len(c.Keys) == 0 && tick == record.Never {
		return newCell(term.Dim, "empty")
	} else if len(c.Keys) == 0 {
		return newCell(term.Dim, fmt.Sprintf("empty; %s in %s", ticks, tick-c.Now), soon)
	}
	t := c.Keys[0].Timer
	what, left := pick(t.Reason == record.Backoff || t.Reason == record.Requeue, string(t.Reason), "coalesce"), t.At+t.Wait-c.Now
	style := pick(t.Reason == record.Backoff, term.Warn, term.Plain)
	if tick < t.At+t.Wait {
		return newCell(style, fmt.Sprintf("%s, before %s %s", soon, what, left), soon+", "+what, soon)
	}
	return newCell(style, fmt.Sprintf("%s: %s left of %s", what, left, t.Wait), what+" "+left.String())
}
