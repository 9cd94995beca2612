package plots

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// cascade draws an autoscaler's loop, whose actuator is another loop: it only
// writes a number, which a second controller makes Pods to match.
func (d diagram) cascade() {
	loop := d.lane.Loop
	d.caption(d.lane, "is the outer of two loops: its output is the inner one's setpoint", 0)
	left, top := d.room.Centre().X-diagramWidth/2, max(d.room.Centre().Y-diagramHeight/2, d.room.Top)
	y := top + 300
	block := func(from, to float64) scene.Box {
		return scene.Box{Left: left + from, Top: y - 110, Right: left + to, Bottom: y + 110}
	}
	autoscaler, maker, kubelet, plant := block(222, 480), block(735, 955), block(1090, 1310), block(1375, 1625)
	outer, inner := scene.Pt(left+160, y), scene.Pt(left+672, y)
	frame := scene.Box{Left: inner.X - 74, Top: y - 165, Right: kubelet.Right + 22, Bottom: y + 235}
	d.Pen().As(scene.Backdrop).Shape(scene.Stroke(d.faint(0.4), 2, 5, 4), scene.Rounded(frame, 18)...)
	st, lines := d.plain(smallSize, d.ink.Muted).Shrink("the inner loop"+d.innerDelay(), frame.Width()-40, 1, 16)
	d.Pen().Named("inner").Lines(st, scene.Pt(frame.Centre().X, frame.Top+10), scene.Centre, lines)

	d.block(autoscaler, "autoscaler", d.look(d.lane).Color, d.lane.Name, "wakes "+loop.Wakes+"; "+loop.Decides)
	d.block(maker, "controller", d.ink.Ink, strings.Join(loop.Alongside, ", "), "creates and deletes Pods")
	d.block(kubelet, "kubelet", d.ink.Ink, "starts them", loop.PlantDelay)
	d.block(plant, "plant", d.ink.Ink, loop.Plant, "")
	outerFoot, innerFoot := d.sum(outer, left, autoscaler.Left), d.sum(inner, autoscaler.Right, maker.Left)
	d.arrow(scene.Pt(maker.Right, y), scene.Pt(kubelet.Left, y))
	d.arrow(scene.Pt(kubelet.Right, y), scene.Pt(plant.Left, y))
	d.arrow(scene.Pt(plant.Right, y), scene.Pt(left+diagramWidth, y))
	d.name(scene.Pt(left+62, y-82), "setpoint", "CPU "+record.Value(loop.CPUTarget).Format("percent"))
	d.name(scene.Pt(left+diagramWidth-80, y-82), "output", "CPU")
	wire := d.plain(smallSize, d.ink.Muted)
	d.Pen().Named("wire").Text(wire, scene.Pt(autoscaler.Right+58, y-28), scene.Centre, "desired")
	tap := scene.Pt((maker.Right+kubelet.Left)/2-6, y)
	d.Pen().Named("wire").Text(wire, scene.Pt(tap.X+6, y-32), scene.Centre, signal.Replicas)

	pen, below := d.Pen().Named("inner return"), y+190
	pen.Shape(scene.Fill(d.ink.Ink), scene.Circle(tap, 9)...)
	pen.Arrow(d.wire, tap, scene.Pt(tap.X, below), scene.Pt(inner.X, below), innerFoot)
	pen.Text(wire, scene.Pt((tap.X+inner.X)/2, below-24), scene.Centre, "the Pods that exist")

	d.disturb(record.AtController, d.above(autoscaler, 0), "fault")
	d.disturb(record.AtActuator, d.above(frame, 0), "fault")
	d.disturb(record.AtPlant, d.above(plant, left+diagramWidth), "disturbance")
	d.feedBack(outerFoot, scene.Pt(plant.Right+70, y), frame.Centre().X, min(y+345, d.room.Bottom-150), signal.Belief(d.run, signal.Utilization))
}

// innerDelay says how long the inner loop took over the first Pod that it was
// asked for. No option gives that: a standby must first copy the data.
func (d diagram) innerDelay() string {
	desired, serving := d.run.Series(d.lane, "desired"), d.run.Series(d.lane, signal.Serving)
	for i := 1; i < len(desired); i++ {
		asked := desired[i].At
		if desired[i].Value <= desired[i-1].Value {
			continue
		}
		if j := slices.IndexFunc(serving, func(p record.Point) bool { return p.At >= asked && p.Value > serving.At(asked-1) }); j >= 0 {
			return ": its first new Pod served after " + (serving[j].At - asked).String()
		}
		return ": no new Pod ever served"
	}
	return ""
}
