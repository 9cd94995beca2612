package plots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// firingGroup is an instant at which timeline entries fired.
type firingGroup struct {
	at record.Time
	// entries are the entries that fire here for the first time in the figure.
	entries []record.Entry
}

// firingGroups returns the disturbances and notes of the lanes and times shown.
func (f *figure) firingGroups() []firingGroup {
	firings, _ := signal.Firings(f.run, f.lanes)
	var moments []firingGroup
	seen := map[int]bool{}
	for _, x := range firings {
		if x.At < f.From || x.At > f.To {
			continue
		}
		if len(moments) == 0 || moments[len(moments)-1].at != x.At {
			moments = append(moments, firingGroup{at: x.At})
		}
		if m := &moments[len(moments)-1]; !seen[x.Entry] {
			seen[x.Entry], m.entries = true, append(m.entries, f.run.Timeline[x.Entry])
		}
	}
	return moments
}

// describe returns an entry's action. It adds the lanes if only some of those shown have the entry, and the
// condition if the text stays short.
func (f *figure) describe(e record.Entry) string {
	const mostCharacters = 75
	text := e.What
	affected := slices.DeleteFunc(namesOf(f.lanes), func(name string) bool { return !slices.Contains(e.Lanes, name) })
	if len(affected) > 0 && len(affected) < len(f.lanes) {
		text += " (in " + strings.Join(affected, ", ") + ")"
	}
	if e.When != "" && len(text+e.When) <= mostCharacters {
		text += ", " + e.When
	}
	return text
}

// notice is a line of the strip of text above a time axis.
type notice struct {
	at     record.Time
	text   string
	isNote bool
	// joined are the actions that share the line with the one in its text.
	joined []string
	box    scene.Box
}

// line returns the text with the first shown of the joined actions, and a count of the rest.
func (n notice) line(shown int) string {
	parts := append([]string{n.text}, n.joined[:shown]...)
	if rest := len(n.joined) - shown; rest > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(parts, "; ")
}

// fitted returns the longest line that fits a width. It adds actions one at a time, because there may be thousands.
func (n notice) fitted(st scene.Style, width float64) string {
	if whole := n.line(len(n.joined)); st.Measure(whole) <= width {
		return whole
	}
	shown := 0
	for shown < len(n.joined) && st.Measure(n.line(shown+1)) <= width {
		shown++
	}
	return n.line(shown)
}

// notices returns the lines of the strip, up to a limit. If there are too many, notes are dropped before actions.
func (f *figure) notices(moments []firingGroup, most int) []notice {
	var notices []notice
	for _, m := range moments {
		var actions []string
		var notes []notice
		for _, e := range m.entries {
			if e.What != "" {
				actions = append(actions, f.describe(e))
			}
			if e.Note != "" {
				notes = append(notes, notice{at: m.at, text: e.Note, isNote: true})
			}
		}
		if len(strings.Join(actions, "; ")) > 100 && len(actions) < most {
			for _, action := range actions {
				notices = append(notices, notice{at: m.at, text: action})
			}
		} else if actions != nil {
			notices = append(notices, notice{at: m.at, text: actions[0], joined: actions[1:]})
		}
		notices = append(notices, notes...)
	}
	if len(notices) > most && slices.ContainsFunc(notices, func(n notice) bool { return !n.isNote }) {
		notices = slices.DeleteFunc(notices, func(n notice) bool { return n.isNote })
	}
	if len(notices) > most {
		return abridged(notices, most, f.blamedInstants(moments))
	}
	return notices
}

// blamedInstants returns when the timeline did what led to the worst finding of each highlighted lane: the entries
// that the diagnosis blames, and the last one before the finding began.
func (f *figure) blamedInstants(moments []firingGroup) map[record.Time]bool {
	blamed := map[record.Time]bool{}
	for _, l := range f.lanes {
		worst := f.diagnosis(l).Worst()
		if worst == nil || !f.isHighlighted(l) {
			continue
		}
		for _, entry := range f.diagnosis(l).Blame(worst).Entries {
			blamed[l.Firings[entry-1].First] = true
		}
		for _, m := range slices.Backward(moments) {
			if m.at <= worst.From && m.entries != nil {
				blamed[m.at] = true
				break
			}
		}
	}
	return blamed
}

