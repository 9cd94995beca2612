package plots

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// panel is one chart of a response figure: a signal, in some lanes.
type panel struct {
	*figure
	signal  record.Signal
	strands []*strand
	// subject is the lane whose spans are shown.
	subject *record.Lane
	box     scene.Box
	axis    *scene.Axis
	scale   scale
	// left and labelRight are where the panel's labels begin and end.
	left, labelRight float64
	// pitch is the distance between strands that coincide.
	lineWidth, pitch float64
}

// strand is one lane's line in a panel.
type strand struct {
	*record.Lane
	pen   scene.Pen
	nudge scene.Point
	width float64
	curve
	// ceiling is the most that the signal could have been, if another says so.
	ceiling curve
}

// series returns the panel's signal in a lane.
func (p *panel) series(l *record.Lane) record.Series { return p.run.Series(l, p.signal.Name) }

// valuesWidth is the room that the labels of the value axis take. They stand
// clear of the widest that the setpoint's band can be.
func (p *panel) valuesWidth() float64 {
	widest := record.Value(p.scale.greatest).Format(p.scale.unit)
	if p.scale.unit.IsTime() {
		widest = "00m00s"
	} else if p.scale.unit.IsSize() || p.scale.unit.IsShare() { // a lower tick may be longer than the top one
		widest = "000Mi"
	}
	if p.isAnalog() && !p.scale.unit.IsTime() { // and a fraction, or a negative one
		for most := range 8 {
			for _, v := range p.scale.roundValues(most + 1) {
				if text := record.Value(v).Exact(p.scale.unit); len(text) > len(widest) {
					widest = text
				}
			}
		}
	}
	return p.plain(bodySize, p.ink.Ink).Measure(widest) + min(float64(len(p.strands)), 8)*thickest*strandPitch/2 + 12
}

func (p *panel) nameAxis(top, bottom float64) {
	text := p.signal.Name
	if p.signal.Unit != "" && string(p.signal.Unit) != text && !p.isAnalog() { // whose ticks have their unit
		text += " (" + string(p.signal.Unit) + ")"
	}
	st, lines := p.plain(bodySize, p.ink.Muted).Shrink(text, bottom-top, 1, 14)
	p.Pen().Named("axis").Upright(st, scene.Pt(p.left+bodySize/2, (top+bottom)/2), lines[0])
}

func (p *panel) draw() {
	p.lineWidth = min(max(p.box.Height()/55, 4), thickest)
	n, headroom, rim := float64(len(p.strands)), min(p.box.Height()/8, 50), 10.0
	nested := n > 1 && p.nests(p.signal.Name) && !p.isAnalog()
	if p.isAnalog() {
		p.lineWidth, headroom = min(p.lineWidth, 6), min(p.box.Height()/6, 56)
	} else if n > 1 && !nested { // lanes that coincide run side by side, like lines on a metro map
		p.pitch = strandPitch * min(p.lineWidth, 8*thickest/n)
		p.pitch = min(p.pitch, widestPitch(p.scale, max(p.box.Height()-headroom-4-p.pitch*n-thinnest, 1), len(p.strands)))
		p.lineWidth = max(p.pitch/strandPitch, thinnest)
		rim = min(rim, max(p.pitch*n/2, 4))
	}
	bundle := p.pitch*(n-1) + p.lineWidth*strandPitch
	if nested {
		bundle = p.nestedWidth(len(p.strands) - 1)
	}
	p.scale.top = p.box.Top + headroom + bundle/2
	p.scale.bottom = p.box.Bottom - bundle/2 - 4
	if p.isAnalog() && p.signal.Setpoint != "" && p.box.Height() > 300 { // room to measure off the settling time
		p.scale.bottom -= 62
	}
	p.axis.Slack = bundle/2 + p.lineWidth
	p.drawBands()
	p.valueAxis(p.scale, p.box, bundle/2+12)

	setpoint := p.drawSetpoint(bundle + rim)
	arrange := p.nudgeStrands
	if nested {
		arrange = p.nestStrands
	} else if p.isAnalog() {
		arrange = p.layerStrands
	}
	for _, s := range arrange() {
		look := p.look(s.Lane)
		if n == 1 { // there is no other lane to tell it from, and dots would pass for its belief
			look.Dash = nil
		}
		if name := p.signal.Ceiling; p.run.Series(s.Lane, name) != nil {
			s.ceiling = p.trace(s.Lane, name, s.nudge)
			s.ceiling.blocks = nil // they would be solid, like the truth
			s.ceiling.draw(s.pen.Along(p.axis).Named("ceiling "+s.Name), scene.Stroke(look.Color, thinnest, 4, 2))
		}
		s.curve = p.trace(s.Lane, p.signal.Name, s.nudge)
		s.draw(s.pen.Along(p.axis).Named("truth "+s.Name), scene.Stroke(look.Color, s.width, look.Dash...))
	}
	p.drawMarkers()
	p.drawObserved()
	p.labelEnds()
	p.annotate(setpoint)
}

func (p *panel) trace(l *record.Lane, signal string, nudge scene.Point) curve {
	if p.isAnalog() {
		return p.traceLine(p.line(l, signal))
	}
	return trace(visible(p.run.Series(l, signal), p.axis, l.End), p.axis, p.scale, l.End, nudge)
}

// drawSetpoint draws the setpoint as a band wide enough to hold every lane that
// meets it, and returns its middle.
func (p *panel) drawSetpoint(width float64) curve {
	grey := p.faint(0.15)
	if p.ink.Dashed { // grey lanes must stand out from it
		grey = p.faint(0.1)
	}
	var c curve
	for _, s := range p.strands {
		var own curve
		if aim, has := s.Aim(p.signal.Name); has {
			own = p.traceLine(p.level(aim))
		} else if p.signal.Setpoint != "" {
			own = p.trace(s.Lane, p.signal.Setpoint, scene.Point{})
		}
		if own.path != nil && !slices.Equal(own.path, c.path) {
			c = own
			c.draw(p.Pen().Along(p.axis).Named("setpoint"), scene.Stroke(grey, width))
		}
	}
	return c
}

// drawMarkers sets each lane's marker along its line, the lanes taking turns.
func (p *panel) drawMarkers() {
	n := float64(len(p.strands))
	pitch := max(p.box.Width()/max(math.Round(p.box.Width()/max(64*n, 300)), 1), 1)
	for i, s := range p.strands {
		if len(s.path) < 2 {
			continue
		}
		for x := p.box.Left + pitch*(float64(i)+0.5)/n; x < s.path[len(s.path)-1].X; x += pitch {
			at := p.axis.Time(x)
			if s.clipped && !p.scale.holds(p.series(s.Lane).At(at)) {
				continue
			}
			s.pen.From(at).Marker(p.look(s.Lane), scene.Pt(x, s.yAt(x)), 5+0.9*p.lineWidth)
		}
	}
}
