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
		d.describe("hears of changes, but never compares the output with the setpoint")
	default:
		d.describe("is a closed loop: it measures the output, and acts on the error")
	}

	const width, height = diagramWidth, diagramHeight
	left, top := f.room.Centre().X-width/2, max(f.room.Centre().Y-height/2, f.room.Top)
	y := top + 300
	if !closed && !f.inTurn() {
		y += 90
	}
	block := func(from, to float64) scene.Box {
		return scene.Box{Left: left + from, Top: y - 125, Right: left + to, Bottom: y + 125}
	}
	sum, controller, actuator, plant := scene.Pt(left+205, y), block(370, 770), block(830, 1160), block(1220, 1560)
	if isFunction {
		controller, actuator, plant = block(370, 700), block(750, 990), block(1230, 1580)
	}

	d.block(controller, "controller", f.look(d.lane).Color, d.lane.Name, deployment(&loop)+"wakes "+loop.Wakes+"; "+loop.Decides)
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
	d.name(scene.Pt(left+width-112, y-82), "output", cmp.Or(loop.Holds, loop.Output))
	d.name(scene.Pt(left+78, y-82), "setpoint", d.setpoint())

	d.disturb(record.AtController, d.above(controller, 0), "fault")
	d.disturb(record.AtActuator, d.above(actuator, 0), "fault")
	if isFunction {
		d.input(actuator, plant)
	} else {
		d.arrow(scene.Pt(actuator.Right, y), scene.Pt(plant.Left, y))
		d.disturb(record.AtPlant, d.above(plant, left+width), "disturbance")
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

// describe captions the diagram, which is of the lane's design and not of how it went.
func (d diagram) describe(text string) { d.caption(d.lane, text, 0) }

// deployment leads the words on a controller that has several processes, or an election.
func deployment(loop *record.Loop) string {
	switch processes := record.Number(float64(1+len(loop.Copies))) + " processes"; {
	case len(loop.Copies) > 0 && loop.Elects:
		return processes + ", which elect who acts; "
	case len(loop.Copies) > 0:
		return processes + ", all acting; "
	case loop.Elects:
		return "acts while it holds a Lease; "
	default:
		return ""
	}
}

// above returns the room over a block, at least as far right as some x.
func (d diagram) above(b scene.Box, right float64) scene.Box {
	return scene.Box{Left: b.Left, Top: d.room.Top, Right: max(b.Right, right), Bottom: b.Top}
}

// setpoint sums up what the lane's own controller aims at, which need not be what charts follow: "desired 3", or "desired 1 → 3".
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

// name labels a wire with control theory's word, and ours beneath.
func (d diagram) name(top scene.Point, word, ours string) {
	top.Y = d.Pen().Named("wire").Lines(d.bold(bodySize, d.ink.Ink), top, scene.Centre, []string{word})
	if ours == word {
		return
	}
	st, lines := d.plain(smallSize, d.ink.Muted).Shrink(ours, 196, 1, 16)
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

// junction draws a Σ on the way from one x to another.
func (d diagram) junction(at scene.Point, from, to float64) {
	d.Pen().Shape(d.wire, scene.Circle(at, sumRadius)...)
	d.Pen().Text(d.bold(bodySize, d.ink.Ink), at, scene.Centre, "Σ")
	d.arrow(scene.Pt(from, at.Y), scene.Pt(at.X-sumRadius, at.Y))
	d.arrow(scene.Pt(at.X+sumRadius, at.Y), scene.Pt(to, at.Y))
}

// sum draws a junction that takes what comes to its foot from what comes from the left, and returns its foot.
func (d diagram) sum(at scene.Point, from, to float64) scene.Point {
	d.junction(at, from, to)
	d.Pen().Text(d.bold(bodySize, d.ink.Ink), scene.Pt(at.X-sumRadius-26, at.Y+30), scene.Centre, "+")
	d.Pen().Text(d.bold(bodySize, d.ink.Ink), scene.Pt(at.X+28, at.Y+sumRadius+28), scene.Centre, "−")
	return scene.Pt(at.X, at.Y+sumRadius)
}

// compare draws the junction where the measured output is taken from the
// setpoint, and returns its foot.
func (d diagram) compare(at scene.Point, from, to float64) scene.Point {
	d.name(scene.Pt((at.X+sumRadius+to)/2-6, at.Y-82), "error", "the gap")
	return d.sum(at, from, to)
}

// merge draws the junction of a loop that compares nothing, where changes of the
// setpoint and of the plant only join one stream of events, and returns its foot.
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

// feedBack draws the return path, from a tap on the output through the sensor
// at (x, y) to the foot of the junction.
func (d diagram) feedBack(foot, tap scene.Point, x, y float64, measured string) {
	sensor := scene.Box{Left: x - 220, Top: y - 85, Right: x + 220, Bottom: y + 85}
	d.block(sensor, "sensor", d.ink.Ink, d.lane.Loop.Sensor, d.lane.Loop.SensorDelay)
	pen := d.Pen().Named("return")
	pen.Shape(scene.Fill(d.ink.Ink), scene.Circle(tap, 9)...)
	pen.Arrow(d.wire, tap, scene.Pt(tap.X, y), scene.Pt(sensor.Right, y))
	pen.Arrow(d.wire, scene.Pt(sensor.Left, y), scene.Pt(foot.X, y), foot)
	d.name(scene.Pt((foot.X+sensor.Left)/2, y-82), "measured output", cmp.Or(measured, "what it last saw"))

	if faults := d.striking(record.AtSensor); faults != "" {
		below := sensor.Bottom + 56
		d.Pen().Arrow(scene.Stroke(d.ink.Alarm, 4), scene.Pt(x, below), scene.Pt(x, sensor.Bottom+2))
		st, lines := d.plain(bodySize-2, d.ink.Alarm).Shrink("fault: "+faults, 2*(d.room.Right-x), 1, leastSize)
		d.Pen().Named("fault").Lines(st, scene.Pt(x, below+4), scene.Centre, lines)
	}
}

// striking words the entries that struck a part of the lane's loop.
func (d diagram) striking(part record.Part) string {
	var texts []string
	for i, e := range d.run.Timeline {
		if e.Part == part && d.lane.Firings[i].Count > 0 && !slices.Contains(texts, e.What) {
			texts = append(texts, e.What)
		}
	}
	return strings.Join(texts, "; ")
}

// disturb draws what strikes a block from the room above it. The plant always
// has its arrow, since the world could disturb it even if it has not.
func (d diagram) disturb(part record.Part, room scene.Box, word string) {
	d.strike(part, room, word, room.Bottom-2)
}

// strike is like disturb, with an arrow down to some y.
func (d diagram) strike(part record.Part, room scene.Box, word string, tip float64) {
	text, color := d.striking(part), d.ink.Alarm
	if text == "" && part != record.AtPlant {
		return
	} else if text == "" {
		text, color = "none in this run", d.ink.Muted
	}
	x, foot := room.Left+min(room.Width(), 340)/2, room.Bottom-56
	d.Pen().Named(word).Arrow(scene.Stroke(color, 4), scene.Pt(x, foot), scene.Pt(x, tip))
	heading := d.bold(bodySize, color)
	most := max(int((foot-room.Top-heading.Leading())/d.plain(smallSize, color).Leading()), 1)
	st, lines := d.plain(smallSize, color).Shrink(text, 2*(x-room.Left)+36, min(most, 4), leastSize)
	top := foot - 6 - float64(len(lines))*st.Leading() - heading.Leading()
	top = d.Pen().Named("wire").Lines(heading, scene.Pt(x, top), scene.Centre, []string{word})
	d.Pen().Named("fault").Lines(st, scene.Pt(x, top), scene.Centre, lines)
}
