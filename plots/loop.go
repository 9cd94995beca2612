package plots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/record"
)

// diagram is the block diagram of one lane's loop.
type diagram struct {
	*figure
	lane *record.Lane
	wire scene.Ink
}

// A diagram is drawn for a slide, and centred on any other page.
const (
	diagramWidth, diagramHeight = 1792, 800
	sumRadius                   = 30
)

// loop draws the block diagram: the forward path along the middle, what
// disturbs it above, and the return path below if there is one.
func (f *figure) loop() {
	d := diagram{f, f.lanes[0], scene.Stroke(f.ink.Ink, 4)}
	loop := d.lane.Loop
	if loop.Inner != nil {
		d.cascade(loop.Inner)
		return
	}
	closed, isFunction := loop.Sensor != "", loop.Transfer != nil
	switch {
	case !closed:
		d.describe("is an open loop: nothing measures the output, so nothing can correct it")
	case loop.EdgeTriggered:
		d.describe("receives events, but never compares the output with the setpoint")
	default:
		d.describe("is a closed loop: it measures the output, and acts on the error")
	}

	const width, height = diagramWidth, diagramHeight
	left, top := f.room.Centre().X-width/2, max(f.room.Centre().Y-height/2, f.room.Top)
	y := top + 300
	if !closed && !f.isLaneFrame() {
		y += 90
	}
	block := func(from, to float64) scene.Box {
		return scene.Box{Left: left + from, Top: y - 125, Right: left + to, Bottom: y + 125}
	}
	sum, controller, actuator, plant := scene.Pt(left+205, y), block(370, 770), block(830, 1160), block(1220, 1560)
	if isFunction {
		controller, actuator, plant = block(370, 700), block(750, 990), block(1230, 1580)
	}

	d.block(controller, "controller", f.laneStyle(d.lane).Color, d.lane.Name, deployment(&loop)+"wakes "+loop.Wakes+"; "+loop.Decides)
	d.block(actuator, "actuator", f.ink.Ink, loop.Actuator, loop.ActuatorDelay)
	detail := loop.PlantDelay
	if d.lane.IsFleet() {
		detail = record.Plural(d.lane.Fleet.Clusters, "cluster") + "; " + detail
	}
	if len(loop.Alongside) > 0 {
		detail += "; with " + strings.Join(loop.Alongside, ", ")
	}
	if isFunction {
		d.transfer(plant)
	} else {
		d.block(plant, "plant", f.ink.Ink, loop.Plant, detail)
	}
	d.arrow(scene.Pt(controller.Right, y), scene.Pt(actuator.Left, y))
	d.arrow(scene.Pt(plant.Right, y), scene.Pt(left+width, y))
	d.name(scene.Pt(left+width-112, y-82), "output", cmp.Or(loop.Holds, f.signalHeading(loop.Output)))
	d.name(scene.Pt(left+78, y-82), "setpoint", d.setpoint())

	d.drawDisturbance(record.AtController, d.above(controller, 0), "fault")
	d.drawDisturbance(record.AtActuator, d.above(actuator, 0), "fault")
	if isFunction {
		d.input(actuator, plant)
	} else {
		d.arrow(scene.Pt(actuator.Right, y), scene.Pt(plant.Left, y))
		d.drawDisturbance(record.AtPlant, d.above(plant, left+width), "disturbance")
	}
	if !closed {
		d.arrow(scene.Pt(left, y), scene.Pt(controller.Left, y))
		return
	}
	join := d.compare
	if loop.EdgeTriggered {
		join = d.merge
	}
	d.feedBack(join(sum, left, controller.Left), scene.Pt(plant.Right+70, y), actuator.Centre().X, min(y+290, f.room.Bottom-185), d.run.Signal(loop.Output).Belief)
}

// describe captions the diagram with the lane's design. A diagram does not show the lane's outcome.
func (d diagram) describe(text string) { d.caption(d.lane, text, 0) }

// deployment returns a prefix for the description of a controller that has several processes or a leader election.
func deployment(loop *record.Loop) string {
	switch processes := record.Number(float64(1+len(loop.Copies))) + " processes"; {
	case len(loop.Copies) > 0 && loop.Elects:
		return processes + ", which elect a leader; "
	case len(loop.Copies) > 0:
		return processes + ", all active; "
	case loop.Elects:
		return "acts while it holds a Lease; "
	default:
		return ""
	}
}

// above returns the area over a block, extended to right if that is further.
func (d diagram) above(b scene.Box, right float64) scene.Box {
	return scene.Box{Left: b.Left, Top: d.room.Top, Right: max(b.Right, right), Bottom: b.Top}
}

