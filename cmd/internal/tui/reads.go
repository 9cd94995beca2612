package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// inputSections are the rows for what reaches the controller: its events, its queue and its reads.
func inputSections(t *take, events, reads rank) (sections []section) {
	watches := t.any(func(k *track) bool { return len(k.Loop.Watches) > 0 })
	switch {
	case watches && t.Controlled() == "": // with no count to believe in, its cache is its whole belief
		sections = append(sections, rowOf(essential, "cache", column.cache))
	case watches:
		sections = append(sections, blockOf(pick(reads > spare, optional, events), "in flight", column.inFlight, claim{rank: luxury, rows: pick(reads < spare, 3, 0), leastWidth: roomyLaneWidth}))
	}
	sections = append(sections, rowOf(events, "queue", column.queue))
	if t.any(func(k *track) bool { return k.reconciles && !k.Owns(k.decider) }) {
		sections = append(sections, rowOf(reads, "read", column.read))
	}
	if t.any(func(k *track) bool { return k.asks }) {
		sections = append(sections, blockOf(pick(t.decides(), spare, important), "asked", column.asked, claim{rank: spare, rows: 2}))
	}
	return sections
}

// cache says how the controller's cache differs from the API server.
func (c column) cache() cell {
	var stopped string
	if len(c.Stops) > 0 {
		stopped = "the " + c.Stops[0].Kind + " watch is " + watchState(c.Stops[0])
	}
	switch {
	case c.Down != nil:
		return say(term.Warn, "none: it is down")
	case len(c.stale) > 1:
		return say(term.Warn, words("; ", fmt.Sprintf("%s (%d objects differ)", c.stale[0], len(c.stale)), stopped), words("; ", record.Plural(len(c.stale), "stale object"), stopped))
	case len(c.stale) == 1:
		return say(term.Warn, words("; ", c.stale[0].String(), stopped))
	default:
		return say(pick(stopped == "", term.Plain, term.Warn), words("; ", pick(len(c.Cache) == 0, "empty", "up to date"), stopped))
	}
}

// read gives the most telling read of the current reconcile or the last.
func (c column) read() cell {
	if c.Reconcile == nil {
		return say(term.Dim, "no reconcile yet")
	}
	reads := slices.DeleteFunc(c.Steps(c.State), func(e *record.Event) bool { return e.Type != record.Read || replay.IsAnswer(e) })
	told := c.Event(c.Reconcile.Cause)
	switch {
	case len(reads) > 0:
		return c.reading(slices.MaxFunc(reads, func(a, b *record.Event) int { return cmp.Compare(interest(a), interest(b)) }))
	case told != nil && told.Type == record.Deliver:
		short := told.Name + " " + told.Verb
		if v := c.Version(told.Version); v != nil && v.Change != "" {
			short = v.Change
		}
		return say(c.faded(), "the event "+c.Subject(told), c.Subject(told), short)
	default:
		return say(c.faded(), pick(c.Finish == nil, "reading…", "nothing"))
	}
}

// interest ranks a read: one that was wrong, then the one that the controller counts by, then any list.
func interest(read *record.Event) int {
	return pick(read.IsAnomaly(), 4, 0) + pick(read.Signal != "", 2, 0) + pick(read.Verb == "list", 1, 0)
}

func (c column) reading(e *record.Event) cell {
	r, style := e.Read, pick(e.IsAnomaly(), term.Warn, c.faded())
	value, from := record.Number(r.Value), e.Name
	switch e.Reason {
	case record.FromServer:
		from = "live"
	case record.FromCache:
		from = "in cache"
	default:
	}
	long, at := strings.TrimSpace(c.Describe(e)), ", at "+c.run.Stamp(e.At)
	switch {
	case e.Verb == "get" && e.Kind != "":
		return say(style, long+at, long, pick(len(r.Versions) == 0, "no ", "")+e.Name+", "+from+pick(e.IsAnomaly(), " ≠", ""))
	case r.Value != r.Truth:
		truth := " ≠ " + record.Number(r.Truth)
		return say(style, long, value+" "+from+truth+" in truth", value+" "+from+truth)
	case e.Kind != "":
		count := record.Count(int(r.Value), e.Kind) + " " + from
		return say(style, long+at, count+at, count, value+" "+from)
	default:
		return say(style, value+" "+from+at, value+" "+from)
	}
}