// abridged returns most lines: those at the blamed instants, then the earliest, and one that counts the rest.
func abridged(notices []notice, most int, blamed map[record.Time]bool) (lines []notice) {
	kept := map[int]bool{}
	for _, wanted := range []bool{true, false} {
		for i, n := range notices {
			if blamed[n.at] == wanted && len(kept) < most-1 {
				kept[i] = true
			}
		}
	}
	rest, things := 0, 0
	for i, n := range notices {
		if !kept[i] && things == 0 {
			rest = len(lines)
		}
		if kept[i] || things == 0 {
			lines = append(lines, n)
		}
		if !kept[i] {
			things += 1 + len(n.joined)
		}
	}
	lines[rest].text, lines[rest].joined = fmt.Sprintf("%d more events follow", things), nil
	if rest < len(lines)-1 {
		lines[rest].text = fmt.Sprintf("the first of %d other events", things)
	}
	return lines
}

// strip writes the timeline's actions above a time axis, each beside the vertical line of its instant, and reserves
// the room for them. The earliest is highest, so that no line crosses a text.
func (f *figure) strip(a *scene.Axis, moments []firingGroup, most int) {
	const gap, least = 14, leastSize + 2
	notices := f.notices(moments, most)
	for i := range notices {
		n := &notices[i]
		st := f.plain(smallSize+2, f.ink.Ink)
		if n.isNote {
			st = f.plain(smallSize, f.ink.Muted)
		}
		if i == 0 || notices[i-1].at != n.at {
			n.text = f.run.Short(n.at) + ": " + n.text
		}
		at, align, width := scene.Pt(a.X(n.at)+gap, f.room.Top+st.Leading()/2), scene.Left, f.room.Right-a.X(n.at)-gap
		if left := a.X(n.at) - gap - f.room.Left; f.plain(least, f.ink.Ink).Measure(n.line(len(n.joined))) > width && left > width { // on the left it may cross earlier lines
			at.X, align, width = a.X(n.at)-gap, scene.Right, left
		}
		st, lines := st.Shrink(n.fitted(f.plain(least, f.ink.Ink), width), width, 1, least)
		n.box = f.Pen().From(n.at).Named("notice").Text(st, at, align, strings.Join(lines, ""))
		f.room.Top += f.plain(smallSize+2, f.ink.Ink).Leading()
	}
	if len(notices) > 0 {
		f.room.Top += 16
	}
	for i, n := range notices {
		if i > 0 && notices[i-1].at == n.at {
			continue
		}
		stem := scene.Box{Left: a.X(n.at), Top: n.box.Top, Right: a.X(n.at), Bottom: f.room.Top}
		if !f.Free(stem.Grow(2), scene.Label) {
			stem.Bottom = n.box.Bottom // a later text is in the way, so the line resumes below the strip
		}
		f.Pen().From(n.at).As(scene.Guide).Line(f.firingInk(), scene.Pt(stem.Left, stem.Top), scene.Pt(stem.Left, stem.Bottom))
	}
}

func (f *figure) firingInk() scene.Ink { return scene.Stroke(f.faint(0.45), 2) }

// firingLines draws a vertical line at each instant, from top to bottom. A repeated entry gets only a tick, and no
// tick if it would touch the previous one.
func (f *figure) firingLines(a *scene.Axis, moments []firingGroup, top, bottom float64) {
	taken := 0.0
	for _, m := range moments {
		x, from := a.X(m.at), top
		if m.entries == nil {
			from = bottom - 14
		}
		if m.entries != nil && x-taken >= 1 || x-taken >= 6 {
			f.Pen().From(m.at).As(scene.Guide).Named("moment").Line(f.firingInk(), scene.Pt(x, from), scene.Pt(x, bottom))
			taken = x
		}
	}
}
