package plots

import (
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// panel is one chart of a response figure: a signal, in some lanes.
type panel struct {
	*figure
	signal record.Signal
	lines  []*laneLine
	// unlike has one lane for each group of the panel's lanes that look alike in the whole figure.
	unlike []*record.Lane
	// subject is the lane whose spans are shown.
	subject *record.Lane
	box     scene.Box
	axis    *scene.Axis
	scale   scale
	// left and labelRight are where the panel's labels begin and end.
	left, labelRight float64
	lineWidth        float64
}

// laneLine is a line in a panel.
type laneLine struct {
	// Lane is the representative of lanes, which all coincide.
	*record.Lane
	lanes []*record.Lane
	pen   scene.Pen
	width float64
	curve
	// ceiling is the signal's upper limit, if another signal gives one.
	ceiling curve
}

// newPanel returns the panel of a signal in some lanes, with one line for each group of them that coincide.
func (f *figure) newPanel(name string, lanes []*record.Lane) *panel {
	p := &panel{figure: f, signal: f.run.Signal(name), scale: f.scaleOf(name), subject: f.representative(lanes)}
	for _, group := range partition(lanes, func(a, b *record.Lane) bool { return f.coincide(a, b, name) }) {
		p.lines = append(p.lines, &laneLine{Lane: f.representative(group), lanes: group, pen: f.penFor(group[0])})
	}
	for _, group := range partition(lanes, f.looksAlike) {
		p.unlike = append(p.unlike, f.representative(group))
	}
	return p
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
	return p.plain(bodySize, p.ink.Ink).Measure(widest) + 2*thickest + 12
}

func (p *panel) labelAxis(top, bottom float64) {
	text, unit := p.run.Total(p.signal, p.signalHeading(p.signal.Name)), string(p.signal.Unit)
	ticksHaveUnit := p.isAnalog() || p.signal.Unit.IsTime() || p.signal.Unit.IsSize() || p.signal.Unit.IsPercent()
	if unit != "" && !ticksHaveUnit && p.signal.Heading == "" && !strings.Contains(text, unit) {
		text += " (" + unit + ")"
	}
	st, lines := p.plain(bodySize, p.ink.Muted).Squeeze(text, bottom-top, 1, leastSize+2, 14)
	for i, line := range lines {
		x := p.left + bodySize/2 + (float64(i)-float64(len(lines)-1)/2)*st.Leading()
		p.Pen().Named("axis").Upright(st, scene.Pt(x, (top+bottom)/2), line)
	}
}

func (p *panel) draw() {
	p.lineWidth = min(max(p.box.Height()/55, 4), thickest)
	headroom := min(p.box.Height()/8, 50)
	if p.isAnalog() {
		p.lineWidth, headroom = min(p.lineWidth, 6), min(p.box.Height()/6, 56)
	}
	const rim = 10
	layers, bundle := p.layerLines(), 0.0
	for _, s := range layers {
		bundle = max(bundle, 1.35*s.width)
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
	for _, s := range layers {
		look := p.laneStyle(s.Lane)
		if len(p.lines) == 1 { // a single lane needs no dashes, which would look like its belief
			look.Dash = nil
		}
		if name := p.signal.Ceiling; p.run.Series(s.Lane, name) != nil {
			s.ceiling = p.trace(s.Lane, name)
			s.ceiling.blocks = nil // solid blocks would look like the true line
			s.ceiling.draw(s.pen.Along(p.axis).Named("ceiling "+s.Name), scene.Stroke(look.Color, thinnest, 4, 2))
		}
		s.curve = p.trace(s.Lane, p.signal.Name)
		s.draw(s.pen.Along(p.axis).Named("truth "+s.Name), scene.Stroke(look.Color, s.width, look.Dash...))
	}
	p.drawMarkers()
	p.drawObserved()
	p.labelEnds()
	p.annotate(setpoint)
}

func (p *panel) trace(l *record.Lane, signal string) curve {
	if p.isAnalog() {
		return p.traceLine(p.line(l, signal))
	}
	return trace(visible(p.run.Series(l, signal), p.axis, l.End), p.axis, p.scale, l.End)
}

// drawSetpoint draws the setpoint as a band that is wider than the lines, and returns the band's
// centre line.
func (p *panel) drawSetpoint(width float64) curve {
	grey := p.faint(0.15)
	if p.ink.Dashed { // grey lanes must stand out from it
		grey = p.faint(0.1)
	}
	var c curve
	for _, l := range p.unlike {
		var own curve
		if aim, has := l.Aim(p.signal.Name); has {
			own = p.traceLine(p.level(aim))
		} else if p.signal.Setpoint != "" {
			own = p.trace(l, p.signal.Setpoint)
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
