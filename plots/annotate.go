package plots

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// annotate adds what there is room for: beliefs, incidents, overshoot and settling.
func (p *panel) annotate(setpoint curve) {
	st := p.plain(min(bodySize, max(p.box.Height()/6, leastSize)), p.ink.Muted)
	if p.isAnalog() {
		p.annotateAnalog(setpoint, st)
		return
	}
	var beliefLine *laneLine
	var beliefs []curve
	for _, s := range p.lines {
		if len(p.lines) == 1 || s.Lane == p.focus() {
			beliefLine, beliefs = s, p.drawBelief(s)
		}
	}
	p.markIncidents(st)
	p.labelCeiling(st)
	p.markLandmarks(st)
	reach := p.axis.Slack + st.Size/2 + 14
	p.Pen().Along(p.axis).Named("setpoint").Place(st, p.signalHeading(p.signal.Setpoint), p.box, setpoint.spots(reach))
	if beliefLine == nil {
		return
	}
	named := "what " + beliefLine.Name + " believed"
	placed := p.labelBelief(beliefLine, beliefs, st, named, "believed")
	// A belief may run along another lane's line all the way. A label with the lane's name is clear even there.
	st.Color = p.laneStyle(beliefLine.Lane).Color
	for i := 0; i < len(beliefs) && !placed && len(p.lines) > 1; i++ {
		c := beliefs[i]
		spots := append(c.spots(reach), scene.Right.At(c.path[len(c.path)-1].X, c.path[len(c.path)-1].Y+reach))
		placed = beliefLine.pen.From(p.axis.Time(c.path[0].X)).Along(p.axis).Named("belief").Place(st, named, p.box, spots)
	}
}

// labelBelief labels a lane's belief curve with the first of the texts that fits, and reports whether one did.
func (p *panel) labelBelief(beliefLine *laneLine, beliefs []curve, st scene.Style, texts ...string) bool {
	reach := p.axis.Slack + st.Size/2 + 14
	// A label beside a belief that runs under a solid line would seem to name that line.
	lines := make([]scene.Mark, len(p.lines))
	for i, s := range p.lines {
		lines[i] = scene.Mark{Path: s.path, Ink: scene.Ink{Width: p.lineWidth}}
	}
	st.Color = p.laneStyle(beliefLine.Lane).Color
	for _, text := range texts {
		for _, c := range beliefs {
			var flanks, near, far []scene.Spot
			for _, part := range c.clearOf(lines) {
				flanks, near, far = append(flanks, part.flanks()...), append(near, part.spots(st.Size/2+10)...), append(far, part.spots(reach)...)
			}
			from := p.axis.Time(c.path[0].X)
			placed := beliefLine.pen.From(from).Along(p.axis).Named("belief").Place(st, text, p.box, slices.Concat(flanks, near, far))
			if placed {
				return true
			}
		}
	}
	return false
}

// labelCeiling labels the first ceiling that has room for it.
func (p *panel) labelCeiling(st scene.Style) {
	for _, s := range p.lines {
		placed := s.pen.Along(p.axis).Named("ceiling").Place(st, p.signalHeading(p.signal.Ceiling), p.box, s.ceiling.spots(st.Size/2+10))
		if placed {
			return
		}
	}
}

// drawBelief draws the count that a controller believed, wherever that was wrong for long enough to see. It returns
// those curves, the longest first.
func (p *panel) drawBelief(s *laneLine) []curve {
	believed := beliefOf(p.run, s.Lane, p.signal.Name)
	if believed == nil || len(s.path) == 0 {
		return nil
	}
	seen, truth := visible(believed, p.axis, s.End), visible(p.series(s.Lane), p.axis, s.End)
	step, end := p.axis.Span(1), min(p.To, s.End)
	var curves []curve
	for t := p.From; t < end; t += step {
		from := t
		differs := func(t record.Time) bool { return seen.At(t) != truth.At(t) }
		for t < end && (differs(t) || t > from && differs(min(t+resolution*step, end))) { // continue past points where the two lines only cross
			t += step
		}
		if t-from < 2*resolution*step {
			continue
		}
		from = max(from-step, p.From) // start earlier, to show the belief leaving the true line
		part := *p.axis
		part.From, part.To, part.Left, part.Right = from, min(t, end), p.axis.X(from), p.axis.X(t)
		c := trace(visible(seen, &part, t), &part, p.scale, end)
		c.blocks = nil // solid blocks would look like the true line
		c.draw(s.pen.Along(p.axis).Named("belief "+s.Name), scene.Stroke(p.laneStyle(s.Lane).Color, max(0.7*p.lineWidth, 4), 1, 1.3))
		curves = append(curves, c)
	}
	length := func(c curve) float64 { return c.path[len(c.path)-1].X - c.path[0].X }
	curves = slices.DeleteFunc(curves, func(c curve) bool { return len(c.path) < 2 })
	slices.SortStableFunc(curves, func(a, b curve) int { return cmp.Compare(length(b), length(a)) })
	return curves[:min(len(curves), 4)]
}
