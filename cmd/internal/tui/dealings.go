package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// asked tells what the pass has asked Postgres and its collector, and the answers:
// a row to each that was asked, as far as they go.
func (c column) asked(rows int) []cell {
	replies := byRespondent(c.Answers(c.State))
	var awaited []cell
	if p := c.Pending; p != nil && p.Kind == record.Postgres && !p.IsWrite() {
		awaited = []cell{say(term.Accent, p.Name+", awaiting the answer", "awaiting "+p.Name)}
	}
	switch rows -= len(awaited); {
	case c.Down != nil:
		return []cell{say(term.Warn, "nothing: it is down", "nothing (down)")}
	case c.Pass == nil:
		return []cell{say(term.Dim, "no pass yet")}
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

// dated leads a cell with the age of the pass, where there is room: a controller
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

// reply is all that one instance, or the collector, said in a pass.
type reply struct {
	from, said string
	// failure is the error of a question that it did not answer.
	failure string
}

func byRespondent(answers []*record.Event) []reply {
	var replies []reply
	for _, e := range answers {
		from := pick(e.Reason == record.FromCollector, "collector", e.Name)
		i := slices.IndexFunc(replies, func(r reply) bool { return r.from == from })
		if i < 0 {
			i, replies = len(replies), append(replies, reply{from: from})
		}
		if r, said := &replies[i], cmp.Or(e.Error, e.Text); !strings.Contains(r.said, said) {
			r.said, r.failure = words("; ", r.said, said), cmp.Or(e.Error, r.failure)
		}
	}
	return replies
}

// replies words some in one cell. A failure goes before all else.
func (c column) replies(replies []reply) cell {
	var all, names []string
	var failed []reply
	for _, r := range replies {
		if all, names = append(all, r.from+": "+r.said), append(names, r.from); r.failure != "" {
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

func (c column) told(rows int) []cell { return c.writes(c.Told, rows) }

func (c column) wrote(rows int) []cell { return c.writes(c.Wrote, rows) }

// writes tells what the last pass to change anything did, up to a call or its
// reply. Most passes change nothing, and would otherwise wipe it at once.
func (c column) writes(last *record.Event, rows int) []cell {
	if last == nil {
		return []cell{say(term.Dim, "nothing yet")}
	}
	var long, short []string
	for _, call := range c.Writes(last) {
		l, s := c.deed(call)
		long, short = append(long, l), append(short, s)
	}
	if long == nil {
		return nil // only a damaged recording has a reply with no call
	}
	style, outcome, mark := term.Plain, "", ""
	switch {
	case last.Error != "":
		style, outcome, mark = term.Warn, " ✗ "+last.Error, " ✗"
	case last == c.Pending:
		style, outcome, mark = term.Accent, ", awaiting the reply", "…"
	case last.Type == record.Call:
		style, outcome, mark = term.Warn, ", with no reply before the crash", " ?"
	}
	var ago string
	if last != c.Pending && c.Now-last.At >= record.Late {
		style, ago = pick(style == term.Plain, term.Dim, style), ", "+(c.Now-last.At).String()+" ago"
	}
	var cells []cell
	for ; len(long) > 1 && len(cells) < rows-1; long, short = long[1:], short[1:] {
		cells = append(cells, say(pick(ago == "", term.Plain, term.Dim), long[0], short[0]))
	}
	n := len(long) - 1
	return append(cells, say(style, strings.Join(long, "; ")+outcome+ago, strings.Join(short, "; ")+outcome+ago,
		long[n]+outcome+ago, long[n]+mark+ago, long[n]+mark, short[n]+outcome+ago, short[n]+mark+ago, short[n]+mark))
}

// deed words a call at two lengths. A write that has landed is told by what it changed.
func (c column) deed(call *record.Event) (long, short string) {
	if call.Kind == record.Postgres { // the name first, or "follow db-0" would say the opposite
		return call.Name + ": " + cmp.Or(call.Text, call.Verb), call.Name + ": " + call.Verb
	}
	if call.Kind == record.Cloud {
		return "cloud: " + cmp.Or(call.Text, call.Verb), call.Verb + " " + call.Name
	}
	long, short = words(" ", call.Verb, call.Kind, call.Name), call.Verb+" "+cmp.Or(call.Name, call.Kind)
	for _, e := range c.Events[call.ID:c.Position] {
		switch {
		case e.Pass == call.Pass || e.At > call.At+call.Wait:
			return long, short
		case e.Type != record.Change || e.Cause != call.ID || e.Kind != call.Kind:
		case e.Verb != record.Modified || call.Verb == "delete":
			return words(" ", call.Verb, e.Kind, e.Name), call.Verb + " " + e.Name
		case e.Kind == record.SpecKind: // its name says nothing, and the change is all there is to tell
			return e.Text, strings.TrimPrefix(e.Text, "status says ")
		default:
			return e.Name + ": " + e.Text, short
		}
	}
	return long, short
}