// setpoint describes the target of the lane's own controller, as "desired 3" or "desired 1 → 3". It may differ from
// the setpoint in the charts.
func (d diagram) setpoint() string {
	loop, output := &d.lane.Loop, d.run.Signal(d.lane.Loop.Output)
	if aim, has := d.lane.Aim(output.Name); has {
		return output.Title() + " " + record.Value(aim).Format(output.Unit)
	}
	s := d.run.Series(d.lane, loop.Setpoint)
	if loop.Aims != "" || len(s) == 0 {
		return cmp.Or(loop.Aims, "the spec")
	}
	from, to := s[0].Value, s.At(d.lane.End)
	if from == to {
		return loop.Setpoint + " " + record.Number(to)
	}
	return loop.Setpoint + " " + record.Number(from) + " → " + record.Number(to)
}

func (d diagram) arrow(path ...scene.Point) { d.Pen().Named("forward").Arrow(d.wire, path...) }

// name labels a wire with the control-theory term, and the scenario's term below it.
func (d diagram) name(top scene.Point, word, ours string) {
	top.Y = d.Pen().Named("wire").Lines(d.bold(bodySize, d.ink.Ink), top, scene.Centre, []string{word})
	if ours == word {
		return
	}
	st, lines := d.plain(smallSize, d.ink.Muted).Shrink(ours, 196, 1, 14)
	d.Pen().Lines(st, top, scene.Centre, lines)
}

func (d diagram) outline(b scene.Box, word string, color theme.Color) {
	outline := scene.Rounded(b, 18)
	d.Pen().As(scene.Backdrop).Shape(scene.Fill(d.ink.Tint(color, 0.07)), outline...)
	d.Pen().Named(word).Shape(scene.Stroke(color, 4), outline...)
}

func (d diagram) block(b scene.Box, word string, color theme.Color, name, detail string) {
	d.outline(b, word, color)
	room := b.Width() - 36
	wordStyle := d.bold(largeSize, d.ink.Ink)
	nameStyle, names := d.plain(bodySize, color).Shrink(name, room, 2, leastSize+2)
	nameStyle.Bold = color != d.ink.Ink
	if nameStyle.Bold {
		nameStyle, names = nameStyle.Shrink(name, room, 1, leastSize+2)
	}
	most := int((b.Height() - 24 - wordStyle.Leading() - float64(len(names))*nameStyle.Leading()) / d.plain(smallSize, color).Leading())
	detailStyle, details := d.plain(smallSize, d.ink.Muted).Shrink(detail, room, most, leastSize)
	height := wordStyle.Leading() + float64(len(names))*nameStyle.Leading() + float64(len(details))*detailStyle.Leading()
	at := scene.Pt(b.Centre().X, b.Centre().Y-height/2)
	at.Y = d.Pen().Named("block").Lines(wordStyle, at, scene.Centre, []string{word})
	at.Y = d.Pen().Lines(nameStyle, at, scene.Centre, names)
	d.Pen().Lines(detailStyle, at, scene.Centre, details)
}

// junction draws a Σ on the wire between two x positions.
func (d diagram) junction(at scene.Point, from, to float64) {
	d.Pen().Shape(d.wire, scene.Circle(at, sumRadius)...)
	d.Pen().Text(d.bold(bodySize, d.ink.Ink), at, scene.Centre, "Σ")
	d.arrow(scene.Pt(from, at.Y), scene.Pt(at.X-sumRadius, at.Y))
	d.arrow(scene.Pt(at.X+sumRadius, at.Y), scene.Pt(to, at.Y))
}

// sum draws a junction that subtracts its bottom input from its left input, and returns its bottom point.
func (d diagram) sum(at scene.Point, from, to float64) scene.Point {
	d.junction(at, from, to)
	d.Pen().Text(d.bold(bodySize, d.ink.Ink), scene.Pt(at.X-sumRadius-26, at.Y+30), scene.Centre, "+")
	d.Pen().Text(d.bold(bodySize, d.ink.Ink), scene.Pt(at.X+28, at.Y+sumRadius+28), scene.Centre, "−")
	return scene.Pt(at.X, at.Y+sumRadius)
}

// compare draws the junction that subtracts the measured output from the setpoint, and returns its bottom point.
func (d diagram) compare(at scene.Point, from, to float64) scene.Point {
	d.name(scene.Pt((at.X+sumRadius+to)/2-6, at.Y-82), "error", "the gap")
	return d.sum(at, from, to)
}

