package plots

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/theme"
	"github.com/loopsim/loopsim/sim/record"
)

// heatMap is one percentile of one metric, in the lanes that agree on it.
type heatMap struct {
	record.Surface
	metric record.Metric
	// tail shows p95, and not the median.
	tail bool
	// valueRange is the range of values in all the maps of this metric.
	valueRange *record.ValueRange
}

func (m *heatMap) value(spot record.PointStats) record.Value {
	if m.tail {
		return spot.P95
	}
	return spot.P50
}

// heatMaps draws each metric over two parameters, the first across and the
// second up. A lane in which nothing changes gets a sentence, and no map.
func (f *sweepFigure) heatMaps() {
	const titleRoom = 46
	s := f.sweep
	maps, notes := f.chooseMaps(true)
	if len(maps) > maxPanels/2 {
		maps, notes = f.chooseMaps(false)
	}
	shown := "At each setting"
	if len(s.Metrics) == 1 {
		shown = s.Metrics[0].Name + " at each setting"
	}
	if s.Seeds > 1 && !slices.ContainsFunc(maps, func(m heatMap) bool { return m.tail }) {
		shown += ", the median"
	}
	f.drawSubtitle(shown)
	if notes != nil {
		st, lines := f.plain(bodySize, f.ink.Ink).Shrink(strings.Join(notes, " "), f.room.Width(), 2, leastSize)
		f.room.Top = 22 + f.Pen().Named("flat").Lines(st, scene.Pt(f.room.Left, f.room.Top-14), scene.Left, lines)
	}

	area := f.room
	area.Left, area.Bottom = area.Left+titleRoom, area.Bottom-legendHeight-titleRoom
	st := f.bold(bodySize, f.ink.Muted)
	f.Pen().Named("parameter").Upright(st, scene.Pt(f.room.Left+st.Size/2, area.Centre().Y), st.FitName(s.Parameters[1].Path, area.Height()))
	f.axisTitle(s.Parameters[0], area)
	if len(s.Metrics) == 1 { // with several metrics, the numbers in the cells replace a legend for each
		f.addShadesToLegend(&maps[0])
	}
	columns := f.mapColumns(maps, area)
	for i, box := range tile(area, columns, (len(maps)+columns-1)/columns, 36, 12)[:len(maps)] {
		f.heatMap(&maps[i], box)
	}
	f.drawLegend(f.legend, area.Left)
}

// chooseMaps returns the maps to draw, with or without those of p95, and sentences for the rest.
func (f *sweepFigure) chooseMaps(tails bool) (maps []heatMap, notes []string) {
	var flats []heatMap
	for i, metric := range f.sweep.Metrics {
		valueRange, subject := new(record.ValueRange), metric.Name
		if len(f.sweep.Metrics) == 1 {
			subject = "It"
		}
		for _, surface := range f.sweep.Surfaces(i) {
			m := heatMap{Surface: surface, metric: metric, valueRange: valueRange}
			if v, flat := surface.Flat(); flat {
				flats = append(flats, m)
				notes = append(notes, fmt.Sprintf("%s is %s everywhere for %s.", subject, v.Short(metric.Unit), surface.List()))
				continue
			}
			maps = append(maps, m)
			if tails && surface.Scatters() {
				m.tail = true
				maps = append(maps, m)
			}
		}
	}
	if maps == nil {
		maps = flats
	}
	values := map[*record.ValueRange][]record.Value{}
	for _, m := range maps {
		for _, spot := range m.Points {
			if spot.Ran && !spot.Unstable { // an unstable loop is marked and not shaded
				values[m.valueRange] = append(values[m.valueRange], m.value(spot))
			}
		}
	}
	for valueRange, all := range values {
		*valueRange = record.NewValueRange(all)
	}
	return maps, notes
}

// mapColumns returns how many maps to a row give the cells the most room for their numbers.
func (f *sweepFigure) mapColumns(maps []heatMap, area scene.Box) int {
	const labels, aspect = 110, 1.6
	across, up := len(f.sweep.Parameters[0].Levels), len(f.sweep.Parameters[1].Levels)
	best, roomiest := 1, math.Inf(-1)
	for columns := 1; columns <= len(maps); columns++ {
		rows := (len(maps) + columns - 1) / columns
		width, height := area.Width()/float64(columns)-1.3*labels, area.Height()/float64(rows)-0.9*labels
		if room := min(width/float64(across)/aspect, height/float64(up)); room > roomiest {
			best, roomiest = columns, room
		}
	}
	return best
}

