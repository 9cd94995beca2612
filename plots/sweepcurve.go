package plots

import (
	"cmp"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// curves draws a panel for each metric against one parameter: each lane's
// median, in a band from p5 to p95.
func (f *sweepFigure) curves() {
	const titleRoom = 46
	s := f.sweep
	shown := "At each setting"
	for metric := range s.Metrics {
		if slices.ContainsFunc(s.Surfaces(metric), record.Surface.Scatters) {
			shown = "The median at each setting, in a band from p5 to p95"
		}
	}
	places, toScale := placeLevels(s.Parameters[0].Levels)
	if !toScale {
		shown += "; the settings are not to scale"
	}
	f.drawSubtitle(shown)

	area := f.room
	area.Bottom -= titleRoom
	if s.Stopped() {
		area.Bottom -= legendHeight
	}
	columns := 1
	if len(s.Metrics) > 1 && area.Width() > area.Height() {
		columns = 2
	}
	var first scene.Box
	for metric, box := range tile(area, columns, (len(s.Metrics)+columns-1)/columns, 40, 16)[:len(s.Metrics)] {
		plot := f.curvePanel(metric, places, box)
		if metric == 0 {
			first = plot
		}
	}
	if columns == 1 {
		area.Left, area.Right = first.Left, first.Right
	}
	f.axisTitle(s.Parameters[0], area)
	f.drawLegend(f.legend, area.Left)
}

// placeLevels returns each level's position along the axis, from 0 to 1, and whether the numbers are to scale. They
// are to scale unless that would crowd them, as with 1ms, 10ms, 100ms and 1s. Levels that are words go before or
// after the numbers.
func placeLevels(levels []record.Level) (places []float64, toScale bool) {
	var numbers []float64
	for _, l := range levels {
		if l.IsNumber {
			numbers = append(numbers, l.Number)
		}
	}
	slices.Sort(numbers)
	steps := float64(max(len(numbers)-1, 0))
	toScale = true
	for i := 1; i < len(numbers); i++ {
		toScale = toScale && numbers[i]-numbers[i-1] >= (numbers[len(numbers)-1]-numbers[0])/steps/6
	}
	pitch := max(steps/7, 1)
	leading := max(slices.IndexFunc(levels, func(l record.Level) bool { return l.IsNumber }), 0)
	last := steps
	for i, l := range levels {
		switch rank, _ := slices.BinarySearch(numbers, l.Number); {
		case i < leading:
			places = append(places, float64(i-leading)*pitch)
		case !l.IsNumber:
			last += pitch
			places = append(places, last)
		case toScale && steps > 0:
			places = append(places, steps*(l.Number-numbers[0])/(numbers[len(numbers)-1]-numbers[0]))
		default:
			places = append(places, float64(rank))
		}
	}
	least, greatest := slices.Min(places), slices.Max(places)
	for i, l := range levels {
		if !l.IsNumber { // the lanes stand side by side there
			least, greatest = min(least, places[i]-pitch/2), max(greatest, places[i]+pitch/2)
		}
	}
	span := greatest - least
	for i := range places {
		places[i] -= least
		if span == 0 {
			places[i] = 0.5
		} else {
			places[i] /= span
		}
	}
	return places, toScale
}

// curvePanel draws one metric in a box, and returns the plot area.
func (f *sweepFigure) curvePanel(metric int, places []float64, box scene.Box) scene.Box {
	s, m := f.sweep, f.sweep.Metrics[metric]
	size := min(max(min(box.Width()/34, box.Height()/14), leastSize), bodySize)
	surfaces := s.Surfaces(metric)
	plot := scene.Box{Top: box.Top + 2.4*size, Bottom: box.Bottom - 2.4*size}
	scale := newSweepScale(surfaces, m.Unit, plot.Top, plot.Bottom)

	heading := f.Pen().Named("metric").Text(f.bold(1.15*size, f.ink.Ink), scene.Pt(box.Left, box.Top+0.6*size), scene.Left, m.Name)
	st, name := f.plain(size, f.ink.Muted), f.bold(min(1.15*size, (box.Bottom-plot.Top)/float64(len(s.Lanes))/1.15), f.ink.Ink)
	if scale.Knee != 0 {
		f.Pen().Text(st, scene.Pt(heading.Right+size/2, heading.Centre().Y), scene.Left, "on a logarithmic scale")
	}
	labels, names := 0.0, 0.0
	for _, v := range scale.ticks() {
		labels = max(labels, st.Measure(v.Short(m.Unit)))
	}
	for _, lane := range s.Lanes {
		names = max(names, min(name.Measure(lane.Name)+1, 0.3*box.Width()))
	}
	plot.Left, plot.Right = box.Left+max(labels, 2*size)+size, box.Right-names-3*size
	for _, v := range scale.ticks() {
		f.Pen().As(scene.Backdrop).Line(scene.Stroke(f.faint(0.1), 2), scene.Pt(plot.Left, scale.y(v)), scene.Pt(plot.Right, scale.y(v)))
		f.Pen().Named("value").Text(st, scene.Pt(plot.Left-0.8*size, scale.y(v)), scene.Right, v.Short(m.Unit))
	}

	xs, axis, line := make([]float64, len(places)), plot.Bottom+0.7*size, scene.Stroke(f.faint(0.55), 2)
	f.Pen().Line(line, scene.Pt(plot.Left, axis), scene.Pt(plot.Right, axis))
	for i, place := range places {
		xs[i] = plot.Left + place*plot.Width()
		if plot.Width()/float64(len(xs)) >= 8 {
			f.Pen().Line(line, scene.Pt(xs[i], axis), scene.Pt(xs[i], axis+8))
		}
	}
	f.levelLabels(s.Parameters[0], xs, axis+12+size/2, size, scene.Box{Left: box.Left, Right: plot.Right + 1.5*size})

	var ends []curveEnd
	for _, surface := range surfaces {
		ends = append(ends, f.sweptCurve(surface, xs, scale, size/bodySize)...)
	}
	f.labelCurves(ends, name, scene.Box{Left: plot.Right + size/2, Top: plot.Top - name.Size/2, Right: box.Right, Bottom: box.Bottom}, names)
	return plot
}

// curveEnd is the height at which a lane's curve leaves the panel.
type curveEnd struct {
	lane record.SweptLane
	y    float64
}

// stretches returns the points in axis order, in groups that a line may join. A line does not lead to a word or to
// "never", and does not cross a point that was not run.
func (f *sweepFigure) stretches(spots []record.PointStats, xs []float64) (runs [][]int) {
	levels, order := f.sweep.Parameters[0].Levels, leftToRight(xs)
	for n, point := range order {
		before := order[max(n-1, 0)]
		switch {
		case !spots[point].Ran:
		case n > 0 && spots[before].Ran && levels[before].IsNumber && levels[point].IsNumber && spots[before].P50.IsNever() == spots[point].P50.IsNever():
			runs[len(runs)-1] = append(runs[len(runs)-1], point)
		default:
			runs = append(runs, []int{point})
		}
	}
	return runs
}

// sweptCurve draws the lanes that have identical results. Each line is thinner than the line beneath it, and the
// lanes' markers alternate.
func (f *sweepFigure) sweptCurve(surface record.Surface, xs []float64, scale sweepScale, zoom float64) []curveEnd {
	const mostMarkers = 24
	lanes, every, y := surface.Lanes, (len(xs)+mostMarkers-1)/mostMarkers, scale.bottom
	for _, run := range f.stretches(surface.Points, xs) {
		if !f.sweep.Parameters[0].Levels[run[0]].IsNumber {
			f.drawWordLevel(surface, run[0], xs, scale, zoom)
			y = scale.y(surface.Points[run[0]].P50)
			continue
		}
		var median, above, below []scene.Point
		for _, point := range run {
			spot, x := surface.Points[point], xs[point]
			median, above, below = append(median, scene.Pt(x, scale.y(spot.P50))), append(above, scene.Pt(x, scale.y(spot.P95))), append(below, scene.Pt(x, scale.y(spot.P5)))
		}
		if !slices.Equal(above, below) {
			f.band(lanes[0], above, below, 12*zoom)
		}
		for i, lane := range lanes {
			look, width := f.ink.Lane(lane.Position), 5+min(3, 8/float64(len(lanes)))*float64(len(lanes)-1-i)
			if len(run) > 1 {
				f.Pen().Named("median "+lane.Name).Line(scene.Stroke(look.Color, zoom*width, look.Dash...), median...)
			}
		}
		for n, point := range run {
			if lane := lanes[point/every%len(lanes)]; surface.Points[point].Stopped {
				f.stopCross(median[n], 10*zoom)
			} else if len(run) == 1 || point%every == 0 {
				f.Pen().Named("marker "+lane.Name).Marker(f.ink.Lane(lane.Position), median[n], zoom*(8+float64(min(len(lanes), 4))))
			}
		}
		y = median[len(median)-1].Y
	}
	ends := make([]curveEnd, len(lanes))
	for i, lane := range lanes {
		ends[i] = curveEnd{lane, y}
	}
	return ends
}

// drawWordLevel draws the lanes side by side at a level that is a word. No line leads there, so a lane hidden behind
// another would seem to be missing.
func (f *sweepFigure) drawWordLevel(surface record.Surface, point int, xs []float64, scale sweepScale, zoom float64) {
	all, spot := f.sweep.Lanes, surface.Points[point]
	pitch := 28 * zoom
	for _, x := range xs {
		if x != xs[point] {
			pitch = min(pitch, 0.8*math.Abs(x-xs[point])/float64(len(all)))
		}
	}
	for _, lane := range surface.Lanes {
		x := xs[point] + pitch*(float64(slices.Index(all, lane))-float64(len(all)-1)/2)
		if spot.P5 != spot.P95 {
			f.band(lane, []scene.Point{scene.Pt(x, scale.y(spot.P95))}, []scene.Point{scene.Pt(x, scale.y(spot.P5))}, 0.4*pitch)
		}
		if at := scene.Pt(x, scale.y(spot.P50)); spot.Stopped {
			f.stopCross(at, 10*zoom)
		} else {
			f.Pen().Named("marker "+lane.Name).Marker(f.ink.Lane(lane.Position), at, 9*zoom)
		}
	}
}

// labelCurves writes each lane's name in the margin, as near to the end of its curve as the other names allow.
func (f *sweepFigure) labelCurves(ends []curveEnd, st scene.Style, margin scene.Box, width float64) {
	slices.SortStableFunc(ends, func(a, b curveEnd) int { return cmp.Compare(a.y, b.y) })
	pitch, ys := 1.15*st.Size, make([]float64, len(ends))
	for i, end := range ends {
		ys[i] = max(end.y, margin.Top+st.Size/2)
		if i > 0 {
			ys[i] = max(ys[i], ys[i-1]+pitch)
		}
	}
	floor := max(ends[len(ends)-1].y, margin.Top+st.Size/2+pitch*float64(len(ends)-1))
	for i, end := range slices.Backward(ends) {
		ys[i] = min(ys[i], floor)
		floor = ys[i] - pitch
		look, left := f.ink.Lane(end.lane.Position), margin.Right-width
		st.Color = look.Color
		marker := scene.Pt(left-0.65*st.Size, ys[i])
		f.Pen().Line(scene.Stroke(look.Color, 2), scene.Pt(margin.Left, end.y), marker)
		f.Pen().Marker(look, marker, 0.27*st.Size)
		f.Pen().Named("lane").Text(st, scene.Pt(left, ys[i]), scene.Left, st.FitName(end.lane.Name, width))
	}
}

// band fills the space between two lines. If each line is a single point, it draws a bar that extends half to each
// side. The outline is painted later, so it shows through overlapping bands.
func (f *sweepFigure) band(lane record.SweptLane, above, below []scene.Point, half float64) {
	color, outline := f.ink.Lane(lane.Position).Color, slices.Concat(above, below)
	slices.Reverse(outline[len(above):])
	if len(above) == 1 {
		outline = scene.Box{Left: above[0].X - half, Top: above[0].Y, Right: above[0].X + half, Bottom: below[0].Y}.Corners()
	}
	f.Pen().Named("band "+lane.Name).As(scene.Backdrop).Shape(scene.Fill(f.ink.Tint(color, 0.14)), outline...)
	f.Pen().As(scene.Guide).Shape(scene.Stroke(f.ink.Tint(color, 0.5), 1.5), outline...)
}
