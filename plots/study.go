package plots

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// Diagram is a sort of figure of a frequency response.
type Diagram string

// The diagrams.
const (
	Bode    Diagram = "bode"
	Nyquist Diagram = "nyquist"
)

// Diagrams are the choices, the default first.
var Diagrams = []Diagram{Bode, Nyquist}

const maxLoops = 10

// DrawStudy returns the figure of the loops that a study has measured.
func DrawStudy(s *analysis.Study, diagram Diagram, o Options) (File, error) {
	f, err := layOutStudy(s, diagram, o)
	if err != nil {
		return nil, err
	}
	return encode([]scene.View{f.Whole()}, o)[0], nil
}

func layOutStudy(s *analysis.Study, diagram Diagram, o Options) (*figure, error) {
	if o.Format == GIF || o.Format == HTML {
		return nil, fmt.Errorf("a %s diagram is a still picture: write it as png, svg or pdf", diagram)
	}
	loops := slices.DeleteFunc(slices.Clone(s.Lanes), func(l analysis.Finding) bool { return l.Spectrum == nil })
	switch {
	case len(loops) == 0:
		return nil, errors.New("no lane is linear enough to have a frequency response, so there is nothing to draw: add a pid lane, or see its cycle with `loopsim plot`")
	case len(loops) > maxLoops:
		return nil, fmt.Errorf("a figure has room for %d loops, and %s has %d: pick some with --only", maxLoops, s.Name, len(loops))
	case o.Title == nil:
		o.Title = new(cmp.Or(s.Title, s.Name))
	}
	f := newFigure(nil, o, nil)
	f.room.Top += 30
	f.marginsLegend(loops)
	if diagram == Nyquist {
		f.nyquist(loops)
	} else {
		f.bode(loops)
	}
	return f, nil
}

// marginsLegend names the loops down the right, each with its margins.
func (f *figure) marginsLegend(loops []analysis.Finding) {
	const width, indent = 440, 74
	f.room.Right -= width
	left, lines := f.room.Right+30, 3
	if len(loops) > 5 {
		lines = 1
	}
	size := min(smallSize, f.room.Height()/float64(len(loops))/(1.25*float64(lines)+2))
	y, small := f.room.Top+size, f.plain(size, f.ink.Ink)
	for _, l := range loops {
		look, pen := f.ink.Lane(l.Position), f.Pen().Named("key "+l.Name)
		pen.Line(scene.Stroke(look.Color, 5, look.Dash...), scene.Pt(left, y), scene.Pt(left+indent-16, y))
		pen.Marker(look, scene.Pt(left+indent/2-8, y), 10)
		name, room, warning := f.bold(1.2*size, look.Color), float64(width-30-indent), f.bold(size, f.ink.Alarm)
		if !l.Stable {
			room -= warning.Measure("unstable") + 14
		}
		box := pen.Text(name, scene.Pt(left+indent, y), scene.Left, name.FitName(l.Name, room))
		if !l.Stable {
			pen.Text(warning, scene.Pt(box.Right+14, y+1), scene.Left, "unstable")
		}
		described := formatMargins(l.Margins)
		if lines == 1 {
			described = []string{small.Fit(strings.ReplaceAll(strings.Join(described[:2], ", "), " margin", ""), width-30-indent)}
		}
		y = pen.Lines(small, scene.Pt(left+indent, y+0.75*size), scene.Left, described) + 1.3*size
	}
}

func formatMargins(m analysis.Margins) []string {
	formatMargin := func(name string, x float64, text string) string {
		if math.IsInf(x, 1) {
			text = "infinite"
		}
		return name + " margin " + text
	}
	delay := record.FromSeconds(min(math.Abs(m.Delay), 1e9)).String()
	if m.Delay < 0 {
		delay = "-" + delay
	}
	return []string{formatMargin("gain", m.Gain, record.Number(m.Gain)+"×"), formatMargin("phase", m.Phase, record.Number(m.Phase)+"°"), formatMargin("delay", m.Delay, delay)}
}

// curveOf draws the parts of a loop's path that are within a box. The line is wider for each later loop that will be
// drawn on top of it.
func (f *figure) curveOf(l *analysis.Finding, name string, path []scene.Point, box scene.Box, under int) {
	look := f.ink.Lane(l.Position)
	for _, part := range box.Clip(path) {
		f.Pen().Named(name+" "+l.Name).Line(scene.Stroke(look.Color, 5+5*float64(min(under, 3)), look.Dash...), part...)
	}
}

// covering counts the later loops whose curve coincides with the first loop's curve.
func covering(loops []analysis.Finding, shown func(analysis.FrequencyPoint) float64) (n int) {
	first := loops[0].Spectrum
	for _, l := range loops[1:] {
		differs := func(w float64) bool { return math.Abs(shown(l.Spectrum.At(w))-shown(first.At(w))) > 0.01 }
		if !slices.ContainsFunc([]float64{first.Lowest(), first.Highest() / 30, first.Highest() / 3}, differs) {
			n++
		}
	}
	return n
}

// crossovers returns the frequencies at which a loop's margins are set. A gain
// margin of thousands is too far off to be worth the room.
func crossovers(l *analysis.Finding) (frequencies []float64) {
	if !math.IsInf(l.GainCrossover, 1) {
		frequencies = append(frequencies, l.GainCrossover)
	}
	if l.PhaseCrossover > 0 && l.Gain < 1000 {
		frequencies = append(frequencies, l.PhaseCrossover)
	}
	return frequencies
}
