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
func inputSections(t *runIndex, events, reads priority) (sections []section) {
	watches := t.any(func(k *laneIndex) bool { return len(k.Loop.Watches) > 0 })
	switch {
	case watches && t.Controlled() == "": // with no count to believe in, its cache is its whole belief
		sections = append(sections, rowOf(essential, "cache", column.cache))
	case watches:
		sections = append(sections, blockOf(pick(reads > spare, optional, events), "in flight", column.inFlight, rowRequest{rank: lowest, rows: pick(reads < spare, 3, 0), leastWidth: roomyLaneWidth}))
	}
	sections = append(sections, rowOf(events, "queue", column.queue))
	if t.any(func(k *laneIndex) bool { return k.reconciles && !k.Owns(k.decider) }) {
		sections = append(sections, rowOf(reads, "read", column.read))
	}
	if t.any(func(k *laneIndex) bool { return k.queriesPeers }) {
		sections = append(sections, blockOf(pick(t.decides(), spare, important), "asked", column.answerCells, rowRequest{rank: spare, rows: 2}))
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
		return newCell(term.Warn, "none: it is down")
	case len(c.stale) > 1:
		return newCell(term.Warn, joinNonEmpty("; ", fmt.Sprintf("%s (%d objects differ)", c.stale[0], len(c.stale)), stopped), joinNonEmpty("; ", record.Plural(len(c.stale), "stale object"), stopped))
	case len(c.stale) == 1:
		return newCell(term.Warn, joinNonEmpty("; ", c.stale[0].String(), stopped))
	default:
		return newCell(pick(stopped == "", term.Plain, term.Warn), joinNonEmpty("; ", pick(len(c.Cache) == 0, "empty", "up to date"), stopped))
	}
}

// read shows the most informative read of the current or last reconcile.
func (c column) read() cell {
	if c.Reconcile == nil {
		return newCell(term.Dim, "no reconcile yet")
	}
	reads := slices.DeleteFunc(c.Steps(c.State), func(e *record.Event) bool { return e.Type != record.Read || replay.IsAnswer(e) })
	trigger := c.Event(c.Reconcile.Cause)
	switch {
	case len(reads) > 0:
		return c.readCell(slices.MaxFunc(reads, func(a, b *record.Event) int { return cmp.Compare(readImportance(a), readImportance(b)) }))
	case trigger != nil && trigger.Type == record.Deliver:
		short := trigger.Name + " " + trigger.Verb
		if v := c.Version(trigger.Version); v != nil && v.Change != "" {
			short = v.Change
		}
		return newCell(c.faded(), "the event "+c.Subject(trigger), c.Subject(trigger), short)
	default:
		return newCell(c.faded(), pick(c.Finish == nil, "reading…", "nothing"))
	}
}

// readImportance ranks a read. A stale read ranks highest, then the read of the controlled count, then any list.
func readImportance(read *record.Event) int {
	return pick(read.IsAnomaly(), 4, 0) + pick(read.Signal != "", 2, 0) + pick(read.Verb == "list", 1, 0)
}

func (c column) readCell(e *record.Event) cell {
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
		return newCell(style, long+at, long, pick(len(r.Versions) == 0, "no ", "")+e.Name+", "+from+pick(e.IsAnomaly(), " ≠", ""))
	case r.Value != r.Truth:
		truth := " ≠ " + record.Number(r.Truth)
		return newCell(style, long, value+" "+from+truth+" actual", value+" "+from+truth)
	case e.Kind != "":
		count := record.Count(int(r.Value), e.Kind) + " " + from
		return newCell(style, long+at, count+at, count, value+" "+from)
	default:
		return newCell(style, value+" "+from+at, value+" "+from)
	}
}

// answerCells shows the answers that the reconcile got from components other than the API server, with one row for each
// component while rows remain.
func (c column) answerCells(rows int) []cell {
	replies := byRespondent(slices.DeleteFunc(c.Steps(c.State), func(e *record.Event) bool { return !replay.IsAnswer(e) }))
	var awaited []cell
	if p := c.Pending; p != nil && p.Peer != "" && !p.IsWrite() {
		awaited = []cell{newCell(term.Accent, p.Peer+", awaiting the answer", "awaiting "+p.Peer)}
	}
	rows -= len(awaited)
	switch {
	case c.Down != nil:
		return []cell{newCell(term.Warn, "nothing: it is down", "nothing (down)")}
	case c.Reconcile == nil:
		return []cell{newCell(term.Dim, "no reconcile yet")}
	case awaited != nil && (rows == 0 || len(replies) == 0):
		return awaited
	case len(replies) == 0:
		return []cell{newCell(term.Dim, pick(c.Finish == nil, "nothing yet", "nothing"))}
	}
	var cells []cell
	for ; len(replies) > 1 && len(cells) < rows-1; replies = replies[1:] {
		cells = append(cells, c.replies(replies[:1]))
	}
	cells = slices.Concat(cells, []cell{c.replies(replies)}, awaited)
	cells[0] = c.withAge(cells[0])
	return cells
}

// withAge prefixes a cell with the age of the reconcile, if there is room. A controller that last checked an hour ago
// knows only what was true then.
func (c column) withAge(plain cell) cell {
	if c.Finish == nil || c.Now-c.Finish.At < record.FromSeconds(1) {
		return plain
	}
	var wordings []string
	for _, w := range plain.wordings {
		wordings = append(wordings, (c.Now-c.Finish.At).String()+" ago: "+w)
	}
	return newCell(plain.style, append(wordings, pick(c.width < roomyLaneWidth, plain.wordings, nil)...)...)
}

// reply holds all of one peer's answers in a reconcile.
type reply struct {
	from    string
	answers []string
	// failure is the error of a request that the peer did not answer.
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
		if r, answers := &replies[i], cmp.Or(e.Error, e.Text); !slices.Contains(r.answers, answers) {
			r.answers, r.failure = append(r.answers, answers), cmp.Or(e.Error, r.failure)
		}
	}
	return replies
}

// replies formats several replies in one cell. If the text must be shortened, failures are kept.
func (c column) replies(replies []reply) cell {
	var all, names []string
	var failed []reply
	for _, r := range replies {
		all, names = append(all, r.from+": "+strings.Join(r.answers, "; ")), append(names, r.from)
		if r.failure != "" {
			failed = append(failed, r)
		}
	}
	switch whole := strings.Join(all, "; "); {
	case len(failed) > 1:
		some := fmt.Sprintf("%d of %d", len(failed), len(replies))
		return newCell(term.Warn, whole, some+" failed: "+failed[0].failure, some+" failed")
	case len(failed) == 1:
		failure := failed[0].from + ": " + failed[0].failure
		return newCell(term.Warn, whole, failure+pick(len(replies) > 1, "; the rest answered", ""), failure)
	case len(replies) == 1:
		return newCell(c.faded(), whole)
	default:
		return newCell(c.faded(), whole, strings.Join(names, ", ")+" answered", fmt.Sprint(len(replies), " answered"))
	}
}
