package plots

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// cascade draws a loop whose actuator is another loop. The outer controller only writes a number, and the inner
// controller creates or deletes objects to match it.
func (d diagram) cascade(in *record.InnerLoop) {
	loop := d.lane.Loop
	d.describe("is the outer of two loops: its output is the inner one's setpoint")
	left, top := d.room.Centre().X-diagramWidth/2, max(d.room.Centre().Y-diagramHeight/2, d.room.Top)
	y := top + 300
	block := func(from, to float64) scene.Box {
		return scene.Box{Left: left + from, Top: y - 110, Right: left + to, Bottom: y + 110}
	}
	controller, maker, starter, plant := block(222, 480), block(735, 955), block(1090, 1310), block(1375, 1625)
	outer, inner := scene.Pt(left+160, y), scene.Pt(left+672, y)
	frame := scene.Box{Left: inner.X - 74, Top: y - 165, Right: starter.Right + 22, Bottom: y + 235}
	d.Pen().As(scene.Backdrop).Shape(scene.Stroke(d.faint(0.4), 2, 5, 4), scene.Rounded(frame, 18)...)
	st, lines := d.plain(smallSize, d.ink.Muted).Shrink("the inner loop"+d.innerDelay(in), frame.Width()-40, 1, 16)
	d.Pen().Named("inner").Lines(st, scene.Pt(frame.Centre().X, frame.Top+10), scene.Centre, lines)

	d.block(controller, in.Outer, d.laneStyle(d.lane).Color, d.lane.Name, "wakes "+loop.Wakes+"; "+loop.Decides)
	d.block(maker, "controller", d.ink.Ink, strings.Join(loop.Alongside, ", "), in.Acts)
	d.block(starter, in.Stage, d.ink.Ink, in.StageActs, loop.PlantDelay)
	d.block(plant, "plant", d.ink.Ink, loop.Plant, "")
	outerFoot, innerFoot := d.sum(outer, left, controller.Left), d.sum(inner, controller.Right, maker.Left)
	d.arrow(scene.Pt(maker.Right, y), scene.Pt(starter.Left, y))
	d.arrow(scene.Pt(starter.Right, y), scene.Pt(plant.Left, y))
	d.arrow(scene.Pt(plant.Right, y), scene.Pt(left+diagramWidth, y))
	d.name(scene.Pt(left+62, y-82), "setpoint", d.setpoint())
	d.name(scene.Pt(left+diagramWidth-80, y-82), "output", d.run.Signal(loop.Output).Title())
	wire := d.plain(smallSize, d.ink.Muted)
	d.Pen().Named("wire").Text(wire, scene.Pt(controller.Right+58, y-28), scene.Centre, in.Setpoint)
	tap := scene.Pt((maker.Right+starter.Left)/2-6, y)
	d.Pen().Named("wire").Text(wire, scene.Pt(tap.X+6, y-32), scene.Centre, in.Output)

	pen, below := d.Pen().Named("inner return"), y+190
	pen.Shape(scene.Fill(d.ink.Ink), scene.Circle(tap, 9)...)
	pen.Arrow(d.wire, tap, scene.Pt(tap.X, below), scene.Pt(inner.X, below), innerFoot)
	pen.Text(wire, scene.Pt((tap.X+inner.X)/2, below-24), scene.Centre, in.Sensor)

	d.drawDisturbance(record.AtController, d.above(controller, 0), "fault")
	d.drawDisturbance(record.AtActuator, d.above(frame, 0), "fault")
	d.drawDisturbance(record.AtPlant, d.above(plant, left+diagramWidth), "disturbance")
	d.feedBack(outerFoot, scene.Pt(plant.Right+70, y), frame.Centre().X, min(y+345, d.room.Bottom-150), d.run.Signal(loop.Output).Belief)
}

// innerDelay describes how long the inner loop's first new object took to start running, among the objects that ever
// ran. No option gives this time, because the object may have to copy data first. The counts do not give it either:
// an object that is deleted before it runs would be confused with the next one.
func (d diagram) innerDelay(in *record.InnerLoop) string {
	i := slices.IndexFunc(d.lane.EntityKinds, func(k record.EntityKind) bool { return k.Signal == in.Output })
	if i < 0 {
		return ""
	}
	kind, made := &d.lane.EntityKinds[i], false
	for _, lifetime := range lifetimesOf(d.lane, kind) {
		first := lifetime.periods[0]
		if first.From == 0 && first.Phase == record.Running {
			continue
		}
		made = true
		if j := slices.IndexFunc(lifetime.periods, func(s record.EntityPeriod) bool { return s.Phase == record.Running }); j >= 0 {
			return ": its first new " + kind.Noun + " served after " + (lifetime.periods[j].From - first.From).String()
		}
	}
	if made {
		return ": no new " + kind.Noun + " ever served"
	}
	return ""
}