func (f *sweepFigure) heatMap(m *heatMap, box scene.Box) {
	across, up := f.sweep.Parameters[0], f.sweep.Parameters[1]
	size := min(max(min(box.Width()/24, box.Height()/13), 16), bodySize)
	st, labels := f.plain(size, f.ink.Muted), 0.0
	for _, l := range up.Levels {
		labels = max(labels, min(st.Measure(l.Text)+1, box.Width()/4))
	}
	grid := scene.Box{Left: box.Left + labels + size/2, Top: box.Top + 1.7*size, Right: box.Right, Bottom: box.Bottom - 1.7*size}
	f.mapHeading(m, scene.Box{Left: grid.Left, Top: box.Top, Right: box.Right, Bottom: grid.Top - 0.3*size}, 1.15*size)

	cells := tile(grid, len(across.Levels), len(up.Levels), 0, 0)
	cell := func(x, y int) scene.Box { return cells[(len(up.Levels)-1-y)*len(across.Levels)+x] }
	numbers := f.numberSize(m, cells[0])
	for point, spot := range m.Points {
		if spot.Ran {
			f.heatCell(m, spot, cell(point/len(up.Levels), point%len(up.Levels)), numbers)
		}
	}
	f.drawBorders(m, cell)
	xs := make([]float64, len(across.Levels))
	for x := range xs {
		xs[x] = cell(x, 0).Centre().X
	}
	f.levelLabels(across, xs, grid.Bottom+0.9*size, size, scene.Box{Left: box.Left, Right: box.Right + 12})
	for _, y := range thinned(up.Levels, func(a, b int) bool { return float64(b-a)*cells[0].Height() < 1.1*size }) {
		f.Pen().Named("level").Text(st, scene.Pt(grid.Left-size/2, cell(0, y).Centre().Y), scene.Right, st.FitName(up.Levels[y].Text, labels))
	}
}

// drawBorders draws borders between cells that differ, if most cells equal their neighbours. In such a map, the borders
// are the result.
func (f *sweepFigure) drawBorders(m *heatMap, cell func(x, y int) scene.Box) {
	height := len(f.sweep.Parameters[1].Levels)
	var steps [][]scene.Point
	borders := 0
	for point, spot := range m.Points {
		x, y := point/height, point%height
		corners := cell(x, y).Corners()
		for _, next := range []struct {
			exists bool
			point  int
			border []scene.Point
		}{{y+1 < height, point + 1, corners[:2]}, {point+height < len(m.Points), point + height, corners[1:3]}} {
			if !next.exists || !spot.Ran || !m.Points[next.point].Ran {
				continue
			}
			borders++
			if m.value(spot) != m.value(m.Points[next.point]) {
				steps = append(steps, next.border)
			}
		}
	}
	if 2*len(steps) > borders {
		return
	}
	width := min(3, cell(0, 0).Height()/8, cell(0, 0).Width()/8)
	for _, step := range steps {
		f.Pen().Named("step").Line(scene.Stroke(f.faint(0.8), width), step...)
	}
}

// mapHeading writes a map's lanes and, if needed to tell maps apart, its metric and percentile.
func (f *sweepFigure) mapHeading(m *heatMap, box scene.Box, size float64) {
	var more []string
	if len(f.sweep.Metrics) > 1 {
		more = append(more, m.metric.Name)
	}
	if m.tail {
		more = append(more, "p95")
	} else if m.Scatters() {
		more = append(more, "median")
	}
	name, plain := f.bold(size, f.ink.Lane(m.Lanes[0].Position).Color), f.plain(size, f.ink.Ink)
	rest := plain.FitName(strings.Join(more, ", "), 0.55*box.Width())
	pen, y := f.Pen().Named("map"), box.Centre().Y
	lanes := pen.Text(name, scene.Pt(box.Left, y), scene.Left, name.FitName(strings.Join(m.Names(), ", "), box.Width()-plain.Measure(rest)-size/2))
	pen.Text(plain, scene.Pt(lanes.Right+size/2, y), scene.Left, rest)
}

