package plots

import (
	"math"
	"math/cmplx"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// plane maps complex numbers to a box, with the same scale on both axes.
type plane struct {
	box    scene.Box
	origin scene.Point
	unit   float64
}

func (p plane) at(z complex128) scene.Point {
	return scene.Pt(p.origin.X+p.unit*real(z), p.origin.Y-p.unit*imag(z))
}

// newPlane shows the unit circle and, unless they are far off, where the loops cross the axis beyond −1.
func newPlane(box scene.Box, loops []analysis.Finding) plane {
	left := 2.0
	for _, l := range loops {
		if l.Gain > 1.0/25 {
			left = max(left, 1.2/l.Gain)
		}
	}
	unit := min(box.Width()/(left+1.3), box.Height()/3)
	return plane{box, scene.Pt(box.Centre().X+unit*(left-1.3)/2, box.Centre().Y), unit}
}

func (f *figure) nyquist(loops []analysis.Finding) {
	p := newPlane(scene.Box{Left: f.room.Left + 120, Top: f.room.Top, Right: f.room.Right - 20, Bottom: f.room.Bottom - 96}, loops)
	f.planeAxes(p)
	for _, part := range p.box.Clip(append(scene.Circle(p.origin, p.unit), scene.Circle(p.origin, p.unit)[0])) {
		f.Pen().As(scene.Guide).Line(scene.Stroke(f.faint(0.45), 2, 4, 3), part...)
	}
	for i := range loops {
		l, look := &loops[i], f.ink.Lane(loops[i].Position)
		from, _ := frequencyRange(loops[i : i+1])
		var path, mirror []scene.Point
		for _, t := range l.Spectrum.Between(min(from, l.Spectrum.Lowest())/100, l.Spectrum.Highest()) {
			path, mirror = append(path, p.at(t.Point())), append(mirror, p.at(cmplx.Conj(t.Point())))
		}
		for _, part := range p.box.Clip(mirror) { // the negative frequencies
			f.Pen().As(scene.Backdrop).Line(scene.Stroke(f.ink.Tint(look.Color, 0.25), 3), part...)
		}
		f.curveOf(l, "loop", path, p.box, covering(loops[i:], func(t analysis.FrequencyPoint) float64 { return decibels(t) + t.Phase }))
		f.rising(p, l)
		for _, w := range crossovers(l) {
			if at := p.at(l.Spectrum.At(w).Point()); p.box.Holds(scene.Box{Left: at.X, Top: at.Y, Right: at.X, Bottom: at.Y}) {
				f.Pen().Named("crossover "+l.Name).Marker(look, at, 11)
			}
		}
	}
	critical, st := p.at(-1), f.bold(bodySize, f.ink.Alarm)
	f.Pen().Named("critical").Cross(scene.Stroke(f.ink.Alarm, 5), critical, 13)
	var spots []scene.Spot
	for _, off := range []scene.Point{{X: -36, Y: -36}, {X: 36, Y: -36}, {X: -36, Y: 38}, {X: 36, Y: 38}, {X: -70, Y: -44}} {
		spots = append(spots, scene.Centre.At(critical.X+off.X, critical.Y+off.Y))
	}
	f.Pen().Place(st, "-1", p.box, spots)
}

// rising draws an arrow on a loop's curve, in the direction of rising frequency.
func (f *figure) rising(p plane, l *analysis.Finding) {
	w := 0.8 * l.GainCrossover
	if math.IsInf(w, 1) {
		w = min(5*l.Spectrum.Lowest(), l.Spectrum.Highest()/2)
	}
	from, to := p.at(l.Spectrum.At(w).Point()), p.at(l.Spectrum.At(1.01*w).Point())
	if parts := p.box.Grow(-20).Clip([]scene.Point{from, to}); len(parts) == 1 && from != to {
		f.Pen().Arrow(scene.Stroke(f.ink.Lane(l.Position).Color, 5), from, to)
	}
}

func (f *figure) planeAxes(p plane) {
	box, st, title := p.box, f.plain(smallSize, f.ink.Muted), f.plain(bodySize, f.ink.Muted)
	step := record.WholeStep(2*box.Height()/p.unit, 8) / 2
	line := func(v float64, from, to scene.Point) {
		if v == 0 {
			f.Pen().As(scene.Guide).Line(scene.Stroke(f.faint(0.55), 2), from, to)
		} else {
			f.Pen().As(scene.Backdrop).Line(scene.Stroke(f.faint(0.1), 2), from, to)
		}
	}
	for v := step * math.Ceil((box.Left-p.origin.X)/p.unit/step); p.at(complex(v, 0)).X <= box.Right; v += step {
		x := p.at(complex(v, 0)).X
		line(v, scene.Pt(x, box.Top), scene.Pt(x, box.Bottom))
		f.Pen().Named("real").Text(st, scene.Pt(x, box.Bottom+20+st.Size/2), scene.Centre, record.Number(v))
	}
	for v := -step * math.Floor(box.Height()/2/p.unit/step); p.at(complex(0, v)).Y >= box.Top-0.5; v += step {
		y := p.at(complex(0, v)).Y
		line(v, scene.Pt(box.Left, y), scene.Pt(box.Right, y))
		f.Pen().Named("imaginary").Text(st, scene.Pt(box.Left-14, y), scene.Right, record.Number(v))
	}
	f.Pen().Text(title, scene.Pt(box.Centre().X, f.room.Bottom-bodySize/2), scene.Centre, "real")
	f.Pen().Upright(title, scene.Pt(f.room.Left+bodySize/2, box.Centre().Y), "imaginary")
}
