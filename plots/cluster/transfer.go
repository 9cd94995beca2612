package cluster

import (
	"cmp"
	"math"
	"sort"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// blockDiagram is a loop around a transfer function, with the value on each wire, above a bar for each of them.
type blockDiagram struct {
	*View
	sum, controller, plant, sensor    Rect
	decisions                         []*record.Event
	target, output, measured, control wire
	barsTop                           float64
}

// wire is a signal of the loop, and the range of its bar.
type wire struct {
	name      string
	series    record.Series
	low, high float64
}

func newBlockDiagram(v *View) *blockDiagram {
	const radius, barHeight = 26, 46
	l, w := v.lane, v.size.Width
	d := &blockDiagram{View: v, barsTop: v.size.Height - 4*barHeight}
	height := math.Floor(d.barsTop * 0.42)
	width, top := math.Floor(w*0.24), math.Floor(d.barsTop*0.05)
	d.controller = Rect{math.Floor(w * 0.265), top, width, height}
	d.plant = Rect{math.Floor(w * 0.635), top, width, height}
	d.sum = Rect{math.Floor(w * 0.115), d.controller.midY() - radius, 2 * radius, 2 * radius}
	d.sensor = Rect{math.Floor(w * 0.41), math.Floor(d.barsTop*0.9) - 120, math.Floor(w * 0.32), 120}
	for i := range l.Events {
		if e := &l.Events[i]; e.Type == record.Decide && l.Owns(e.Actor) {
			d.decisions = append(d.decisions, e)
		}
	}
	output := v.run.Signal(l.Loop.Output)
	d.target, d.output = d.wireOf(l.Loop.Setpoint, l.Loop.Setpoint), d.wireOf(output.Name, output.Name)
	d.measured, d.control = d.wireOf("measured", output.Belief), d.wireOf(output.Control, output.Control)
	// An unstable loop would flatten the bars, so they reach only a little way beyond the target's range.
	reach := cmp.Or(d.target.high-d.target.low, math.Inf(1))
	low, high := max(min(d.output.low, d.target.low), d.target.low-reach), min(max(d.output.high, d.target.high), d.target.high+reach)
	for _, w := range []*wire{&d.target, &d.output, &d.measured} {
		w.low, w.high = low, high
	}
	return d
}

// wireOf returns a signal with its range over all the lanes, so that their bars can be compared.
func (d *blockDiagram) wireOf(name, signal string) wire {
	w := wire{name: name, series: d.run.Series(d.lane, signal)}
	for i := range d.run.Lanes {
		l := &d.run.Lanes[i]
		if series := d.run.Series(l, signal); len(series) > 0 {
			low, high := series.Range(0, l.End)
			w.low, w.high = min(w.low, low), max(w.high, high)
		}
	}
	if own := d.run.Series(d.lane, signal); len(own) > 0 {
		const most = 10 // times this lane's range
		low, high := own.Range(0, d.lane.End)
		w.low, w.high = max(w.low, min(low, 0)-most*(high-low)), min(w.high, max(high, 0)+most*(high-low))
	}
	return w
}

func (w *wire) at(m *moment) float64 { return w.series.AsOf(m.now).Value }

// number writes a value with few enough digits to be read while it changes.
func number(x float64) string {
	if math.Abs(x) < 10 {
		x = math.Round(x*100) / 100
	}
	return strings.Replace(record.Number(x), "-", "−", 1)
}

func (d *blockDiagram) draw(m *moment) {
	loop, y := &d.lane.Loop, d.sum.midY()
	sum := Box{ID: "sum", Rect: d.sum, Look: Look{Border: 3, Radius: d.sum.W / 2}, Description: "The error is the target minus the measurement."}
	sum.Gauges = []Gauge{{Rect: Rect{d.sum.midX() - 11, y - 2, 22, 4}, Fraction: 1}} // a minus sign
	m.add(sum)
	d.drawController(m)
	d.drawPlant(m)
	sensor := d.block("sensor", "sensor", d.sensor)
	sensor.Lines, sensor.Description = d.centredLines(plain(titleSize, Muted), d.sensor, d.sensor.Y+72, cmp.Or(loop.SensorDelay, "none")), describe("sensor", loop.SensorDelay)
	m.add(sensor)

	end, below := d.size.Width-4, d.sensor.midY()
	tap := math.Floor((d.plant.right() + end) / 2)
	d.drawWire(m, d.target.name, d.target.at(m), "", "sum", Point{4, y}, Point{d.sum.X, y})
	d.drawWire(m, "error", d.target.at(m)-d.measured.at(m), "sum", controllerID, Point{d.sum.right(), y}, Point{d.controller.X, y})
	d.drawWire(m, d.control.name, d.control.at(m), controllerID, "plant", Point{d.controller.right(), y}, Point{d.plant.X, y})
	d.drawWire(m, d.output.name, d.output.at(m), "plant", "", Point{d.plant.right(), y}, Point{end, y})
	d.drawWire(m, d.measured.name, d.measured.at(m), "sensor", "sum", Point{d.sensor.X, below}, Point{d.sum.midX(), below}, Point{d.sum.midX(), d.sum.bottom()})
	m.Arrows = append(m.Arrows, Arrow{ID: "feedback", From: "plant", To: "sensor", Path: []Point{{tap, y}, {tap, below}, {d.sensor.right(), below}}, Width: 3})
	d.drawBars(m)
}

func (d *blockDiagram) block(id, title string, r Rect) Box {
	return Box{ID: id, Rect: r, Look: Look{Tone: Muted, Fill: 0.09, Border: 2.5, Radius: 12}, Title: centred(bold(30, Ink).at(r.X, r.Y+30, title), r.W)}
}

func (d *blockDiagram) centredLines(f font, r Rect, y float64, text string) []Text {
	lines := f.paragraph(r.X+padding, y, r.W-2*padding, 2, text)
	for i := range lines {
		lines[i] = centred(lines[i], r.W-2*padding)
	}
	return lines
}

func (d *blockDiagram) drawController(m *moment) {
	r, ref := d.controller, record.ProcessRef(d.lane.Name)
	b, condition := d.block(controllerID, "controller", r), conditionOf(d.lane.Entity(ref), m.now)
	b.Tone, b.Health, b.Target, b.Description = toneOf(condition.Health, Muted), condition.Health, targetOf(ref), describe("controller", d.lane.Loop.Decides)
	b.Lines = d.centredLines(plain(titleSize, Muted), r, r.Y+64, d.lane.Loop.Decides)
	n := sort.Search(len(d.decisions), func(i int) bool { return d.decisions[i].ID > m.now.After })
	var rows []string
	style := bold(titleSize, toneOf(condition.Health, Ink))
	if condition.Health != record.Healthy {
		rows = []string{condition.State}
	} else if n > 0 && d.decisions[n-1].DecisionTerms != nil {
		terms := d.decisions[n-1].DecisionTerms
		for i, term := range []float64{terms.P, terms.I, terms.D, terms.Forward} {
			if term != 0 {
				rows = append(rows, []string{"P", "I", "D", "FF"}[i]+" = "+number(term))
			}
		}
		if d.decisions[n-1].Reason == record.Saturated {
			b.Tone, b.Health = Notice, record.Warning
			b.Description += ", at its limit"
		}
	}
	for i, row := range rows {
		b.Lines = append(b.Lines, centred(style.line(r.X+padding, r.Y+122+float64(i)*26, r.W-2*padding, row), r.W-2*padding))
	}
	m.add(b)
}

func (d *blockDiagram) drawPlant(m *moment) {
	r, loop := d.plant, &d.lane.Loop
	b := d.block("plant", "plant", r)
	b.Description = describe("plant", loop.Plant)
	x, y, width := r.X+padding, r.midY()+2, r.W-2*padding
	above, below := plain(28, Ink).line(x, y-20, width, loop.Transfer.Numerator), plain(28, Ink).line(x, y+22, width, loop.Transfer.Denominator)
	if below.Text == "" {
		above.Y = y
	} else {
		bar := math.Ceil(max(above.Width(), below.Width()))
		b.Gauges = []Gauge{{Rect: Rect{r.X + math.Floor((r.W-bar)/2), y - 1, bar, 2}, Fraction: 1}}
	}
	b.Lines = appendText(appendText(nil, centred(above, width)), centred(below, width))
	b.Lines = appendText(b.Lines, centred(plain(titleSize, Muted).line(x, r.bottom()-26, width, loop.PlantDelay), width))
	m.add(b)
}

// drawWire adds an arrow, with its name and value above its first stretch.
func (d *blockDiagram) drawWire(m *moment, name string, value float64, from, to string, path ...Point) {
	text := number(value)
	m.Arrows = append(m.Arrows, Arrow{ID: "wire/" + name, From: from, To: to, Path: path, Width: 3, Description: describe(name, text)})
	r := Rect{min(path[0].X, path[1].X) + 3, path[0].Y - 78, math.Abs(path[1].X-path[0].X) - 6, 68}
	m.add(Box{
		ID: "value/" + name, Rect: r, Title: centred(plain(titleSize, Muted).line(r.X, r.Y+14, r.W, name), r.W),
		Lines: appendText(nil, centred(bold(32, Calm).line(r.X, r.Y+48, r.W, text), r.W)), Description: describe(name, text),
	})
}

func (d *blockDiagram) drawBars(m *moment) {
	const nameWidth = 130
	r := Rect{4, d.barsTop, d.size.Width - 8, (d.size.Height - d.barsTop) / 4}
	for i, w := range []*wire{&d.target, &d.output, &d.measured, &d.control} {
		fraction := (w.at(m) - w.low) / cmp.Or(w.high-w.low, 1)
		bar := Gauge{Rect: Rect{r.X + nameWidth, r.midY() - 12, r.W - nameWidth, 24}, Fraction: math.Round(500*min(max(fraction, 0), 1)) / 500, Tone: []Tone{Ink, Calm, Muted, Good}[i]}
		m.add(Box{ID: "bar/" + w.name, Rect: r, Title: plain(24, Ink).line(r.X, r.midY(), nameWidth-padding, w.name), Gauges: []Gauge{bar}, Description: describe(w.name, number(w.at(m)))})
		r.Y += r.H
	}
}
