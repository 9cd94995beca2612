package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// asked tells what the pass has asked Postgres and its collector, and the answers.
func (c column) asked(rows int) []cell {
	answers := c.Answers(c.State)
	switch waiting := c.Pending != nil && c.Pending.Kind == record.Postgres && !c.Pending.IsWrite(); {
	case c.Pass == nil:
		return []cell{say(term.Dim, "no pass yet")}
	case waiting && (rows == 1 || len(answers) == 0):
		return []cell{say(term.Accent, c.Pending.Name+", awaiting the answer", c.Pending.Name+"…")}
	case len(answers) == 0:
		return []cell{say(term.Dim, pick(c.Finish == nil, "nothing yet", "nothing"))}
	}
	var cells []cell
	for ; len(answers) > 0 && len(cells) < rows-1; answers = answers[1:] {
		cells = append(cells, c.answers(answers[:1]))
	}
	if len(answers) > 0 {
		cells = append(cells, c.answers(answers))
	}
	return cells
}

// answers words some in one cell. A failure goes before all else.
func (c column) answers(answers []*record.Event) cell {
	var all, names []string
	var failed []*record.Event
	for _, e := range answers {
		name := pick(e.Reason == record.FromCollector, "collector", e.Name)
		if all = append(all, name+": "+cmp.Or(e.Error, e.Text)); !slices.Contains(names, name) {
			names = append(names, name)
		}
		if e.Error != "" {
			failed = append(failed, e)
		}
	}
	switch whole := strings.Join(all, "; "); {
	case len(answers) == 1:
		return say(pick(failed == nil, c.faded(), term.Warn), whole)
	case failed == nil:
		return say(c.faded(), whole, strings.Join(names, ", "), record.Plural(len(answers), "answer"))
	case len(failed) == 1:
		one := cmp.Or(failed[0].Name, "collector") + ": " + failed[0].Error
		return say(term.Warn, whole, one+"; "+record.Plural(len(answers)-1, "answer"), one)
	default:
		some := fmt.Sprintf("%d of %d", len(failed), len(answers))
		return say(term.Warn, whole, some+" failed: "+failed[0].Error, some+" failed")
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
		if call.Kind == record.Postgres { // the name first, or "follow db-0" would say the opposite
			long, short = append(long, call.Name+": "+cmp.Or(call.Text, call.Verb)), append(short, call.Name+": "+call.Verb)
		} else {
			long, short = append(long, words(" ", call.Verb, call.Kind, call.Name)), append(short, call.Verb+" "+cmp.Or(call.Name, call.Kind))
		}
	}
	style, outcome, mark := term.Plain, "", ""
	switch {
	case last.Error != "":
		style, outcome, mark = term.Warn, " ✗ "+last.Error, " ✗"
	case last == c.Pending:
		style, outcome, mark = term.Accent, ", awaiting the reply", "…"
	case last.Type == record.Call:
		style, outcome, mark = term.Warn, ", cut off by the crash", " ✗"
	}
	var ago string
	if last != c.Pending && c.Now-last.At >= record.Late {
		style, ago = pick(style == term.Plain, term.Dim, style), ", "+(c.Now-last.At).String()+" ago"
	}
	var cells []cell
	for ; len(long) > 1 && len(cells) < rows-1; long, short = long[1:], short[1:] {
		cells = append(cells, say(pick(ago == "", term.Plain, term.Dim), long[0], short[0]))
	}
	if len(long) == 0 {
		return nil // only a damaged recording has a reply with no call
	}
	n := len(long) - 1
	others := pick(n > 0, fmt.Sprintf("%d more; ", n), "")
	return append(cells, say(style, strings.Join(long, "; ")+outcome+ago, strings.Join(short, "; ")+outcome+ago,
		others+long[n]+outcome+ago, long[n]+outcome+ago, long[n]+mark+ago, short[n]+mark+ago, short[n]+mark))
}
