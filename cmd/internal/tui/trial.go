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

// fitTrial returns the rows used by a real reconciler's lane, whose objects are of any kinds.
func (l *layout) fitTrial(room int) int {
	const fixed, mostObjects = 6, 12
	bands := []band{
		single("store", func(c column) cell { return standingCell(c.Census(c.Lane)) }),
		{"latest", min(max((room-fixed)/2, 1), mostObjects), column.latest},
		single("cache", func(c column) cell {
			s := c.Freshness(c.run, c.Lane)
			return say(pick(s.Bad, term.Warn, term.Plain), s.Text)
		}),
		single("queue", column.queue), single("pass", column.pass), single("read", column.reads), single("wrote", column.changes),
	}
	l.bands = func([]column) []band { return bands }
	return heightOf(bands)
}

// latest lists the objects that were written last, each beside what the cache has of it.
func (c column) latest(rows int) (cells []cell) {
	objects := slices.SortedFunc(slices.Values(c.Store), func(a, b *record.Version) int { return cmp.Compare(b.ResourceVersion, a.ResourceVersion) })
	objects = slices.DeleteFunc(objects, c.IsScenery)
	off := c.Discrepancies(c.run, c.Lane)
	for _, v := range objects[:min(rows, len(objects))] {
		name, i := v.Kind+" "+v.Name, slices.IndexFunc(off, func(d replay.Discrepancy) bool { return d.Stored == v })
		text := name + ": " + cmp.Or(v.Change, "created")
		if i < 0 {
			cells = append(cells, say(term.Plain, text))
			continue
		}
		lag := pick(off[i].Cached == nil, " ≠ not in the cache", " ≠ older in the cache")
		cells = append(cells, say(term.Warn, text+lag, name+lag))
	}
	return cells
}

func (c column) pass() cell {
	if c.Pass == nil {
		return say(term.Dim, "none yet")
	}
	text := fmt.Sprintf("%s, at %s", c.Pass.Name, c.run.Stamp(c.Pass.At))
	switch wake := c.Event(c.Pass.Cause); {
	case c.Finish != nil && c.Finish.Type == record.Crash:
		return say(term.Warn, text+", cut off by the crash")
	case c.Finish != nil && c.Finish.Error != "":
		return say(term.Warn, text+", failed: "+c.Finish.Error)
	case wake != nil:
		text += ", woken by " + wake.Reason.Waker()
	}
	return say(c.faded(), text)
}

// soFar returns those of the pass's events up to the cursor that match.
func (c column) soFar(match func(*record.Event) bool) (events []*record.Event) {
	if c.Pass == nil {
		return nil
	}
	for id := c.Pass.ID; int(id) <= c.Position && (c.Finish == nil || id <= c.Finish.ID); id++ {
		if e := c.Event(id); match(e) {
			events = append(events, e)
		}
	}
	return events
}

// reads has the pass's first stale read, or else its last.
func (c column) reads() cell {
	reads := c.soFar(func(e *record.Event) bool { return e.Type == record.Read && e.Pass == c.Pass.ID })
	if len(reads) == 0 {
		return say(term.Dim, pick(c.Pass == nil, "", "nothing"))
	}
	if i := slices.IndexFunc(reads, func(e *record.Event) bool { return e.Read.Stale }); i >= 0 {
		return say(term.Warn, strings.TrimSpace(c.Describe(reads[i])))
	}
	last := strings.TrimSpace(c.Describe(reads[len(reads)-1]))
	return say(c.faded(), last+pick(len(reads) > 1, fmt.Sprintf(", the last of %d reads", len(reads)), ""), last)
}

func (c column) changes() cell {
	var made []string
	for _, e := range c.soFar(func(e *record.Event) bool {
		call := c.Event(e.Cause)
		return e.Type == record.Change && call != nil && call.Type == record.Call && call.Pass == c.Pass.ID
	}) {
		made = append(made, c.Label(e)+" "+e.Verb)
	}
	brief, style := record.Plural(len(made), "change"), c.faded()
	var also string
	switch {
	case c.Pass == nil:
		return cell{}
	case c.Failure != nil:
		also, style = strings.TrimSpace(c.Describe(c.Failure)), term.Warn
	case c.Pending != nil:
		also, style = "a reply is awaited", term.Accent
	case made == nil:
		return say(term.Dim, "nothing")
	}
	return say(style, words("; ", strings.Join(made, ", "), also), words("; ", pick(made == nil, "", brief), also))
}

// stepOnTrial marks each write, and each one's arrival if that is late.
func (k *track) stepOnTrial() {
	for i := range k.Events {
		if e := &k.Events[i]; e.Type == record.Change || e.Type == record.Cache && e.Wait >= record.Late || e.Type == record.Read && e.Read.Stale {
			k.steps = append(k.steps, e.At)
		}
	}
}

// needsTheTest refuses what would run a trial again, and reports whether it has.
func (m *model) needsTheTest(deed string) bool {
	if m.Trial == nil {
		return false
	}
	m.page("This needs the test", func(width int) []term.Line {
		lines := term.Paragraph(term.Plain, "This is a recording of a Go test. Only the test has the reconciler, so the stepper cannot "+deed+
			". Change the Faults or the Steps of its Scenario, or the file that it replays.", 0, width)
		words, command, _ := strings.Cut(m.Trial.Rerun(), "\n")
		lines = append(append(lines, term.Line{}), term.Paragraph(term.Plain, words, 0, width)...)
		for command = strings.TrimSpace(term.Clean(command)); command != ""; {
			var head string
			if head, command = term.Cut(command, width-1); command != "" { // as a shell takes it
				head += `\`
			}
			lines = append(lines, term.Line{Style: term.Accent, Text: head})
		}
		return lines
	})
	return true
}
