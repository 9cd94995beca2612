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
	signal record.Signal
	lines  []*laneLine
	// subject is the lane whose spans are shown.
	subject *record.Lane
	box     scene.Box
	axis    *scene.Axis
	scale   scale
	// left and labelRight are where the panel's labels begin and end.
	left, labelRight float64
	// pitch is the distance between lines that coincide.
	lineWidth, pitch float64
}

// laneLine is one lane's line in a panel.
type laneLine struct {
	*record.Lane
	pen   scene.Pen
	shift scene.Point
	width float64
	curve
	// ceiling is the signal's upper limit, if another signal gives one.
	ceiling curve
}

// series returns the panel's signal in a lane.
func (p *panel) series(l *record.Lane) record.Series { return p.run.Series(l, p.signal.Name) }

// valuesWidth returns the width of the value axis's labels, plus room for the widest possible setpoint band.
func (p *panel) valuesWidth() float64 {
	widest := record.Value(p.scale.greatest).Format(p.scale.unit)
	if p.scale.unit.IsTime() {
		widest = "00m00s"
	} else if p.scale.unit.IsSize() || p.scale.unit.IsShare() { // a lower tick may be longer than the top one
		widest = "000Mi"
	}
	if p.isAnalog() && !p.scale.unit.IsTime() { // a fraction or a negative tick may be longer too
		for most := range 8 {
			for _, v := range p.scale.roundValues(most + 1) {
				if text := record.Value(v).Exact(p.scale.unit); len(text) > len(widest) {
					widest = text
				}
			}
		}
	}
	return p.plain(bodySize, p.ink.Ink).Measure(widest) + min(float64(len(p.lines)), 8)*thickest*linePitch/2 + 12
}

func (p *panel) labelAxis(top, bottom float64) {
	text := p.run.Total(p.signal, p.signal.Name)
	if p.signal.Unit != "" && string(p.signal.Unit) != text && !p.isAnalog() { // the ticks of an analog signal include the unit
		text += " (" + string(p.signal.Unit) + ")"
	}
	st, lines := p.plain(bodySize, p.ink.Muted).Shrink(text, bottom-top, 1, 14)
	p.Pen().Named("axis").Upright(st, scene.Pt(p.left+bodySize/2, (top+bottom)/2), lines[0])
}

func (p *panel) draw() {
	p.lineWidth = min(max(p.box.Height()/55, 4), thickest)
	n, headroom, rim := float64(len(p.lines)), min(p.box.Height()/8, 50), 10.0
	nested := n > 1 && p.nests(p.signal.Name) && !p.isAnalog()
	if p.isAnalog() {
		p.lineWidth, headroom = min(p.lineWidth, 6), min(p.box.Height()/6, 56)
	} else if n > 1 && !nested { // lanes that coincide run side by side, like lines on a metro map
		p.pitch = linePitch * min(p.lineWidth, 8*thickest/n)
		p.pitch = min(p.pitch, widestPitch(p.scale, max(p.box.Height()-headroom-4-p.pitch*n-thinnest, 1), len(p.lines)))
		p.lineWidth = max(p.pitch/linePitch, thinnest)
		rim = min(rim, max(p.pitch*n/2, 4))
	}
	bundle := p.pitch*(n-1) + p.lineWidth*linePitch
	if nested {
		bundle = p.nestedWidth(len(p.lines) - 1)
	}
	p.scale.top = p.box.Top + headroom + bundle/2
	p.scale.bottom = p.box.Bottom - bundle/2 - 4
	if p.isAnalog() && p.signal.Setpoint != "" && p.box.Height() > 300 { // leave room to mark the settling time
		p.scale.bottom -= 62
	}
	p.axis.Slack = bundle/2 + p.lineWidth
	p.drawBands()
	p.valueAxis(p.scale, p.box, bundle/2+12)

	setpoint := p.drawSetpoint(bundle + rim)
	arrange := p.offsetLines
	if nested {
		arrange = p.nestLines
	} else if p.isAnalog() {
		arrange = p.layerLines
	}
	for _, s := range arrange() {
		look := p.laneStyle(s.Lane)
		if n == 1 { // a single lane needs no dashes, which would look like its belief
			look.Dash = nil
		}
		if name := p.signal.Ceiling; p.run.Series(s.Lane, name) != nil {
			s.ceiling = p.trace(s.Lane, name, s.shift)
			s.ceiling.blocks = nil // solid blocks would look like the true line
			s.ceiling.draw(s.pen.Along(p.axis).Named("ceiling "+s.Name), scene.Stroke(look.Color, thinnest, 4, 2))
		}
		s.curve = p.trace(s.Lane, p.signal.Name, s.shift)
		s.draw(s.pen.Along(p.axis).Named("truth "+s.Name), scene.Stroke(look.Color, s.width, look.Dash...))
	}
	p.drawMarkers()
	p.drawObserved()
	p.labelEnds()
	p.annotate(setpoint)
}

func (p *panel) trace(l *record.Lane, signal string, shift scene.Point) curve {
	if p.isAnalog() {
		return p.traceLine(p.line(l, signal))
	}
	return trace(visible(p.run.Series(l, signal), p.axis, l.End), p.axis, p.scale, l.End, shift)
}

// drawSetpoint draws the setpoint as a band wide enough to hold every lane that meets it, and returns the band's
// centre line.
func (p *panel) drawSetpoint(width float64) curve {
	grey := p.faint(0.15)
	if p.ink.Dashed { // grey lanes must stand out from it
		grey = p.faint(0.1)
	}
	var c curve
	for _, s := range p.lines {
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

// drawMarkers draws each lane's marker at intervals along its line, staggered between the lanes.
func (p *panel) drawMarkers() {
	n := float64(len(p.lines))
	pitch := max(p.box.Width()/max(math.Round(p.box.Width()/max(64*n, 300)), 1), 1)
	for i, s := range p.lines {
		if len(s.path) < 2 {
			continue
		}
		for x := p.box.Left + pitch*(float64(i)+0.5)/n; x < s.path[len(s.path)-1].X; x += pitch {
			at := p.axis.Time(x)
			if s.clipped && !p.scale.holds(p.series(s.Lane).At(at)) {
				continue
			}
			s.pen.From(at).Marker(p.laneStyle(s.Lane), scene.Pt(x, s.yAt(x)), 5+0.9*p.lineWidth)
		}
	}
}
