package tui

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
)

// logView holds the log's search text and filter.
type logView struct {
	searchText, filter string
	// filtered are each lane's lines that pass the filter.
	filtered [][]record.ID
}

func (v *logView) lines(t *runIndex, lane int) []record.ID {
	if v.filter == "" {
		return t.lanes[lane].lines
	}
	return v.filtered[lane]
}

func (v *logView) refilter(t *runIndex) {
	v.filtered = nil
	for _, k := range t.lanes {
		if v.filter != "" {
			v.filtered = append(v.filtered, k.linesWith(v.filter))
		}
	}
}

// linesWith returns the events whose line contains a text, including events that the log normally leaves out.
func (k *laneIndex) linesWith(text string) []record.ID {
	var lines []record.ID
	for i := range k.Events {
		if e := &k.Events[i]; e.Salient() && k.lineContains(e.ID, text) {
			lines = append(lines, e.ID)
		}
	}
	return lines
}

// lineContains reports whether an event's line contains a text, ignoring case.
func (k *laneIndex) lineContains(id record.ID, text string) bool {
	e := k.Event(id)
	return strings.Contains(strings.ToLower(e.Actor+" "+k.Describe(e)), strings.ToLower(text))
}

// linesDone counts the selected lane's lines up to the cursor.
func (m *model) linesDone() int {
	n, _ := slices.BinarySearch(m.log.lines(m.runIndex, m.lane), record.ID(m.selected().Position(m.cursor)+1))
	return n
}

// current returns the event on the log's last line, or nil.
func (m *model) current() *record.Event {
	if done := m.linesDone(); done > 0 {
		return m.selected().Event(m.log.lines(m.runIndex, m.lane)[done-1])
	}
	return nil
}

func (m *model) drawLog(l layout) []string {
	k, lines, done := m.selected(), m.log.lines(m.runIndex, m.lane), m.linesDone()
	title := newRow(m.width).add(term.Dim, "─ log of ").add(term.Plain, k.Name+" ")
	switch {
	case m.log.filter != "":
		title.add(term.Warn, "with “"+m.log.filter+"” ")
	case k.Fleet != nil && k.Fleet.Abridged:
		title.add(term.Dim, "without per-cluster events: use --cluster NAME ")
	case m.IsCutShort():
		title.add(term.Warn, "(the recording was full at "+m.When(m.Horizon())+") ")
	case k.hasIdle:
		title.add(term.Dim, pick(k.decider != "", "without repeated decisions ", "without idle reconciles "))
	}
	rows, timeWidth := make([]string, 1+l.logRows), report.TimeWidth(m.Clock, m.Duration)
	rows[0] = title.rule().String()
	if m.log.filter != "" && done == 0 {
		rows[1] = newRow(m.width).add(term.Dim, pick(len(lines) == 0, " No event matches.", " None so far; ↓ goes to the first.")+" Esc clears the filter.").String()
	}
	for i, id := range lines[max(done-l.logRows, 0):done] {
		e := k.Event(id)
		text, indent := report.Phrase(k.Lane, e)
		r := newRow(m.width).add(term.Accent, pick(id == lines[done-1], "▸", " ")).add(term.Dim, term.Right(m.Fixed(e.At), timeWidth)+" ")
		r.within(r.used+10, func() { r.add(term.Dim, k.actorLabel(e.Actor)) })
		rows[1+i] = r.to(r.used+1+indent).add(report.Style(e), text).String()
	}
	return rows
}

func (m *model) askSearch() {
	m.ask("Search the log for", "", "n and N then go from match to match", withoutCommand(func(text string) error {
		m.log.searchText = text
		m.search(forward)
		return nil
	}))
}

func (m *model) search(way direction) {
	if m.log.searchText == "" {
		m.notice = "Press / to search the log."
		return
	}
	k, lines := m.selected(), m.log.lines(m.runIndex, m.lane)
	for i := m.linesDone() - 1 + int(way); i >= 0 && i < len(lines); i += int(way) {
		if k.lineContains(lines[i], m.log.searchText) {
			m.goTo(k.Cursor(k.Event(lines[i])))
			return
		}
	}
	m.notice = "No " + pick(way == forward, "later", "earlier") + " event of " + k.Name + " has “" + m.log.searchText + "”."
}

func (m *model) askFilter() {
	m.ask("Show only the events with", m.log.filter, "leave it empty to show all events", withoutCommand(func(text string) error {
		m.log.filter = text
		m.log.refilter(m.runIndex)
		return nil
	}))
}
