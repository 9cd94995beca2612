package tui

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// column is one lane at the cursor, as its column of the screen tells it.
type column struct {
	*track
	*replay.State
	run   *record.Recording
	width int
}

// cell is what a column says on one row: the longest of its wordings that fits.
type cell struct {
	style    term.Style
	wordings []string
}

func say(style term.Style, wordings ...string) cell { return cell{style, wordings} }

func (c cell) within(width int) string {
	for _, w := range c.wordings {
		if term.Width(w) <= width {
			return w
		}
	}
	return strings.Join(c.wordings[max(len(c.wordings)-1, 0):], "")
}

func (m *model) drawLanes(l layout, states []replay.State) []string {
	labels := slices.Concat([]string{"spec", "truth", "believes", "Pods"}, make([]string, l.podRows-1),
		[]string{"in flight"}, make([]string, l.flightRows-1), []string{"queue", "read", "decided", "called"})
	rows := []*row{m.laneNames(l, states)}
	for _, label := range labels {
		rows = append(rows, newRow(m.width).add(term.Dim, label).to(gutter))
	}
	for i := range states {
		c := column{m.lanes[m.scroll+i], &states[i], m.Recording, l.laneWidth - 1}
		cells := slices.Concat([]cell{c.spec(), c.truth(), c.believes()}, c.pods(l.podRows), c.inFlight(l.flightRows),
			[]cell{c.queue(), c.read(), c.decided(), c.called()})
		for j, cell := range cells {
			r := rows[j+1]
			r.within(gutter+(i+1)*l.laneWidth-1, func() { r.add(cell.style, cell.within(c.width)) })
			r.add(term.Plain, " ")
		}
	}
	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = r.String()
	}
	return lines
}

func (m *model) laneNames(l layout, states []replay.State) *row {
	r := newRow(m.width)
	if l.lanes < len(m.lanes) {
		r.add(term.Accent, pick(m.scroll > 0, "‹", " ")).add(term.Dim, fmt.Sprintf("%d of %d", m.lane+1, len(m.lanes)))
		r.add(term.Accent, pick(m.scroll+l.lanes < len(m.lanes), "›", ""))
	}
	r.to(gutter - 1)
	for i := range states {
		k, chosen := m.lanes[m.scroll+i], m.scroll+i == m.lane
		r.within(gutter-1+(i+1)*l.laneWidth, func() {
			broken := slices.ContainsFunc(k.Violations, func(v record.Violation) bool { return v.Event != 0 && int(v.Event) <= states[i].Position })
			mark := pick(broken, " ✗", "")
			r.add(term.Accent, pick(chosen, "▸", " "))
			r.add(pick(chosen, term.Picked, term.Bold), term.Shorten(term.Clean(k.Name), l.laneWidth-1-term.Width(mark))).add(term.Bad, mark)
		})
	}
	return r
}

// believedSpec returns the setpoint as the controller last read it.
func (c column) believedSpec() float64 {
	if c.Spec == nil || c.Spec.At == 0 && c.Spec.Change == "" {
		return c.setpoint[0].Value
	}
	return c.setpoint.At(c.Spec.At)
}

func (c column) spec() cell {
	want, thinks := record.Number(c.Value(c.setpoint)), record.Number(c.believedSpec())
	if want != thinks && c.Down == nil {
		return say(term.Warn, fmt.Sprintf("%s ≠ it thinks %s", want, thinks), fmt.Sprintf("%s ≠ thinks %s", want, thinks))
	}
	return say(term.Plain, want)
}

func (c column) truth() cell {
	have, want := c.Value(c.output), c.Value(c.setpoint)
	count := record.Number(have) + pick(c.run.Output == "replicas", "", " "+c.run.Output)
	switch {
	case have < want:
		return say(term.Bad, fmt.Sprintf("%s, %s short", count, record.Number(want-have)), count)
	case have > want:
		return say(term.Bad, fmt.Sprintf("%s, %s too many", count, record.Number(have-want)), count)
	default:
		return say(term.Good, count)
	}
}

