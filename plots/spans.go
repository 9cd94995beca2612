package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

func (f *figure) moodInk(m mood) scene.Ink {
	switch m {
	case amiss:
		return scene.Ink{Fill: f.ink.Tint(f.ink.Alarm, 0.2), Stroke: f.ink.Alarm, Width: 2}
	case brewing:
		return scene.Ink{Fill: f.ink.Tint(f.ink.Notice, 0.15), Stroke: f.ink.Notice, Width: 1.5, Dash: []float64{4, 3}}
	default:
		return scene.Ink{Fill: f.faint(0.07), Stroke: f.faint(0.3), Width: 1}
	}
}

// merged joins the spans of one mood that are too short to tell apart, under the words
// of the longest. A bad one is drawn last, so that its least width is not covered.
func merged(spans []span, grain record.Time) []span {
	var byMood [amiss + 1][]span
	var longest [amiss + 1]record.Time
	for _, s := range spans {
		own, length := byMood[s.mood], s.To-s.From
		if n := len(own) - 1; n >= 0 && s.From-own[n].To < grain/2 && min(length, own[n].To-own[n].From) < grain {
			own[n].To = s.To
			if length > longest[s.mood] {
				own[n].text, own[n].brief, longest[s.mood] = s.text, s.brief, length
			}
		} else {
			byMood[s.mood], longest[s.mood] = append(own, s), length
		}
	}
	return slices.Concat(byMood[:]...)
}

// drawSpans fills a box with spans, and writes each one's words.
func (f *figure) drawSpans(r ribbon, axis *scene.Axis, b scene.Box, prefix string) {
	pen, st := f.penFor(r.lane), f.plain(min(smallSize, 0.78*b.Height()), f.ink.Ink)
	spans := merged(r.spans, axis.Span(6))
	for _, s := range spans {
		pen.From(s.From).As(scene.Backdrop).Along(axis).Named("standing "+r.name).Rect(f.spanInk(r, s), band(axis, s.stretch, b.Top, b.Bottom))
	}
	barOf := func(s span) scene.Box {
		bar := band(axis, s.stretch, b.Top, b.Bottom)
		bar.Left, bar.Right = max(bar.Left, b.Left), min(bar.Right, b.Right)
		return bar
	}
	write := func(s span, wordings [][]string) bool {
		own, bar := st, barOf(s)
		reach := bar
		if s.mood == amiss {
			own.Color = f.ink.Alarm
		}
		if s.mood == amiss || r.overflows {
			reach = beside(spans, s, axis, bar, isNarrow(bar, st))
		}
		c, fits := captionOf(bar, reach, own, wordings)
		return fits && pen.From(s.From).Named("standing").Place(c.style, c.text, b.Grow(6), []scene.Spot{c.spot})
	}
	last, told := spans[max(len(spans)-40, 0):], false
	for _, s := range slices.Backward(last) {
		told = write(s, r.wordings(s, prefix, isNarrow(barOf(s), st))) || told
	}
	for i := 0; i < len(last) && !told; i++ { // part of a text is only better than a ribbon with none
		told = write(last[i], last[i].openings(prefix))
	}
}

// wordings returns what may be said of a span, in ranks from the fullest down.
func (r ribbon) wordings(s span, prefix string, narrow bool) [][]string {
	brief := cmp.Or(s.brief, s.text)
	named := slices.Compact([]string{prefix + s.text, prefix + brief})
	switch { // with no prefix, its neighbours name the lane
	case prefix == "":
	case s.brief != "" && r.roster:
		named = append(named, brief)
	case len(r.spans) > 1 && !narrow:
		return [][]string{named, {brief}}
	}
	return [][]string{named}
}

// openings returns a span's text cut at the end of each clause, longest first. A cut anywhere
// else could mislead, as "1…" does for 100.
func (s span) openings(prefix string) (ranks [][]string) {
	for i := len(s.text) - 2; i > 0; i-- {
		if next := s.text[i : i+2]; next == ", " || next == "; " {
			ranks = append(ranks, []string{prefix + s.text[:i] + "…"})
		}
	}
	return ranks
}

// spanPad is between the edge of a span and its words.
const spanPad = 8

func isNarrow(bar scene.Box, st scene.Style) bool { return bar.Width()-2*spanPad < 5*st.Size }

// beside returns how far the words of a span may reach to either side, short of the next that is not
// fine or is a copy's shift. Words between two spans would seem to be about the gap, so only a span
// too narrow for any has them there.
func beside(spans []span, s span, axis *scene.Axis, bar scene.Box, narrow bool) scene.Box {
	free := scene.Box{Left: axis.Left, Right: axis.Right}
	for _, other := range spans {
		if taken := other.mood != fine || other.alone > 0; taken && other.From >= s.To {
			free.Right = min(free.Right, axis.X(other.From))
		} else if taken && other.To <= s.From {
			free.Left = max(free.Left, axis.X(other.To))
		}
	}
	if !narrow && free.Left != axis.Left {
		free.Left = bar.Left
	}
	if !narrow && free.Right != axis.Right {
		free.Right = bar.Right
	}
	return free
}

// spanCaption is the words of a span, as and where they fit.
type spanCaption struct {
	text  string
	style scene.Style
	spot  scene.Spot
}

// captionOf takes the first wording that fits in a bar or within reach of it. Smaller type comes before a lower rank.
func captionOf(bar, reach scene.Box, st scene.Style, ranks [][]string) (spanCaption, bool) {
	y := bar.Centre().Y
	places := []struct {
		width float64
		spot  scene.Spot
	}{
		{bar.Width(), scene.Left.At(bar.Left+spanPad, y)},
		{reach.Right - bar.Right, scene.Left.At(bar.Right+spanPad, y)},
		{bar.Left - reach.Left, scene.Right.At(bar.Left-spanPad, y)},
	}
	small := st
	small.Size = min(st.Size, leastSize)
	for _, wordings := range ranks {
		for _, style := range []scene.Style{st, small} {
			for _, text := range wordings {
				width := style.Measure(text) + 2*spanPad
				for _, p := range places {
					if width <= p.width {
						return spanCaption{text, style, p.spot}, true
					}
				}
			}
		}
	}
	return spanCaption{}, false
}
