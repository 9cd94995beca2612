package plots

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// This file draws the signals that move smoothly.

func (p *panel) isAnalog() bool { return p.signal.Smooth }

func (p *panel) line(l *record.Lane, name string) []signal.Corner {
	return signal.Line(p.run.Series(l, name), p.From, min(p.To, l.End), p.axis.Span(grain/2))
}

// traceLine returns the curve of a line, which is not drawn where it is off the scale.
func (p *panel) traceLine(line []signal.Corner) curve {
	place := func(line []signal.Corner) []scene.Point {
		var c curve
		for _, corner := range line {
			c.add(scene.Pt(p.axis.X(corner.At), p.scale.y(min(max(corner.Value, p.scale.least), p.scale.greatest))), scene.Point{}, p.axis)
		}
		return c.path
	}
	c := curve{path: place(line)}
	c.clipped = slices.ContainsFunc(line, func(corner signal.Corner) bool { return !p.scale.holds(corner.Value) })
	if c.clipped {
		parts := signal.Clip(line, p.scale.extent().Least, p.scale.extent().Greatest)
		for _, part := range parts[:min(len(parts), mostExits)] {
			c.parts = append(c.parts, place(part))
		}
		if len(parts) > mostExits {
			last := parts[mostExits-1][len(parts[mostExits-1])-1]
			c.path = place(append(slices.DeleteFunc(line, func(corner signal.Corner) bool { return corner.At >= last.At }), last))
		}
	}
	return c
}

// layerStrands keeps every lane on its true values. One that a later lane would
// hide for most of its length is drawn wider, and shows as a rim.
func (p *panel) layerStrands() []*strand {
	const probes, rim = 100, 6
	hides := func(a, b *strand) bool {
		x, y, near := p.series(a.Lane), p.series(b.Lane), 0
		for i := range record.Time(probes) {
			if t := p.From + (p.To-p.From)/probes*i; math.Abs(p.scale.y(x.At(t))-p.scale.y(y.At(t))) < p.lineWidth {
				near++
			}
		}
		return near >= 0.97*probes
	}
	for i, s := range slices.Backward(p.strands) {
		s.width = p.lineWidth
		for _, over := range p.strands[i+1:] {
			if hides(over, s) {
				s.width = max(s.width, min(over.width+rim, p.lineWidth+3*rim))
			}
		}
	}
	return p.strands
}

// annotateAnalog draws all the lines before any label, which must keep clear of them.
func (p *panel) annotateAnalog(setpoint curve, st scene.Style) {
	subject := p.strands[slices.IndexFunc(p.strands, func(s *strand) bool { return s.Lane == p.subject })]
	measured, limits := p.drawMeasured(subject), p.drawLimits()
	for _, s := range p.strands {
		p.drawEscapes(s)
	}
	p.markIncidents(st)
	for _, s := range p.strands {
		p.nameEscape(s, st)
	}
	p.markLandmarks(st)
	p.nameTarget(setpoint, st)
	for _, limit := range limits {
		rule := p.traceLine(p.level(limit.Value))
		p.Pen().Named("limit").Place(st, limit.Label+" "+record.Value(limit.Value).Format(p.signal.Unit), p.box, rule.spots(st.Size/2+10))
	}
	p.nameMeasured(subject, measured, st)
}

// nameTarget labels the setpoint where it ends up. Lanes that swing about it may
// leave no room beside it, and it is then called out from its last corner.
func (p *panel) nameTarget(setpoint curve, st scene.Style) {
	if len(setpoint.path) < 2 {
		return
	}
	pen, last := p.Pen().Along(p.axis).Named("setpoint"), curve{path: setpoint.path[len(setpoint.path)-2:]}
	reach, name := st.Size/2+p.lineWidth+16, cmp.Or(p.signal.Setpoint, "target")
	if !pen.Place(st, name, p.box, last.spots(reach)) {
		corner, out := last.path[0], math.Copysign(1, last.path[0].Y-p.scale.y(0)-0.5)
		_ = p.callOut(p.Pen().From(p.axis.Time(corner.X)).Named("setpoint"), st, name, corner, out) || pen.Place(st, name, p.box, setpoint.spots(reach))
	}
}

// level returns a line at one value, across the times shown.
func (p *panel) level(v float64) []signal.Corner {
	return []signal.Corner{{At: p.From, Value: v}, {At: p.To, Value: v}}
}

// drawLimits rules the limits that the panel's signal stood at, and returns them.
func (p *panel) drawLimits() (limits []record.Guide) {
	for _, s := range p.strands {
		for _, held := range signal.AtLimits(p.run, s.Lane, p.signal.Name) {
			if p.scale.holds(held.Value) && !slices.Contains(limits, held.Guide) {
				limits = append(limits, held.Guide)
				p.Pen().As(scene.Guide).Named("limit").Line(scene.Stroke(p.ink.Muted, 2, 5, 4), p.traceLine(p.level(held.Value)).path...)
			}
		}
	}
	return limits
}