func (c column) believes() cell {
	switch seen, have := c.Value(c.belief), c.Value(c.output); {
	case c.Down != nil:
		return say(term.Warn, "nothing: it is down", "nothing (down)")
	case c.Started > 0 && c.Counted == nil && !c.Loop.Trusting:
		return say(term.Warn, "nothing since its restart", "nothing yet")
	case c.Made != 0 && c.Counted != nil && !c.Counted.Amiss() && seen+float64(c.Made) == have: // its count was right, and it knows what it did
		return say(term.Plain, fmt.Sprintf("%s, and then %+d", record.Number(seen), c.Made))
	case seen != have:
		return say(term.Warn, fmt.Sprintf("%s ≠ %s", record.Number(seen), record.Number(have)))
	default:
		return say(term.Plain, record.Number(seen))
	}
}

func (c column) glyph(v *record.Version) string {
	if c.FalselyReady(v) {
		return "†"
	}
	switch v.State {
	case "Ready":
		return "●"
	case "Starting":
		return "◐"
	case "Pending":
		return "○"
	case "Terminating":
		return "×"
	default:
		return "!"
	}
}

// pods lists the Pods in so many rows: by name while they fit, and else as marks.
func (c column) pods(rows int) []cell {
	pods := slices.DeleteFunc(slices.Clone(c.Store), func(v *record.Version) bool { return v.Owner == 0 })
	cells := make([]cell, rows)
	if len(pods) == 0 {
		cells[0] = say(term.Dim, "none")
	}
	for i, v := range pods {
		if i == rows-1 && (len(pods) > rows || rows == 1) {
			cells[i] = c.podMarks(pods[i:])
			break
		}
		style, cached := term.Plain, replay.Find(c.Cache, v.UID)
		text, lag := fmt.Sprintf("%s %s %s", c.glyph(v), v.Name, v.State), ""
		switch {
		case c.FalselyReady(v):
			style, lag = term.Bad, " ≠ dead in truth"
		case c.Down != nil || !c.Loop.Cached:
		case cached == nil:
			style, lag = term.Warn, " ≠ not in the cache"
		case cached.State != v.State:
			style, lag = term.Warn, " ≠ cached as "+cached.State
		}
		cells[i] = say(style, text+lag, text+pick(lag == "", "", " ≠"))
	}
	return cells
}

func (c column) podMarks(pods []*record.Version) cell {
	var marks, tally []string
	for _, g := range []string{"●", "◐", "○", "!", "†", "×"} {
		n := 0
		for _, v := range pods {
			if c.glyph(v) == g {
				n++
			}
		}
		if n > 0 {
			marks, tally = append(marks, strings.Repeat(g, n)), append(tally, fmt.Sprint(g, n))
		}
	}
	return say(term.Plain, strings.Join(marks, ""), strings.Join(tally, " "))
}

func (c column) inFlight(rows int) []cell {
	cells, events := make([]cell, rows), slices.Concat(c.Held, c.InFlight[:min(len(c.InFlight), rows)])
	n := len(c.Held) + len(c.InFlight)
	switch {
	case len(c.Loop.Watches) == 0:
		cells[0] = say(term.Dim, "it has no watch")
	case len(c.Stops) > 0:
		state := pick(c.Stops[0].Reason == record.Outage, "cut off", string(c.Stops[0].Reason))
		cells[0] = say(term.Warn, fmt.Sprintf("%d; the watch is %s", n, state), fmt.Sprintf("%d, %s", n, state))
	case n == 0:
		cells[0] = say(term.Dim, "none")
	case len(c.Held) > 0:
		cells[0] = say(term.Warn, fmt.Sprintf("%d, %d held back", n, len(c.Held)))
	default:
		cells[0] = say(term.Plain, fmt.Sprintf("%s, oldest %s", record.Plural(n, "event"), c.Now-events[0].At), fmt.Sprintf("%d, oldest %s", n, c.Now-events[0].At))
	}
	for i := 1; i < rows && i <= len(events); i++ {
		cells[i] = say(term.Dim, c.Subject(events[i-1]))
	}
	return cells
}

func (c column) queue() cell {
	switch {
	case c.Down != nil && c.Down.Wait != record.Never:
		left := c.Down.At + c.Down.Wait - c.Now
		return say(term.Warn, "down; restarts in "+left.String(), "restart "+left.String())
	case c.Down != nil:
		return say(term.Warn, "down for good")
	case len(c.Waiting) > 0:
		return say(term.Plain, record.Plural(len(c.Waiting), "event"))
	case slices.ContainsFunc(c.Keys, func(k replay.Key) bool { return k.Due }):
		return say(term.Plain, "a pass is due")
	default:
		return c.timers()
	}
}

