package plots

import (
	"math"
	"strconv"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// logAxis maps frequencies to x.
type logAxis struct{ from, to, left, right float64 }

func (a logAxis) x(w float64) float64 {
	return a.left + (a.right-a.left)*math.Log(w/a.from)/math.Log(a.to/a.from)
}

// frequencyRange returns the range of frequencies to draw, which surrounds the crossovers.
func frequencyRange(loops []analysis.Finding) (from, to float64) {
	from = math.Inf(1)
	for i := range loops {
		l := &loops[i]
		around := crossovers(l)
		if math.IsInf(l.GainCrossover, 1) {
			around = append(around, 10*l.Spectrum.Lowest())
		}
		for _, w := range around {
			from, to = min(from, w/20), max(to, min(10*w, l.Spectrum.Highest()))
		}
	}
	return min(from, to/200), to
}

// bodePanel is the gain panel or the phase panel of a Bode plot.
type bodePanel struct {
	scale
	name, suffix string
	of           func(analysis.FrequencyPoint) float64
	steps        []float64
	// at returns the frequency at which this panel's margin is measured.
	at func(*analysis.Finding) float64
	// edge returns the stability boundary that is nearest to a value.
	edge func(value float64) float64
}

func decibels(t analysis.FrequencyPoint) float64 { return 20 * math.Log10(max(t.Gain, 1e-30)) }

func (f *figure) bode(loops []analysis.Finding) {
	const gap, bottomY, side = 44, 96, 150
	axis := logAxis{left: f.room.Left + side, right: f.room.Right - 20}
	axis.from, axis.to = frequencyRange(loops)
	height := (f.room.Height() - bottomY - gap) / 2
	panels := []bodePanel{{
		scale: scale{least: -20, greatest: 20}, name: "gain", suffix: " dB", of: decibels, steps: []float64{10, 20, 40, 80},
		at: func(l *analysis.Finding) float64 { return l.PhaseCrossover }, edge: func(float64) float64 { return 0 },
	}, {
		scale: scale{least: -225, greatest: -90}, name: "phase", suffix: "°", of: func(t analysis.FrequencyPoint) float64 { return t.Phase }, steps: []float64{45, 90, 180},
		at: func(l *analysis.Finding) float64 { return l.GainCrossover }, edge: func(v float64) float64 { return 360*math.Round((v+180)/360) - 180 },
	}}
	responses := make([][]analysis.FrequencyPoint, len(loops))
	for i, l := range loops {
		if top := min(axis.to, l.Spectrum.Highest()); axis.from < top {
			responses[i] = l.Spectrum.Between(axis.from, top)
		}
	}
	for i, bounds := range [][2]float64{{-80, 80}, {-360, 180}} {
		p := &panels[i]
		p.top = f.room.Top + float64(i)*(height+gap)
		p.bottom = p.top + height
		p.fit(responses, bounds[0], bounds[1])
		f.bodePanel(p, axis, loops, responses)
	}
	f.frequencyAxis(axis, panels)
}

// fit widens a panel's scale to cover the responses, within least and greatest, and rounds it.
func (p *bodePanel) fit(responses [][]analysis.FrequencyPoint, least, greatest float64) {
	for _, curve := range responses {
		for _, t := range curve {
			p.least, p.greatest = min(p.least, max(p.of(t), least)), max(p.greatest, min(p.of(t), greatest))
		}
	}
	for len(p.steps) > 1 && (p.greatest-p.least)/p.steps[0] > (p.bottom-p.top)/tickPitch {
		p.steps = p.steps[1:]
	}
	step := p.steps[0]
	p.least, p.greatest = step*math.Floor(p.least/step), step*math.Ceil(p.greatest/step)
}

func (f *figure) bodePanel(p *bodePanel, axis logAxis, loops []analysis.Finding, responses [][]analysis.FrequencyPoint) {
	box, st := scene.Box{Left: axis.left, Top: p.top, Right: axis.right, Bottom: p.bottom}, f.plain(smallSize, f.ink.Muted)
	for v := p.least; v <= p.greatest; v += p.steps[0] {
		line, role := scene.Stroke(f.faint(0.1), 2), scene.Backdrop
		if p.edge(v) == v {
			line, role = scene.Stroke(f.faint(0.6), 3), scene.Guide
		}
		f.Pen().As(role).Line(line, scene.Pt(box.Left, p.y(v)), scene.Pt(box.Right, p.y(v)))
		f.Pen().Named(p.name).Text(st, scene.Pt(box.Left-14, p.y(v)), scene.Right, record.Number(v)+p.suffix)
	}
	f.Pen().Upright(f.plain(bodySize, f.ink.Muted), scene.Pt(f.room.Left+bodySize/2, box.Centre().Y), p.name)
	for i := range loops {
		path := make([]scene.Point, len(responses[i]))
		for j, t := range responses[i] {
			path[j] = scene.Pt(axis.x(t.Frequency), p.y(p.of(t)))
		}
		f.curveOf(&loops[i], p.name, path, box, covering(loops[i:], p.of))
	}
	for i := range loops { // each margin is the bar from the curve to the line
		l, look := &loops[i], f.ink.Lane(loops[i].Position)
		if w := p.at(l); axis.from <= w && w <= axis.to {
			if v := p.of(l.Spectrum.At(w)); p.least <= min(v, p.edge(v)) && max(v, p.edge(v)) <= p.greatest {
				pen, on := f.Pen().Named(p.name+" margin "+l.Name), scene.Pt(axis.x(w), p.y(v))
				pen.Line(scene.Stroke(look.Color, 3, 2, 1.5), on, scene.Pt(on.X, p.y(p.edge(v))))
				pen.Marker(look, on, 11)
			}
		}
	}
}

func (f *figure) frequencyAxis(a logAxis, panels []bodePanel) {
	st, bottom, taken := f.plain(smallSize, f.ink.Muted), panels[len(panels)-1].bottom, 0.0
	for power := math.Floor(math.Log10(a.from)); power <= math.Log10(a.to); power++ {
		for digit := 1.0; digit < 10; digit++ {
			w, strength := digit*math.Pow(10, power), 0.05
			if w < a.from || w > a.to {
				continue
			}
			text, at := strconv.FormatFloat(w, 'g', 3, 64), scene.Pt(a.x(w), bottom+20+st.Size/2)
			if digit == 1 && st.BoxAt(text, at, scene.Centre).Left > taken+20 {
				taken, strength = f.Pen().Named("frequency").Text(st, at, scene.Centre, text).Right, 0.16
			}
			for _, p := range panels {
				f.Pen().As(scene.Backdrop).Line(scene.Stroke(f.faint(strength), 2), scene.Pt(at.X, p.top), scene.Pt(at.X, p.bottom))
			}
		}
	}
	f.Pen().Text(f.plain(bodySize, f.ink.Muted), scene.Pt((a.left+a.right)/2, f.room.Bottom-bodySize/2), scene.Centre, "frequency, rad/s")
}
