package plots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// incidentLegend returns the legend for the spans and samples of a response figure.
func (f *figure) incidentLegend(groups [][]*record.Lane) legend {
	var k legend
	for _, lanes := range groups {
		l, mixed := f.representative(lanes), len(partition(lanes, f.looksAlike)) > 1
		for _, s := range f.visibleSpans(l) {
			name := s.Name
			if mixed {
				name += " in " + l.Name
			}
			if s.Obstacle {
				k.add(f.hatchLegendEntry(name))
			} else {
				k.add(legendEntry{name: name, swatch: func(pen scene.Pen, b scene.Box) { f.shade(pen, &s, b) }})
			}
		}
	}
	for _, name := range f.Signals {
		if len(f.samples(name)) > 0 {
			k.add(legendEntry{name: f.plain(smallSize, f.ink.Ink).FitName("observed: "+f.run.ObservedOf(name).Source, f.room.Width()/2),
				swatch: func(pen scene.Pen, b scene.Box) { f.dot(pen, b.Centre(), dotRadius) }})
		}
	}
	return k
}

// drawBands shades the spans of the panel's subject, behind all else.
func (p *panel) drawBands() {
	l := p.subject
	for _, s := range p.visibleSpans(l) {
		p.shade(p.penFor(l).Along(p.axis).From(s.From).Named(s.Name), &s, band(p.axis, within(l, s.From, s.To), p.box.Top, p.box.Bottom))
	}
}

// markIncidents marks each line where its lane had an incident, and labels the marks and the outages where there is
// room.
func (p *panel) markIncidents(st scene.Style) {
	st.Bold, st.Color = true, p.ink.Alarm
	radius := min(16, p.box.Height()/9)
	defer p.drawRules(st)() // the bounds are labelled last, in the room that is left
	var crosses []cross
	for _, l := range p.unlike {
		crosses = append(crosses, p.crosses(l, radius)...)
		p.markRepeats(l, radius)
	}
	for _, c := range crosses {
		p.markIncident(c.pen, c.verdict, c.Point, radius)
	}
	for _, c := range crosses {
		st := p.bold(st.Size, p.ink.Mark(c.verdict))
		spots, small := around(c.Point, radius+16, st.Size/2+radius+10), p.bold(min(st.Size, leastSize+2), st.Color)
		pen := c.pen.From(c.last).Named("breach")
		placed := pen.Place(st, c.text+" at "+p.run.When(c.first), p.box, spots)
		if !placed {
			placed = pen.Place(st, c.text, p.box, spots)
		}
		if !placed {
			pen.Place(small, c.text, p.box, spots)
		}
	}
	p.labelOutages(st)
}

// markRepeats marks each later occurrence of a lane's incidents, unless the mark would cover the previous one.
func (p *panel) markRepeats(l *record.Lane, radius float64) {
	for _, m := range p.incidents(l) {
		last := p.axis.X(m.at)
		for _, t := range repeats(l, m.Finding) {
			at := scene.Pt(p.axis.X(t), p.scale.y(p.series(l).At(t)))
			if t <= p.To && at.X-last >= 1.5*radius && at.Y >= p.box.Top && at.Y <= p.box.Bottom {
				p.markIncident(p.penFor(l).From(t), m.verdict(), at, radius)
				last = at.X
			}
		}
	}
}

// cross is one mark for the incidents between two times, which are too close to have a mark each.
type cross struct {
	scene.Point
	pen         scene.Pen
	first, last record.Time
	text        string
	verdict     record.Verdict
}

func (p *panel) crosses(l *record.Lane, radius float64) []cross {
	var crosses []cross
	for _, m := range p.incidents(l) {
		at := scene.Pt(p.axis.X(m.at), p.scale.y(p.series(l).At(m.at)))
		switch last := len(crosses) - 1; {
		case m.signal != "" && m.signal != p.signal.Name, at.Y < p.box.Top, at.Y > p.box.Bottom:
		case last >= 0 && at.X-crosses[last].X < radius:
			crosses[last].last, crosses[last].text = m.at, m.name+", after "+crosses[last].text // the label ends with the time of the first incident
			if m.verdict() == record.Failed {
				crosses[last].verdict = record.Failed
			}
		default:
			crosses = append(crosses, cross{at, p.penFor(l).From(m.at), m.at, m.at, m.name, m.verdict()})
		}
	}
	for i := 0; i < len(crosses) && len(p.unlike) > 1; i++ {
		crosses[i].text = l.Name + ": " + crosses[i].text
	}
	return crosses
}