// merge draws the junction of a loop that compares nothing, and returns its bottom point. Changes of the setpoint
// and of the plant only join one stream of events there.
func (d diagram) merge(at scene.Point, from, to float64) scene.Point {
	const radius = 11
	d.Pen().Named("junction").Shape(scene.Fill(d.ink.Ink), scene.Circle(at, radius)...)
	d.arrow(scene.Pt(from, at.Y), scene.Pt(at.X-radius, at.Y))
	d.arrow(at, scene.Pt(to, at.Y))
	d.name(scene.Pt((at.X+to)/2-4, at.Y-82), "a change", "as its error")
	st := d.plain(smallSize, d.ink.Muted)
	d.Pen().Lines(st, scene.Pt(from+78, at.Y+16), scene.Centre, []string{"its changes,", "as events"})
	d.Pen().Lines(st, scene.Pt(at.X+16, at.Y+140), scene.Left, []string{cmp.Or(d.lane.Loop.Hears, "changes of the plant") + ", as events"})
	return scene.Pt(at.X, at.Y+radius)
}

// feedBack draws the return path, from a tap on the output through the sensor at (x, y) to the bottom of the
// junction.
func (d diagram) feedBack(bottomY, tap scene.Point, x, y float64, measured string) {
	sensor := scene.Box{Left: x - 220, Top: y - 85, Right: x + 220, Bottom: y + 85}
	d.block(sensor, "sensor", d.ink.Ink, d.lane.Loop.Sensor, d.lane.Loop.SensorDelay)
	pen := d.Pen().Named("return")
	pen.Shape(scene.Fill(d.ink.Ink), scene.Circle(tap, 9)...)
	pen.Arrow(d.wire, tap, scene.Pt(tap.X, y), scene.Pt(sensor.Right, y))
	pen.Arrow(d.wire, scene.Pt(sensor.Left, y), scene.Pt(bottomY.X, y), bottomY)
	d.name(scene.Pt((bottomY.X+sensor.Left)/2, y-82), "measured output", cmp.Or(d.signalHeading(measured), "what it last saw"))

	if faults := d.describeFaults(record.AtSensor, 2*(d.room.Right-x)-60, 1); faults != "" {
		below := sensor.Bottom + 56
		d.Pen().Arrow(scene.Stroke(d.ink.Alarm, 4), scene.Pt(x, below), scene.Pt(x, sensor.Bottom+2))
		st, lines := d.plain(bodySize-2, d.ink.Alarm).Shrink("fault: "+faults, 2*(d.room.Right-x), 1, leastSize)
		d.Pen().Named("fault").Lines(st, scene.Pt(x, below+4), scene.Centre, lines)
	}
}

// describeFaults describes the timeline entries that affected a part of the lane's loop.
// It lists as many as fit, and counts the rest.
func (d diagram) describeFaults(part record.Part, width float64, lines int) string {
	var texts []string
	for i, e := range d.run.Timeline {
		if e.Part == part && d.lane.Firings[i].Count > 0 && !slices.Contains(texts, e.What) {
			texts = append(texts, e.What)
		}
	}
	if texts == nil {
		return ""
	}
	list, st := notice{text: texts[0], joined: texts[1:]}, d.plain(leastSize, d.ink.Ink)
	fits := func(shown int) bool {
		_, whole := st.Wrap(list.line(shown), width, lines)
		return whole
	}
	if fits(len(list.joined)) {
		return list.line(len(list.joined))
	}
	shown := 0
	for fits(shown + 1) {
		shown++
	}
	return list.line(shown)
}

// drawDisturbance draws the faults that affect a block, in the area above it. The plant always gets an arrow, because it can
// be disturbed even if this run does not disturb it.
func (d diagram) drawDisturbance(part record.Part, room scene.Box, word string) {
	d.drawFault(part, room, word, room.Bottom-2)
}

// drawFault is like disturb, with an arrow that ends at the y given by tip.
func (d diagram) drawFault(part record.Part, room scene.Box, word string, tip float64) {
	x, bottomY := room.Left+min(room.Width(), 340)/2, room.Bottom-56
	width, st := 2*(x-room.Left)+36, d.plain(smallSize, d.ink.Alarm)
	most := min(max(int((bottomY-room.Top-d.bold(bodySize, st.Color).Leading())/st.Leading()), 1), 4)
	text, color := d.describeFaults(part, width, most), d.ink.Alarm
	if text == "" && part != record.AtPlant {
		return
	} else if text == "" {
		text, color = "none in this run", d.ink.Muted
	}
	d.Pen().Named(word).Arrow(scene.Stroke(color, 4), scene.Pt(x, bottomY), scene.Pt(x, tip))
	heading := d.bold(bodySize, color)
	st, lines := d.plain(smallSize, color).Shrink(text, width, most, leastSize)
	top := bottomY - 6 - float64(len(lines))*st.Leading() - heading.Leading()
	top = d.Pen().Named("wire").Lines(heading, scene.Pt(x, top), scene.Centre, []string{word})
	d.Pen().Named("fault").Lines(st, scene.Pt(x, top), scene.Centre, lines)
}
