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

// countingBands are the rows of a lane whose plant is Pods alone.
func countingBands(podRows, flightRows int) []band {
	return []band{
		single("spec", column.spec), single("truth", column.truth), single("believes", column.believes),
		{"Pods", podRows, column.pods}, {"in flight", flightRows, column.inFlight}, single("queue", column.queue),
		single("read", column.read), single("decided", column.decided), single("called", column.called),
	}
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
	count := record.Number(have) + pick(c.counted == "replicas", "", " "+c.counted)
	switch {
	case have < want:
		return say(term.Bad, fmt.Sprintf("%s, %s short", count, record.Number(want-have)), count)
	case have > want && c.surges():
		return say(term.Plain, fmt.Sprintf("%s, a surge of %s", count, record.Number(have-want)), count)
	case have > want:
		return say(term.Bad, fmt.Sprintf("%s, %s too many", count, record.Number(have-want)), count)
	default:
		return say(term.Good, count)
	}
}

// surges reports whether a rollout is under way, which may have more Pods than the spec.
func (c column) surges() bool {
	updated := c.run.Series(c.Lane, "updated")
	return updated != nil && c.Value(updated) < c.Value(c.output)
}

func (c column) believes() cell {
	seen, have, unit := c.Value(c.belief), c.Value(c.output), ""
	if !c.run.Believes(c.Lane, c.counted) { // its count is then of the Pods that exist, and is held against those
		have, unit = c.Value(c.run.Series(c.Lane, "replicas")), pick(seen == 1, " exists", " exist")
	}
	switch {
	case c.Down != nil:
		return say(term.Warn, "nothing: it is down", "nothing (down)")
	case c.Started > 0 && c.Counted == nil && !c.Loop.Trusting:
		return say(term.Warn, "nothing since its restart", "nothing yet")
	case c.Made != 0 && c.Counted != nil && !c.Counted.Amiss() && seen+float64(c.Made) == have: // its count was right, and it knows what it did
		return say(term.Plain, fmt.Sprintf("%s, and then %+d", record.Number(seen), c.Made))
	case seen != have:
		return say(term.Warn, fmt.Sprintf("%s ≠ %s%s", record.Number(seen), record.Number(have), pick(unit == "", "", " Pods")))
	default:
		return say(term.Plain, record.Number(seen)+unit)
	}
}

func (c column) glyph(v *record.Version) string {
	if c.FalselyReady(v) {
		return "†"
	}
	switch v.State {
	case "Ready":
		return "●"
	case "Starting", "ContainerCreating", "Init":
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
	pods := slices.DeleteFunc(slices.Clone(c.Store), func(v *record.Version) bool { return !v.IsPod() })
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
	return say(c.faded(), fmt.Sprintf("%s %s, at %s", record.Number(r.Value), from, c.run.Stamp(c.Count.At)), record.Number(r.Value)+" "+from)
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
	case c.Throttled != nil:
		return say(term.Warn, c.Throttled.Verb+" waits for the rate limit", "rate limited")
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
