package plots

import (
	"math"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
)

// The scale covers only part of an unstable lane's range. This file marks where the lane leaves it.

// mostExits is how many times a lane is drawn leaving the scale. Its later oscillations would be dense vertical
// lines that hide the other lanes.
const mostExits = 6

// hasLeft reports whether a lane's line ends off the scale, or is no longer drawn.
func (p *panel) hasLeft(s *laneLine) bool {
	end := min(p.To, s.End)
	return s.clipped && (s.path[len(s.path)-1].X < p.axis.X(end) || !p.scale.holds(p.series(s.Lane).At(end)))
}

// exits returns the last two points of each part of a line that leaves the scale.
func (p *panel) exits(s *laneLine) [][]scene.Point {
	var exits [][]scene.Point
	for _, part := range s.parts {
		if n := len(part); n > 1 && part[n-1].X < p.axis.X(s.End) {
			exits = append(exits, part[n-2:])
		}
	}
	return exits
}

// drawOffScaleArrows puts an arrowhead where a lane leaves the scale.
func (p *panel) drawOffScaleArrows(s *laneLine) {
	for _, exit := range p.exits(s) {
		at := exit[1]
		dx, dy := at.X-exit[0].X, at.Y-exit[0].Y
		reach := (9 + 2.6*p.lineWidth) / math.Hypot(dx, dy)
		s.pen.From(p.axis.Time(at.X)).Named("escape").Arrow(scene.Stroke(p.laneStyle(s.Lane).Color, p.lineWidth), at, scene.Pt(at.X+dx*reach, at.Y+dy*reach))
	}
}

// labelOffScale labels a lane as unstable, beside the first exit that has room.
func (p *panel) labelOffScale(s *laneLine, st scene.Style) {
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
	st.Bold, st.Color = true, p.laneStyle(s.Lane).Color
	left := signal.Escape(p.series(s.Lane), p.scale.extent(), p.From, min(p.To, s.End))
	pen := s.pen.From(left).Named("escape")
	placed := pen.Place(st, "unstable: off the scale", p.box, spots)
	if !placed {
		pen.Place(st, "unstable", p.box, spots)
	}
}
