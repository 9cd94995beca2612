package tui

import (
	"cmp"
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/loopsim/loopsim/cmd/internal/report"
	"github.com/loopsim/loopsim/cmd/internal/term"
	"github.com/loopsim/loopsim/sim/record"
	"github.com/loopsim/loopsim/sim/record/replay"
)

// relayout recomputes everything that depends on the layout.
func (m *model) relayout() {
	if m.runIndex != nil && !m.tooSmall() {
		m.keepLaneInView()
		m.chart = newLaneCharts(m)
	}
}

func (m *model) keepLaneInView() {
	lanes := m.layout().lanes
	m.scroll = min(max(m.scroll, m.lane-lanes+1), m.lane, len(m.lanes)-lanes)
}

// shown returns the lanes that stepping applies to.
func (m *model) shown() []*laneIndex {
	if m.focus {
		return m.lanes[m.lane : m.lane+1]
	}
	return m.lanes
}

func (m *model) View() tea.View {
	v := tea.NewView(strings.Join(m.screen(), "\n"))
	v.AltScreen, v.MouseMode = true, tea.MouseModeCellMotion
	return v
}

func (m *model) screen() []string {
	if m.tooSmall() {
		if m.width == 0 {
			return nil
		}
		return term.Wrap(fmt.Sprintf("The window is too small: loopsim needs %dx%d, and has %dx%d. Enlarge it, or press q.",
			leastWidth, leastHeight, m.width, m.height), m.width)
	}
	screen := make([]string, m.height)
	if m.runIndex != nil {
		screen = m.stepper()
	}
	if m.dialog != nil {
		return m.dialog.draw(m, screen)
	}
	return screen
}

func (m *model) stepper() []string {
	l := m.layout()
	states := make([]replay.State, l.lanes)
	for i := range states {
		states[i] = m.lanes[m.scroll+i].Seek(m.cursor)
	}
	draw := pick(m.showsCluster, m.drawClusters, m.drawLanes)
	screen := append([]string{m.header()}, draw(l, states)...)
	screen = append(screen, m.chart.draw(m, l, states)...)
	screen = append(screen, m.note(&states[m.lane-m.scroll])...)
	if l.logRows > 0 {
		screen = append(screen, m.drawLog(l)...)
	}
	return append(screen, m.footer())
}

func (m *model) header() string {
	status := m.Fixed(m.cursor.At) + pick(m.Start == nil, " of ", " until ") + m.Tick(m.Duration)
	if m.playing {
		status = "▶ " + m.speedLabel() + "  " + status
	}
	var tags string
	if n := len(m.earlier); n > 0 {
		tags += "  [" + record.Plural(n, "change") + "]"
	}
	if m.quiz != nil {
		tags += "  [" + m.quiz.score() + "]"
	}
	if m.futureHidden {
		tags += "  [future hidden]"
	}
	r := newRow(m.width)
	r.within(m.width-term.Width(status+tags)-2, func() { r.add(term.Bold, cmp.Or(m.Title, m.Name)) })
	return r.add(term.Warn, tags).add(term.Plain, "  ").add(term.Accent, status).String()
}

// note returns the rows that describe the current moment or, at the end of the lane, its summary.
func (m *model) note(s *replay.State) []string {
	k, style := m.selected(), term.Accent
	text := "Nothing has happened yet. Press → to step."
	switch {
	case k.isOver(m.cursor.At, s.Position):
		text, style = k.summaryLine(), report.VerdictStyle(k.Summary.Verdict)
	case (s.Entry == nil || s.Entry.At != m.cursor.At) && m.momentsNow() != "":
		text, style = m.momentsNow(), term.Plain
	case s.Entry != nil:
		text = m.Short(s.Entry.At) + ": " + m.entriesAt(k, s.Entry)
	case s.Position > 0:
		text = "No disturbance yet."
	}
	lines, rows := term.Wrap(text, m.width), make([]string, noteRows)
	for i := range min(len(lines), noteRows) {
		rows[i] = newRow(m.width).add(style, pick(i == noteRows-1, strings.Join(lines[i:], " "), lines[i])).String()
	}
	return rows
}

// entriesAt describes the timeline entries of one instant, up to last. It prefers their notes, because the log shows
// their actions.
func (m *model) entriesAt(k *laneIndex, last *record.Event) string {
	var actions, notes []string
	for i := k.Position(replay.Cursor{At: last.At}); i < int(last.ID); i++ {
		if e := &k.Events[i]; e.Entry > 0 {
			if entry := m.Timeline[e.Entry-1]; entry.Note != "" {
				notes = append(notes, entry.Note)
			} else {
				actions = append(actions, entry.What)
			}
		}
	}
	return cmp.Or(strings.Join(notes, " "), strings.Join(actions, "; "))
}

func (m *model) footer() string {
	r := newRow(m.width)
	switch {
	case m.notice != "":
		return r.add(term.Warn, m.notice).String()
	case m.pendingRerun != 0:
		return r.add(term.Warn, "Running it again… The keys still work.").String()
	}
	return hint(r, m.hints()).String()
}

// hints returns the most useful keys that the run offers, as many as fit.
func (m *model) hints() string {
	const last = "? help|q quit"
	decides, several, scenario := m.decides(), len(m.lanes) > 1, m.HasScenario()
	shown, room := "", m.width-term.Width(last)-3
	for _, h := range []struct {
		text    string
		offered bool
	}{
		{"→ step", true}, {"r decision", decides}, {"Space play", !decides}, {"Tab lane", several}, {pick(m.showsCluster, "m table", "m map"), true}, {"w why", true}, {"i inject", scenario},
		{"y signal", decides && hasSignals(m.runIndex)}, {"t lesson", m.Lesson != ""}, {"o objects", hasObjects(m.runIndex)}, {"v violation", len(m.verdictDrops) > 0 && m.quiz == nil && !m.futureHidden},
		{"f focus", several}, {"c change", scenario}, {"s source", hasSource(m.runIndex)}, {"↓ event", true},
	} {
		if width := term.Width(h.text) + 2; h.offered && width <= room {
			shown, room = shown+h.text+"|", room-width
		}
	}
	return shown + last
}

// hint writes keys with what they do, as "key does|key does".
func hint(r *row, hints string) *row {
	for h := range strings.SplitSeq(hints, "|") {
		i := strings.LastIndexByte(h, ' ')
		r.add(term.Bold, h[:i]).add(term.Dim, h[i:]+"  ")
	}
	return r
}