// timers counts down to whichever will wake the controller first.
func (c column) timers() cell {
	tick, ticks := c.NextTick(c.Loop.Period), pick(len(c.Loop.Watches) == 0, "round", "resync")
	soon := ticks + " " + (tick - c.Now).String()
	if len(c.Keys) == 0 && tick == record.Never {
		return say(term.Dim, "empty")
	} else if len(c.Keys) == 0 {
		return say(term.Dim, fmt.Sprintf("empty; %s in %s", ticks, tick-c.Now), soon)
	}
	t := c.Keys[0].Timer
	what, left := pick(t.Reason == record.Backoff || t.Reason == record.Requeue, string(t.Reason), "coalesce"), t.At+t.Wait-c.Now
	style := pick(t.Reason == record.Backoff, term.Warn, term.Plain)
	if tick < t.At+t.Wait {
		return say(style, fmt.Sprintf("%s, before %s %s", soon, what, left), soon+", "+what, soon)
	}
	return say(style, fmt.Sprintf("%s: %s left of %s", what, left, t.Wait), what+" "+left.String())
}

// faded returns the style of a pass's cells, which fade once it is over.
func (c column) faded() term.Style {
	return pick(c.Finish != nil && c.Finish.At < c.Now, term.Dim, term.Plain)
}

func (c column) read() cell {
	if c.Pass == nil {
		return say(term.Dim, "no pass yet")
	}
	if told := c.Event(c.Pass.Cause); told != nil && told.Type == record.Deliver {
		short := told.Name + " " + told.Verb
		if v := c.Version(told.Version); v != nil && v.Change != "" {
			short = v.Change
		}
		return say(c.faded(), "the event "+c.Subject(told), c.Subject(told), short)
	}
	if c.Count == nil {
		return say(c.faded(), pick(c.Finish == nil, "reading…", "nothing"))
	}
	r, from := c.Count.Read, "live"
	if c.Count.Reason != record.FromServer {
		from = pick(c.Count.Reason == record.FromCache, "in cache", c.Count.Name)
	}
	if r.Value != r.Truth {
		return say(term.Warn, fmt.Sprintf("%s %s ≠ %s in truth", record.Number(r.Value), from, record.Number(r.Truth)), fmt.Sprintf("%s %s ≠ %s", record.Number(r.Value), from, record.Number(r.Truth)))
	}
	return say(c.faded(), fmt.Sprintf("%s %s, at %s", record.Number(r.Value), from, c.Count.At.Stamp()), record.Number(r.Value)+" "+from)
}

func (c column) decided() cell {
	if c.Pass == nil || c.Count == nil && !c.Loop.Trusting {
		return cell{}
	}
	// A pass that fails or crashes never makes all the calls that it meant to.
	var gap int
	if !c.Loop.Trusting {
		gap = int(math.Round(c.believedSpec() - c.Count.Read.Value))
	}
	switch style := c.faded(); {
	case c.Plan.Creates > 0:
		return say(style, fmt.Sprint("create ", max(c.Plan.Creates, gap)))
	case c.Plan.Deletes > 0:
		return say(style, fmt.Sprint("delete ", max(c.Plan.Deletes, -gap)))
	case gap != 0:
		return say(style, "to hold back")
	default:
		return say(style, "nothing to do")
	}
}

func (c column) called() cell {
	var made []string
	for _, calls := range []struct {
		n    int
		verb string
	}{{c.Calls.Creates, "create"}, {c.Calls.Deletes, "delete"}, {c.Calls.Others, "status write"}} {
		if calls.n > 0 {
			made = append(made, record.Plural(calls.n, calls.verb))
		}
	}
	switch {
	case c.Pass == nil:
		return cell{}
	case c.Pending != nil:
		return say(term.Accent, fmt.Sprintf("%s %s, awaiting the reply", c.Pending.Verb, c.Pending.Kind), c.Pending.Verb+"…")
	case c.Finish != nil && c.Finish.Type == record.Crash:
		return say(term.Warn, "cut off by the crash", "cut off")
	case c.Failure != nil:
		return say(term.Warn, c.Failure.Verb+": "+c.Failure.Error, c.Failure.Error)
	case made == nil:
		return say(term.Dim, "no writes")
	default:
		return say(c.faded(), strings.Join(made, ", "), made[0])
	}
}