// numberSize returns the font size at which all of a map's numbers fit their cells, or 0 if that size is too small
// to read.
func (f *sweepFigure) numberSize(m *heatMap, cell scene.Box) float64 {
	const illegible = 18
	size := min(largeSize, 0.66*cell.Height())
	for _, spot := range m.Points {
		if size < illegible {
			break
		}
		size = min(size, 0.82*cell.Width()/f.plain(1, f.ink.Ink).Measure(m.value(spot).Short(m.metric.Unit)))
	}
	if size < illegible {
		return 0
	}
	return size
}

func (f *sweepFigure) heatCell(m *heatMap, spot record.PointStats, cell scene.Box, numberSize float64) {
	v, short := m.value(spot), min(cell.Width(), cell.Height())
	fill, writing := f.ink.Paper, f.ink.Ink
	if !spot.Unstable {
		fill, writing = f.shade(m.valueRange, v)
	}
	// Small cells overlap a little; otherwise the background would show between them as a grid.
	face := cell.Grow(0.4)
	if short >= 24 {
		face = cell.Grow(-1.5)
	}
	f.Pen().Named("cell").As(scene.Backdrop).Rect(scene.Fill(fill), face)
	if spot.Unstable {
		f.legend.add(legendEntry{name: "unstable", swatch: f.unstableCell})
		f.unstableCell(f.Pen().Named("unstable").As(scene.Backdrop), face)
	} else if v.IsNever() {
		f.legend.add(legendEntry{name: m.metric.Unit.Infinity(), swatch: func(pen scene.Pen, b scene.Box) { f.neverCell(pen, b) }})
		f.neverCell(f.Pen().Named("never").As(scene.Backdrop), face)
	}
	if spot.Stopped { // the value covers only part of the run
		f.stopCross(cell.Centre(), min(0.25*short, 14))
	} else if numberSize > 0 {
		f.Pen().Named("number").Text(f.plain(numberSize, writing), cell.Centre(), scene.Centre, v.Short(m.metric.Unit))
	}
}

// neverCell draws a hatched cell, because "never" is not on the colour scale.
func (f *sweepFigure) neverCell(pen scene.Pen, b scene.Box) {
	pen.Rect(scene.Fill(f.ink.Tint(f.ink.Alarm, 0.12)), b)
	pen.Hatch(scene.Stroke(f.ink.Tint(f.ink.Alarm, 0.32), 2), b, 12)
}

// unstableCell draws a cell of the unstable region, darker than a neverCell.
func (f *sweepFigure) unstableCell(pen scene.Pen, b scene.Box) {
	pen.Rect(scene.Fill(f.ink.Tint(f.ink.Alarm, 0.34)), b)
	pen.Hatch(scene.Stroke(f.ink.Tint(f.ink.Alarm, 0.52), 2), b, 7)
}

// shade returns the fill colour of a value, and a text colour that is readable on it. Zero is grey, and the smallest
// other value is clearly coloured, because the reader wants to see where the effect begins.
func (f *sweepFigure) shade(valueRange *record.ValueRange, v record.Value) (fill, writing theme.Color) {
	const least, dark = 0.08, 0.7
	if v.IsNever() || v == 0 && valueRange.Share(v) == 0 {
		return f.faint(0.05), f.ink.Muted
	}
	strength := least + (1-least)*depth(valueRange, v)
	if strength > dark {
		return f.ink.Tint(f.ink.Calm, strength), f.ink.Paper
	}
	return f.ink.Tint(f.ink.Calm, strength), f.ink.Ink
}

// depth returns the strength of a value's colour, from 0 to 1. The square root gives more shades to small values,
// which would look alike beside one extreme value.
func depth(valueRange *record.ValueRange, v record.Value) float64 {
	return math.Sqrt(valueRange.Share(v))
}

// addShadesToLegend adds some of the maps' values to the legend, spread evenly over the shades.
func (f *sweepFigure) addShadesToLegend(m *heatMap) {
	const steps = 6
	values := m.valueRange.Values
	for step := 0; step <= steps && len(values) > 0; step++ {
		i := slices.IndexFunc(values, func(x float64) bool { return depth(m.valueRange, record.Value(x)) >= float64(step)/steps })
		v := record.Value(values[max(i, 0)])
		fill, _ := f.shade(m.valueRange, v)
		f.legend.add(legendEntry{name: v.Short(m.metric.Unit), ink: scene.Fill(fill)})
	}
}
