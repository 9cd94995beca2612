package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// mainLane returns the lane that a figure is about: the first that it highlights, or else the worst.
func mainLane(r *record.Recording, o Options) *record.Lane {
	for _, name := range o.Highlight {
		if l := laneNamed(r, name); l != nil {
			return l
		}
	}
	return diagnosis.WorstLane(r)
}

// focus returns the lane that the figure is about if it is shown, and otherwise the first.
func (f *figure) focus() *record.Lane {
	if f.main == nil {
		f.main = mainLane(f.run, f.Options)
	}
	return preferred(f.lanes, f.main)
}

// colorsEachLane reports whether every lane has a colour of its own.
func (f *figure) colorsEachLane() bool {
	return slices.Contains(f.Highlight, AllLanes) && laneNamed(f.run, AllLanes) == nil
}

// isHighlighted reports whether a lane is drawn in colour.
func (f *figure) isHighlighted(l *record.Lane) bool {
	return l == f.focus() || slices.Contains(f.Highlight, l.Name) || f.colorsEachLane()
}

// laneStyle returns how a lane is drawn. A highlighted lane has the colour of its verdict, so that a colour means
// the same in every figure, and any other lane is grey. A sound lane is blue and not green, which some readers cannot
// tell from red.
func (f *figure) laneStyle(l *record.Lane) theme.Lane {
	look := f.ink.Lane(l.Position)
	if f.colorsEachLane() {
		return look
	}
	if !f.ink.Dashed || l == f.focus() {
		look.Dash = nil
	}
	switch verdict := l.Summary.Verdict; {
	case !f.isHighlighted(l) && f.ink.Dashed: // the highlights of such a theme are dark greys
		look.Color = f.ink.Tint(f.ink.Muted, 0.65)
	case !f.isHighlighted(l):
		look.Color = f.ink.Tint(f.ink.Muted, 0.78)
	case verdict == record.Failed || verdict == record.Degraded:
		look.Color = f.ink.Mark(verdict)
	default:
		look.Color = f.ink.Calm
	}
	return look
}
