package plots

import (
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// transfer draws a linear plant's block as a textbook would: a fraction, above its dead time.
func (d diagram) transfer(b scene.Box) {
	d.outline(b, "plant", d.ink.Ink)
	minus := strings.NewReplacer(" - ", " − ")
	above, below := minus.Replace(d.lane.Loop.Transfer.Numerator), minus.Replace(d.lane.Loop.Transfer.Denominator)
	room, x := b.Width()-30, b.Centre().X
	st, _ := d.plain(largeSize-2, d.ink.Ink).Shrink(above, room, 1, 14)
	st, _ = st.Shrink(below, room, 1, 14)
	pen, bar := d.Pen().Named("transfer"), b.Centre().Y+6
	d.Pen().Named("block").Text(d.bold(largeSize, d.ink.Ink), scene.Pt(x, b.Top+42), scene.Centre, "plant")
	if below == "" {
		pen.Text(st, scene.Pt(x, bar), scene.Centre, st.Fit(above, room))
	} else {
		half := 6 + max(pen.Text(st, scene.Pt(x, bar-st.Size/2-8), scene.Centre, st.Fit(above, room)).Width(),
			pen.Text(st, scene.Pt(x, bar+st.Size/2+9), scene.Centre, st.Fit(below, room)).Width())/2
		pen.Line(scene.Stroke(d.ink.Ink, 2), scene.Pt(x-half, bar), scene.Pt(x+half, bar))
	}
	st, lines := d.plain(smallSize, d.ink.Muted).Shrink(d.lane.Loop.PlantDelay, room, 1, 16)
	d.Pen().Text(st, scene.Pt(x, b.Bottom-34), scene.Centre, lines[0])
}

// input draws the wire from the actuator to a linear plant, with the junction where a disturbance is added to the
// control signal.
func (d diagram) input(actuator, plant scene.Box) {
	at := scene.Pt(plant.Left-72, plant.Centre().Y)
	d.junction(at, actuator.Right, plant.Left)
	d.Pen().Named("wire").Text(d.bold(smallSize, d.ink.Ink), scene.Pt((actuator.Right+at.X-sumRadius)/2, at.Y-30), scene.Centre, d.run.Signal(d.lane.Loop.Output).Control)
	d.drawFault(record.AtPlant, scene.Box{Left: at.X - 170, Top: d.room.Top, Right: at.X + 170, Bottom: plant.Top}, "disturbance", at.Y-sumRadius)
}
