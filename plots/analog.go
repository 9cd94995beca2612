package plots

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// This file draws continuous signals.

func (p *panel) isAnalog() bool { return p.signal.Smooth }

func (p *panel) line(l *record.Lane, name string) []signal.Corner {
	return signal.Line(p.run.Series(l, name), p.From, min(p.To, l.End), p.axis.Span(resolution/2))
}

// traceLine converts a line to a curve. The parts that are off the scale are not drawn.
func (p *panel) traceLine(line []signal.Corner) curve {
	place := func(line []signal.Corner) []scene.Point {
		var c curve
		for _, corner := range line {
			c.add(scene.Pt(p.axis.X(corner.At), p.scale.y(min(max(corner.Value, p.scale.least), p.scale.greatest))))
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

// annotateAnalog draws all the lines before any label, so that the labels can avoid them.
func (p *panel) annotateAnalog(setpoint curve, st scene.Style) {
	subject := p.lines[slices.IndexFunc(p.lines, func(s *laneLine) bool { return slices.Contains(s.lanes, p.subject) })]
	measured, limits := p.drawMeasured(subject), p.drawLimits()
	for _, s := range p.lines {
		p.drawOffScaleArrows(s)
	}
	p.markIncidents(st)
	for _, s := range p.lines {
		p.labelOffScale(s, st)
	}
	p.markLandmarks(st)
	p.labelTarget(setpoint, st)
	for _, limit := range limits {
		rule := p.traceLine(p.level(limit.Value))
		p.Pen().Named("limit").Place(st, limit.Label+" "+record.Value(limit.Value).Format(p.signal.Unit), p.box, rule.spots(st.Size/2+10))
	}
	p.labelMeasured(subject, measured, st)
}

// labelTarget labels the setpoint at its final value. If oscillating lanes leave no room there, the label is attached
// to the setpoint's last corner by a leader line.
func (p *panel) labelTarget(setpoint curve, st scene.Style) {
	if len(setpoint.path) < 2 {
		return
	}
	pen, last := p.Pen().Along(p.axis).Named("setpoint"), curve{path: setpoint.path[len(setpoint.path)-2:]}
	reach, name := st.Size/2+p.lineWidth+16, cmp.Or(p.signalHeading(p.signal.Setpoint), "target")
	placed := pen.Place(st, name, p.box, last.spots(reach))
	if !placed {
		corner, out := last.path[0], math.Copysign(1, last.path[0].Y-p.scale.y(0)-0.5)
		placed = p.placeCallout(p.Pen().From(p.axis.Time(corner.X)).Named("setpoint"), st, name, corner, out)
		if !placed {
			pen.Place(st, name, p.box, setpoint.spots(reach))
		}
	}
}

// level returns a line at one value, across the times shown.
func (p *panel) level(v float64) []signal.Corner {
	return []signal.Corner{{At: p.From, Value: v}, {At: p.To, Value: v}}
}

// drawLimits draws a line at each limit that the panel's signal reached, and returns those limits.
func (p *panel) drawLimits() (limits []record.Guide) {
	for _, s := range p.lines {
		for _, held := range signal.AtLimits(p.run, s.Lane, p.signal.Name) {
			if p.scale.holds(held.Value) && !slices.Contains(limits, held.Guide) {
				limits = append(limits, held.Guide)
				p.Pen().As(scene.Guide).Named("limit").Line(scene.Stroke(p.ink.Muted, 2, 5, 4), p.traceLine(p.level(held.Value)).path...)
			}
		}
	}
	return limits
}