// around returns positions for the label of a point, the nearest first.
func around(at scene.Point, aside, over float64) []scene.Spot {
	var spots []scene.Spot
	for _, dy := range []float64{0, -over, over, -2 * over, 2 * over} {
		spots = append(spots, scene.Left.At(at.X+aside, at.Y+dy), scene.Right.At(at.X-aside, at.Y+dy))
		if dy != 0 {
			spots = append(spots, scene.Centre.At(at.X, at.Y+dy))
		}
	}
	return spots
}

// labelOutages labels the longest outages with their durations, inside or beside their bands.
func (p *panel) labelOutages(st scene.Style) {
	const most = 4
	l := p.subject
	outages := slices.DeleteFunc(slices.Clone(p.visibleSpans(l)), func(s record.Span) bool { return s.Health != record.Critical && s.Topic != partialTopic })
	slices.SortStableFunc(outages, func(a, b record.Span) int { return cmp.Compare(min(b.To, l.End)-b.From, min(a.To, l.End)-a.From) })
	st.Bold = false
	for _, d := range outages[:min(len(outages), most)] {
		b, text := band(p.axis, within(l, d.From, d.To), p.box.Top, p.box.Bottom), durationLabel(l, &d)
		pen := p.penFor(l).From(d.To).Named("outage")
		if d.Topic == partialTopic {
			p.labelPartialOutage(pen, d.Text, b)
			continue
		}
		var inside, beside []scene.Spot
		for _, share := range []float64{0.55, 0.75, 0.35} {
			y := b.Top + share*b.Height()
			inside = append(inside, scene.Centre.At(b.Centre().X, y))
			beside = append(beside, scene.Left.At(b.Right+16, y), scene.Right.At(b.Left-16, y))
		}
		// A label on the next band would seem to name that one.
		beside = slices.DeleteFunc(beside, func(spot scene.Spot) bool {
			return slices.ContainsFunc(outages, func(s record.Span) bool {
				return s.Topic == partialTopic && p.axis.X(s.From) < spot.X && spot.X < p.axis.X(s.To)
			})
		})
		placed := pen.Place(st, text, b, inside)
		if !placed {
			pen.Place(st, text, p.box, beside)
		}
	}
}

// labelPartialOutage writes a text inside a band, with a line for each clause, if there is room for all of them.
func (p *panel) labelPartialOutage(pen scene.Pen, text string, b scene.Box) {
	lines := strings.SplitAfter(text, ", ")
	lines[0] = strings.TrimSpace(lines[0])
	for _, size := range []float64{bodySize, smallSize - 2, leastSize} {
		st := p.plain(size, p.ink.Ink)
		half, height := st.Measure(lines[0])/2+4, float64(len(lines))*st.Leading()
		for _, share := range []float64{0.55, 0.7, 0.35} {
			top := b.Top + share*b.Height() - height/2
			box := scene.Box{Left: b.Centre().X - half, Top: top, Right: b.Centre().X + half, Bottom: top + height}
			if 2*half <= b.Width() && top >= b.Top && box.Bottom <= b.Bottom && p.Free(box, scene.Data) && p.Free(box, scene.Label) {
				pen.Lines(st, scene.Pt(b.Centre().X, top), scene.Centre, lines)
				return
			}
		}
	}
}

const dotRadius = 6.5

func (f *figure) samples(name string) []record.Measurement {
	return signal.Samples(f.run, name, f.From, f.To)
}

// dot draws a hollow dot, which cannot be mistaken for a lane's marker.
func (f *figure) dot(pen scene.Pen, at scene.Point, radius float64) {
	pen.Shape(scene.Ink{Fill: f.ink.Paper, Stroke: f.ink.Ink, Width: 0.4 * radius}, scene.Circle(at, radius)...)
}

// drawObserved draws a dot for each observed sample, unless it would touch the previous dot. So a dense series does
// not hide the line, and its spikes still show.
func (p *panel) drawObserved() {
	radius := min(dotRadius, max(p.box.Height()/36, 4))
	taken := map[[2]int]bool{}
	var last scene.Point
	for _, m := range p.samples(p.signal.Name) {
		at := scene.Pt(p.axis.X(m.At), p.scale.y(m.Value))
		cell := [2]int{int(at.X / (2 * radius)), int(at.Y / (2 * radius))} // noisy samples return to cells that already have a dot
		if taken[cell] || max(at.X-last.X, at.Y-last.Y, last.Y-at.Y) < 3.5*radius {
			continue
		}
		taken[cell], last = true, at
		p.dot(p.Pen().From(m.At).Named("observed"), at, radius)
	}
}
