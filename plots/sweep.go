package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// SweepFormats are the formats that a sweep can be drawn in. A sweep has no time axis to animate.
var SweepFormats = []Format{PNG, SVG, PDF}

// maxSweptMetrics is how many metrics a figure of a sweep has room for.
const maxSweptMetrics = 4

// CheckSweep returns an error if a sweep cannot fit a figure. It can be called before the sweep is run.
func CheckSweep(s *record.Sweep) error {
	switch parameters := len(s.Parameters); {
	case parameters < 1 || parameters > 2:
		return fmt.Errorf("a figure is a curve of one parameter or a heat map of two, and this sweep has %d: give --vary once or twice", parameters)
	case len(s.Metrics) > maxSweptMetrics:
		return fmt.Errorf("a figure has room for %d metrics, and --metric names %d: leave some out", maxSweptMetrics, len(s.Metrics))
	case len(s.Lanes) > maxLanes:
		return fmt.Errorf("a figure has room for %d lanes, and %s has %d: pick some with --only", maxLanes, s.Name, len(s.Lanes))
	case parameters == 2 && len(s.Lanes)*len(s.Metrics) > maxPanels:
		return fmt.Errorf("a figure has room for %d heat maps, and %s of %s are %d: pick some with --only or --metric",
			maxPanels, record.Plural(len(s.Metrics), "metric"), record.Plural(len(s.Lanes), "lane"), len(s.Lanes)*len(s.Metrics))
	}
	return nil
}

// DrawSweep lays out a sweep that has a row or more: curves of one parameter, or
// heat maps of two. It also returns the characters that it draws as boxes.
func DrawSweep(s *record.Sweep, o Options) (file File, lacking []rune, err error) {
	if err := cmp.Or(o.Check(), CheckSweep(s)); err != nil {
		return nil, nil, err
	}
	f := layOutSweep(s, o)
	texts := []string{*f.Options.Title}
	for _, lane := range s.Lanes {
		texts = append(texts, lane.Name)
	}
	for point := range s.Rows {
		texts = append(texts, s.Parameters.Settings(point)...)
	}
	return encode([]scene.View{f.Whole()}, o)[0], o.lacking(strings.Join(texts, "")), nil
}

// sweepFigure is a figure of a sweep. Its embedded figure has no run.
type sweepFigure struct {
	*figure
	sweep  *record.Sweep
	legend legend
}

func layOutSweep(s *record.Sweep, o Options) *sweepFigure {
	if o.Title == nil {
		o.Title = new(cmp.Or(s.Title, s.Name))
	}
	f := &sweepFigure{figure: newFigure(nil, o, nil), sweep: s}
	if len(s.Parameters) == 1 {
		f.curves()
	} else {
		f.heatMaps()
	}
	return f
}

// drawSubtitle writes a subtitle that says what is shown, and from which runs.
func (f *sweepFigure) drawSubtitle(shown string) {
	s := f.sweep
	text := shown + "; " + s.DescribeSeeds()
	if len(s.Changes) > 0 {
		text += "; with " + strings.Join(s.Changes, ", ")
	}
	if s.Interrupted {
		text += fmt.Sprintf("; interrupted after %d of %d points", s.Finished(), len(s.Rows))
	}
	st, lines := f.plain(32, f.ink.Muted).Squeeze(text, f.room.Width(), 1, smallSize, leastSize)
	f.room.Top = 22 + f.Pen().Named("gloss").Lines(st, scene.Pt(f.room.Left, f.room.Top+6), scene.Left, lines)
}

// axisTitle names the parameter that runs along the bottom of a box.
func (f *sweepFigure) axisTitle(p record.Parameter, under scene.Box) {
	st := f.bold(bodySize, f.ink.Muted)
	f.Pen().Named("parameter").Text(st, scene.Pt(under.Centre().X, under.Bottom+st.Size/2+6), scene.Centre, st.FitName(p.Path, under.Width()))
}

