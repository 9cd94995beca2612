package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

func (f *figure) severityInk(m severity) scene.Ink {
	switch m {
	case severityBad:
		return scene.Ink{Fill: f.ink.Tint(f.ink.Alarm, 0.2), Stroke: f.ink.Alarm, Width: 2}
	case severityWarning:
		return scene.Ink{Fill: f.ink.Tint(f.ink.Notice, 0.15), Stroke: f.ink.Notice, Width: 1.5, Dash: []float64{4, 3}}
	default:
		return scene.Ink{Fill: f.faint(0.07), Stroke: f.faint(0.3), Width: 1}
	}
}

// merged joins segments of the same severity that are too short to tell apart, and keeps the text of the longest.
// Bad segments come last, so that nothing covers their minimum width.
func merged(spans []segment, resolution record.Time) []segment {
	var bySeverity [severityBad + 1][]segment
	var longest [severityBad + 1]record.Time
	for _, s := range spans {
		own, length := bySeverity[s.severity], s.To-s.From
		if n := len(own) - 1; n >= 0 && s.From-own[n].To < resolution/2 && min(length, own[n].To-own[n].From) < resolution {
			own[n].To = s.To
			if length > longest[s.severity] {
				own[n].text, own[n].brief, longest[s.severity] = s.text, s.brief, length
			}
		} else {
			bySeverity[s.severity], longest[s.severity] = append(own, s), length
		}
	}
	return slices.Concat(bySeverity[:]...)
}

// drawSegments fills a box with a ribbon's segments, and labels each segment.
func (f *figure) drawSegments(r ribbon, axis *scene.Axis, b scene.Box, prefix string) {
	pen, st := f.penFor(r.lane), f.plain(min(smallSize, 0.78*b.Height()), f.ink.Ink)
	spans := merged(r.segments, axis.Span(6))
	for _, s := range spans {
		pen.From(s.From).As(scene.Backdrop).Along(axis).Named("standing "+r.name).Rect(f.segmentInk(s), band(axis, s.stretch, b.Top, b.Bottom))
	}
	barOf := func(s segment) scene.Box {
		bar := band(axis, s.stretch, b.Top, b.Bottom)
		bar.Left, bar.Right = max(bar.Left, b.Left), min(bar.Right, b.Right)
		return bar
	}
	write := func(s segment, wordings [][]string) bool {
		own, bar := st, barOf(s)
		reach := bar
		if s.severity == severityBad {
			own.Color = f.ink.Alarm
		}
		if s.severity == severityBad || r.overflows {
			reach = beside(spans, s, axis, bar, isNarrow(bar, st))
		}
		c, fits := fitLabel(bar, reach, own, wordings)
		if !fits {
			return false
		}
		return pen.From(s.From).Named("standing").Place(c.style, c.text, b.Grow(6), []scene.Spot{c.spot})
	}
	last, described := spans[max(len(spans)-40, 0):], false
	for _, s := range slices.Backward(last) {
		described = write(s, r.wordings(s, prefix, isNarrow(barOf(s), st))) || described
	}
	for i := 0; i < len(last) && !described; i++ { // use a shortened text only if the ribbon would have none
		described = write(last[i], last[i].openings(prefix))
	}
}

// wordings returns the possible labels of a segment, in groups from the most to the least complete.
func (r ribbon) wordings(s segment, prefix string, narrow bool) [][]string {
	brief := cmp.Or(s.brief, s.text)
	named := slices.Compact([]string{prefix + s.text, prefix + brief})
	switch { // with no prefix, its neighbours name the lane
	case prefix == "":
	case s.brief != "" && r.roster:
		named = append(named, brief)
	case len(r.segments) > 1 && !narrow:
		return [][]string{named, {brief}}
	}
	return [][]string{named}
}

// openings returns a segment's text cut at the end of each clause, longest first. A cut anywhere else could mislead,
// as "1…" does for 100.
func (s segment) openings(prefix string) (ranks [][]string) {
	for i := len(s.text) - 2; i > 0; i-- {
		if next := s.text[i : i+2]; next == ", " || next == "; " {
			ranks = append(ranks, []string{prefix + s.text[:i]})
		}
	}
	return ranks
}

// segmentPad is the padding between the edge of a segment and its label.
const segmentPad = 8

func isNarrow(bar scene.Box, st scene.Style) bool { return bar.Width()-2*segmentPad < 5*st.Size }

// beside returns how far a segment's label may extend on each side: up to the next segment that is not normal or
// that shows an active copy. A label between two such segments would seem to describe the gap, so it goes there only
// if its own segment is too narrow for any text.
func beside(spans []segment, s segment, axis *scene.Axis, bar scene.Box, narrow bool) scene.Box {
	free := scene.Box{Left: axis.Left, Right: axis.Right}
	for _, other := range spans {
		if taken := other.severity != severityNormal || other.soleCopy > 0; taken && other.From >= s.To {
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

// segmentLabel is a segment's label, with the style and position in which it fits.
type segmentLabel struct {
	text  string
	style scene.Style
	spot  scene.Spot
}

// fitLabel returns the first wording that fits in a bar or within reach of it. It prefers a smaller font to a less
// complete wording.
func fitLabel(bar, reach scene.Box, st scene.Style, ranks [][]string) (segmentLabel, bool) {
	y := bar.Centre().Y
	places := []struct {
		width float64
		spot  scene.Spot
	}{
		{bar.Width(), scene.Left.At(bar.Left+segmentPad, y)},
		{reach.Right - bar.Right, scene.Left.At(bar.Right+segmentPad, y)},
		{bar.Left - reach.Left, scene.Right.At(bar.Left-segmentPad, y)},
	}
	small := st
	small.Size = min(st.Size, leastSize)
	for _, wordings := range ranks {
		for _, style := range []scene.Style{st, small} {
			for _, text := range wordings {
				width := style.Measure(text) + 2*segmentPad
				for _, p := range places {
					if width <= p.width {
						return segmentLabel{text, style, p.spot}, true
					}
				}
			}
		}
	}
	return segmentLabel{}, false
}
