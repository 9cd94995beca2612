package plots

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// panel is one chart of a response figure: a signal, in some lanes.
type panel struct {
	*figure
	signal  record.Signal
	strands []*strand
	// subject is the lane whose outages and partitions are shown.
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

// response draws signals over time, each lane's against its setpoint.
func (f *figure) response() error {
	groups := f.groups()
	if len(groups)*len(f.Signals) > maxPanels {
		return fmt.Errorf("a figure has room for %d panels: pick lanes with --only, or use --layout overlay", maxPanels)
	}
	f.verdict(f.focus())
	columns := len(f.Signals)
	if len(groups) == 1 {
		columns = 1
	} else if len(f.Signals) == 1 {
		columns = (len(groups) + 4) / 5
	}
	rows := (len(groups)*len(f.Signals) + columns - 1) / columns

	var panels []*panel
	for _, name := range f.Signals {
		sc := f.scaleOf(name)
		for _, lanes := range groups {
			p := &panel{figure: f, signal: f.run.Signals[f.run.SignalIndex(name)], scale: sc, subject: f.banded(lanes)}
			for _, l := range lanes {
				p.strands = append(p.strands, &strand{Lane: l, pen: f.penFor(l)})
			}
			panels = append(panels, p)
		}
	}
	f.placeColumns(panels, rows, columns)
	moments := f.moments()
	f.strip(panels[0].axis, moments, max(5-rows/2, 2))
	if k := f.incidentKey(groups); k != nil {
		f.drawKey(k, panels[0].box.Left)
		f.room.Bottom -= keyHeight
	}

	const between = 18
	edges := f.rowEdges(rows, len(groups) == 1, f.room.Height()-axisHeight+between)
	for i, p := range panels {
		row := i % rows
		p.box.Top, p.box.Bottom = edges[row], edges[row+1]-between
		f.momentLines(p.axis, moments, p.box.Top, p.box.Bottom)
		f.timeAxis(p.axis, p.box.Bottom, row == rows-1 || i == len(panels)-1)
		if p.signal.Name == f.Signals[0] {
			p.drawTroubles()
		}
		if len(groups) == 1 {
			p.nameAxis(p.box.Top, p.box.Bottom)
		} else if row == 0 && (i == 0 || len(f.Signals) > 1) {
			p.nameAxis(f.room.Top, f.room.Bottom-axisHeight)
		}
		p.draw()
	}
	return nil
}

// rowEdges returns the top of each row of panels, and the foot of the last. The
// rows are equal, but that a control only explains the output above it.
func (f *figure) rowEdges(rows int, overlaid bool, height float64) []float64 {
	if overlaid && slices.Equal(f.Signals, []string{record.Output, record.Control}) {
		return []float64{f.room.Top, f.room.Top + 0.63*height, f.room.Top + height}
	}
	edges := make([]float64, rows+1)
	for i := range edges {
		edges[i] = f.room.Top + float64(i)*height/float64(rows)
	}
	return edges
}

// groups returns the lanes of each panel. Left to choose, it lays a few lanes
// over each other if they share a setpoint, and that is not too busy to follow.
// Lanes with outages, overloads and violations each have their own to show.
func (f *figure) groups() [][]*record.Lane {
	const mostEdits = 6
	mostOverlaid := 5
	if f.ink.Dashed { // dashes side by side are harder to follow than colours
		mostOverlaid = 3
	}
	setpoint := f.run.Setpoint(f.run.Output)
	differ := slices.ContainsFunc(f.lanes, func(l *record.Lane) bool {
		return !slices.EqualFunc(f.run.Series(l, setpoint), f.run.Series(f.lanes[0], setpoint), func(a, b record.Point) bool {
			return a.At == b.At && a.Value == b.Value
		})
	})
	busy := len(f.run.Series(f.lanes[0], setpoint)) > mostEdits
	roomy := len(f.lanes)*len(f.Signals) <= maxPanels
	if f.Layout == Panels || f.Layout != Overlay && roomy && (differ || busy || signal.HasDatabase(f.run) || f.anyOverloaded() || len(f.lanes) > mostOverlaid || f.cramped()) {
		return slices.Collect(slices.Chunk(f.lanes, 1))
	}
	return [][]*record.Lane{f.lanes}
}

// cramped reports whether lanes laid over each other would hide one another.
// It comes before the layout, so it goes by the height that a panel usually has.
func (f *figure) cramped() bool {
	height := 0.62 * f.room.Height() / float64(len(f.Signals))
	return len(f.lanes) > 1 && !f.run.IsLinear() && slices.ContainsFunc(f.Signals, func(name string) bool {
		if f.nests(name) {
			return len(f.lanes) > mostNested || f.ink.Dashed
		}
		return widestPitch(f.scaleOf(name), height, len(f.lanes)) < thinnest
	})
}

// scaleOf returns the range that a signal needs in every lane, with zero in it.
func (f *figure) scaleOf(name string) scale {
	e := signal.ExtentOf(f.run, f.lanes, name, f.beliefIn(name), f.From, f.To)
	sc := scale{least: e.Least, greatest: e.Greatest, unit: f.run.Unit(name)}
	for _, m := range f.samples(name) {
		sc.least, sc.greatest = min(sc.least, m.Value), max(sc.greatest, m.Value)
	}
	if full := signal.Full(sc.unit); full > 0 {
		sc.greatest = max(sc.greatest, full)
	} else if !e.Moves || sc.least == sc.greatest { // or the one line would run along the top edge
		sc.greatest++
	}
	return f.withRules(sc, name)
}

// beliefIn returns the signal that is a controller's view of another, or "". Its
// count of Pods is set only beside the output.
func (f *figure) beliefIn(name string) string {
	if name != f.run.Output && f.run.Trial == nil && !signal.IsAnalog(f.run, name) {
		return ""
	}
	return signal.Belief(f.run, name)
}

// placeColumns gives each panel its x, and the room for its labels.
func (f *figure) placeColumns(panels []*panel, rows, columns int) {
	const axisName, between = 44, 28
	var names, values float64
	for _, p := range panels {
		names = max(names, p.labelsWidth(rows))
		values = max(values, p.valuesWidth())
	}
	width := (f.room.Width() + between) / float64(columns)
	names = min(names, width*(0.13+0.05*float64(columns)))
	for i, p := range panels {
		left := f.room.Left + float64(i/rows)*width
		p.left, p.labelRight = left, left+width-between
		p.box.Left, p.box.Right = left+axisName+values, p.labelRight-names-labelGap
		p.axis = f.axisFor(p.box.Left, p.box.Right)
	}
}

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
	if p.signal.Name == record.Output && p.box.Height() > 300 { // room to measure off the settling time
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
		if name := signal.Ceiling(p.signal.Name); p.run.Series(s.Lane, name) != nil {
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
		if aim := signal.Aim(s.Lane, p.signal.Name); aim > 0 {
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
			at := p.From + p.axis.Span(x-p.box.Left)
			if s.clipped && !p.scale.holds(p.run.Series(s.Lane, p.signal.Name).At(at)) {
				continue
			}
			s.pen.From(at).Marker(p.look(s.Lane), scene.Pt(x, s.yAt(x)), 5+0.9*p.lineWidth)
		}
	}
}
