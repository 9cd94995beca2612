package plots

import (
	"math"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
)

// An unstable lane is given only so much of the scale. This file shows it leaving.

// mostExits is how often a lane is followed off the scale and back. Its later
// swings would be a fence of upright lines, in front of the other lanes.
const mostExits = 6

// hasLeft reports whether a strand ends off the scale, or is no longer followed.
func (p *panel) hasLeft(s *strand) bool {
	end := min(p.To, s.End)
	return s.clipped && (s.path[len(s.path)-1].X < p.axis.X(end) || !p.scale.holds(p.series(s.Lane).At(end)))
}

// exits returns the last two points of each part of a strand that leave the scale.
func (p *panel) exits(s *strand) [][]scene.Point {
	var exits [][]scene.Point
	for _, part := range s.parts {
		if n := len(part); n > 1 && part[n-1].X < p.axis.X(s.End) {
			exits = append(exits, part[n-2:])
		}
	}
	return exits
}

// drawEscapes puts an arrowhead where a lane leaves the scale.
func (p *panel) drawEscapes(s *strand) {
	for _, exit := range p.exits(s) {
		at := exit[1]
		dx, dy := at.X-exit[0].X, at.Y-exit[0].Y
		reach := (9 + 2.6*p.lineWidth) / math.Hypot(dx, dy)
		s.pen.From(p.axis.Time(at.X)).Named("escape").Arrow(scene.Stroke(p.look(s.Lane).Color, p.lineWidth), at, scene.Pt(at.X+dx*reach, at.Y+dy*reach))
	}
}

// nameEscape says why a lane leaves the scale, beside the first exit with room.
func (p *panel) nameEscape(s *strand, st scene.Style) {
	if !s.clipped {
		return
	}
	var spots []scene.Spot
	for _, exit := range p.exits(s) {
		at := exit[1]
		out := math.Copysign(st.Size, at.Y-p.box.Centre().Y)
		for _, y := range []float64{at.Y + 0.7*out, at.Y, at.Y - out} {
			spots = append(spots, scene.Right.At(at.X-34, y), scene.Left.At(at.X+40, y))
		}
	}
	spots = append(spots, scene.Centre.At(p.box.Centre().X, p.box.Top+st.Size/2+2))
	st.Bold, st.Color = true, p.look(s.Lane).Color
	left := signal.Escape(p.series(s.Lane), p.scale.extent(), p.From, min(p.To, s.End))
	pen := s.pen.From(left).Named("escape")
	_ = pen.Place(st, "unstable: off the scale", p.box, spots) || pen.Place(st, "unstable", p.box, spots)
}