// asked tells what the reconcile has asked of anything but the API server, and the answers: a row
// to each that was asked, as far as they go.
func (c column) asked(rows int) []cell {
	replies := byRespondent(slices.DeleteFunc(c.Steps(c.State), func(e *record.Event) bool { return !replay.IsAnswer(e) }))
	var awaited []cell
	if p := c.Pending; p != nil && p.Peer != "" && !p.IsWrite() {
		awaited = []cell{say(term.Accent, p.Peer+", awaiting the answer", "awaiting "+p.Peer)}
	}
	rows -= len(awaited)
	switch {
	case c.Down != nil:
		return []cell{say(term.Warn, "nothing: it is down", "nothing (down)")}
	case c.Reconcile == nil:
		return []cell{say(term.Dim, "no reconcile yet")}
	case awaited != nil && (rows == 0 || len(replies) == 0):
		return awaited
	case len(replies) == 0:
		return []cell{say(term.Dim, pick(c.Finish == nil, "nothing yet", "nothing"))}
	}
	var cells []cell
	for ; len(replies) > 1 && len(cells) < rows-1; replies = replies[1:] {
		cells = append(cells, c.replies(replies[:1]))
	}
	cells = slices.Concat(cells, []cell{c.replies(replies)}, awaited)
	cells[0] = c.dated(cells[0])
	return cells
}

// dated leads a cell with the age of the reconcile, where there is room: a controller
// that has not looked for an hour knows only what was true then.
func (c column) dated(plain cell) cell {
	if c.Finish == nil || c.Now-c.Finish.At < record.FromSeconds(1) {
		return plain
	}
	var wordings []string
	for _, w := range plain.wordings {
		wordings = append(wordings, (c.Now-c.Finish.At).String()+" ago: "+w)
	}
	return say(plain.style, append(wordings, pick(c.width < roomyLaneWidth, plain.wordings, nil)...)...)
}

// reply is all that one peer said in a reconcile.
type reply struct {
	from string
	said []string
	// failure is the error of a question that it did not answer.
	failure string
}

func byRespondent(answers []*record.Event) []reply {
	var replies []reply
	for _, e := range answers {
		from := cmp.Or(e.Peer, string(e.Reason))
		i := slices.IndexFunc(replies, func(r reply) bool { return r.from == from })
		if i < 0 {
			i, replies = len(replies), append(replies, reply{from: from})
		}
		if r, said := &replies[i], cmp.Or(e.Error, e.Text); !slices.Contains(r.said, said) {
			r.said, r.failure = append(r.said, said), cmp.Or(e.Error, r.failure)
		}
	}
	return replies
}

// replies words some in one cell. A failure goes before all else.
func (c column) replies(replies []reply) cell {
	var all, names []string
	var failed []reply
	for _, r := range replies {
		all, names = append(all, r.from+": "+strings.Join(r.said, "; ")), append(names, r.from)
		if r.failure != "" {
			failed = append(failed, r)
		}
	}
	switch whole := strings.Join(all, "; "); {
	case len(failed) > 1:
		some := fmt.Sprintf("%d of %d", len(failed), len(replies))
		return say(term.Warn, whole, some+" failed: "+failed[0].failure, some+" failed")
	case len(failed) == 1:
		failure := failed[0].from + ": " + failed[0].failure
		return say(term.Warn, whole, failure+pick(len(replies) > 1, "; the rest answered", ""), failure)
	case len(replies) == 1:
		return say(c.faded(), whole)
	default:
		return say(c.faded(), whole, strings.Join(names, ", ")+" answered", fmt.Sprint(len(replies), " answered"))
	}
}