// levelLabels writes a parameter's values along y, at their places. If they
// have no room, it writes every second one, or every third, and so on.
func (f *sweepFigure) levelLabels(p record.Parameter, xs []float64, y, size float64, within scene.Box) {
	st := f.plain(size, f.ink.Muted)
	order, levels := leftToRight(xs), make([]record.Level, len(xs))
	for n, i := range order {
		levels[n] = p.Levels[i]
	}
	widest := max(within.Width()/float64(min(len(xs), 8))-size, 4*size)
	label := func(n int) (string, scene.Box) {
		text := st.FitName(levels[n].Text, widest)
		box := st.BoxAt(text, scene.Pt(xs[order[n]], y), scene.Centre)
		shift := max(within.Left-box.Left, 0) + min(within.Right-box.Right, 0)
		return text, scene.Box{Left: box.Left + shift, Top: box.Top, Right: box.Right + shift, Bottom: box.Bottom}
	}
	for _, n := range thinned(levels, func(a, b int) bool {
		_, left := label(a)
		_, right := label(b)
		return right.Left-left.Right < 0.6*size
	}) {
		text, box := label(n)
		f.Pen().Named("level").Text(st, box.Centre(), scene.Centre, text)
	}
}

// thinned returns the indexes of the levels to label. It uses the smallest round stride at which no labels clash,
// and the offset that gives the shortest texts: 1, 2, 3 and not 0.25, 1.25, 2.25. A level that is a word cannot be
// inferred from its neighbours, so it is always labelled, and replaces any number in its way.
func thinned(levels []record.Level, clash func(a, b int) bool) []int {
	stride := 1
	clashes := func() bool {
		for i := stride; i < len(levels); i += stride {
			if clash(i-stride, i) {
				return true
			}
		}
		return false
	}
	for i := 0; clashes(); i++ {
		stride = []int{2, 4, 5, 10}[i%4] * int(math.Pow10(i/4))
	}
	start, shortest := 0, math.Inf(1)
	for from := range min(stride, len(levels)) {
		letters, count := 0, 0
		for i := from; i < len(levels); i += stride {
			letters, count = letters+len(levels[i].Text), count+1
		}
		if mean := float64(letters) / float64(count); mean < shortest {
			start, shortest = from, mean
		}
	}
	var kept []int
	for i, l := range levels {
		if l.IsNumber && i%stride != start {
			continue
		}
		for len(kept) > 0 && !l.IsNumber && levels[kept[len(kept)-1]].IsNumber && clash(kept[len(kept)-1], i) {
			kept = kept[:len(kept)-1]
		}
		if len(kept) == 0 || !clash(kept[len(kept)-1], i) {
			kept = append(kept, i)
		}
	}
	return kept
}

// leftToRight returns the indexes of xs in ascending order of x.
func leftToRight(xs []float64) []int {
	order := make([]int, len(xs))
	floats.Argsort(slices.Clone(xs), order)
	return order
}

// stopCross marks a point at which a run was stopped.
func (f *sweepFigure) stopCross(at scene.Point, radius float64) {
	cross := func(pen scene.Pen, at scene.Point, radius float64) {
		pen.Cross(scene.Stroke(f.ink.Paper, 0.75*radius), at, radius)
		pen.Cross(scene.Stroke(f.ink.Alarm, 0.35*radius), at, radius)
	}
	cross(f.Pen().Named("stopped"), at, radius)
	f.legend.add(legendEntry{name: "stopped at a limit", swatch: func(pen scene.Pen, b scene.Box) { cross(pen, b.Centre(), 10) }})
}

// tile divides a box into equal boxes, row by row, with gaps between them.
func tile(b scene.Box, columns, rows int, gapX, gapY float64) []scene.Box {
	width, height := (b.Width()+gapX)/float64(columns), (b.Height()+gapY)/float64(rows)
	boxes := make([]scene.Box, columns*rows)
	for i := range boxes {
		left, top := b.Left+width*float64(i%columns), b.Top+height*float64(i/columns)
		boxes[i] = scene.Box{Left: left, Top: top, Right: left + width - gapX, Bottom: top + height - gapY}
	}
	return boxes
}
