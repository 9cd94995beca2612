package plots

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// drawMeasured draws what a controller measured, if that is often enough apart
// from the truth to be seen, and returns its curve.
func (p *panel) drawMeasured(s *laneLine) curve {
	const probes = 200
	seen := beliefOf(p.run, s.Lane, p.signal.Name)
	if seen == nil || len(s.path) == 0 {
		return curve{}
	}
	truth, reach, apart := p.series(s.Lane), p.axis.Span(1.5*p.lineWidth), 0
	for i := range record.Time(probes) {
		t := p.From + (min(p.To, s.End)-p.From)/probes*i
		least, greatest := truth.Range(max(t-reach, 0), min(t+reach, s.End))
		if y := p.scale.y(seen.At(t)); p.scale.holds(seen.At(t)) && (y > p.scale.y(least)+p.lineWidth || y < p.scale.y(greatest)-p.lineWidth) {
			apart++
		}
	}
	if apart < probes/50 {
		return curve{}
	}
	// After a lane has left the scale, a second oscillating line would only hide the other lanes.
	until := signal.Escape(truth, p.scale.extent(), p.From, min(p.To, s.End))
	c, color := p.traceLine(signal.Line(seen, p.From, until, p.axis.Span(resolution/2))), p.laneStyle(s.Lane).Color
	pen, ink := s.pen.Along(p.axis).Named("belief "+s.Name), scene.Stroke(color, thinnest+0.5, 1, 1.3)
	if p.isNoisy(c) { // a dotted line of noise would hide the true line
		pen, ink = pen.As(scene.Backdrop), scene.Stroke(p.ink.Tint(color, 0.3), 2)
	}
	c.draw(pen, ink)
	return c
}

func (p *panel) isNoisy(c curve) bool { return c.length() > 6*p.box.Width() }

// labelMeasured labels the measured curve on its right, where a delayed measurement is clear of the true line.
func (p *panel) labelMeasured(s *laneLine, c curve, st scene.Style) {
	st.Color = p.laneStyle(s.Lane).Color
	pen := s.pen.Along(p.axis).Named("belief")
	if p.isNoisy(c) {
		pen.Place(st, "measured, with noise", p.box, p.besideNoise(c, st))
		return
	}
	var spots []scene.Spot
	for i := 0; i < len(c.path); i += len(c.path)/120 + 1 {
		if at := c.path[i]; math.Abs(at.Y-s.yAt(at.X)) > st.Size && at.Y > p.scale.top && at.Y < p.scale.bottom {
			away := math.Copysign(st.Size/2+8, at.Y-s.yAt(at.X))
			spots = append(spots, scene.Left.At(at.X+18, at.Y), scene.Left.At(at.X+10, at.Y+away))
		}
	}
	pen.Place(st, "measured", p.box, spots)
}

// besideNoise returns places just above and below each quarter of a band of noise.
// The band is a backdrop, which a label would otherwise be free to cover.
func (p *panel) besideNoise(c curve, st scene.Style) []scene.Spot {
	var spots []scene.Spot
	for part := range slices.Chunk(c.path, len(c.path)/4+1) {
		top, bottom := part[0].Y, part[0].Y
		for _, at := range part {
			top, bottom = min(top, at.Y), max(bottom, at.Y)
		}
		x := (part[0].X + part[len(part)-1].X) / 2
		spots = append(spots, scene.Centre.At(x, top-st.Size/2-4), scene.Centre.At(x, bottom+st.Size/2+4))
	}
	return spots
}
