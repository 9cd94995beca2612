package plots

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// gaugeTracks returns a track for each of an entity's gauges that is worth showing.
func (c *laneTracks) gaugeTracks(kind *record.EntityKind, e *record.Entity) (all []track) {
	for i, g := range kind.Gauges {
		if g.Detail || !c.isWorthShowing(kind, e, i) {
			continue
		}
		// All lanes use the same scale, so that stacked lanes can be compared.
		top := 0.0
		for _, l := range c.lanes {
			for _, other := range l.EntitiesOf(kind.Name) {
				if ceiling := kind.GaugeIndex(g.Ceiling); ceiling >= 0 {
					top = max(top, c.peak(other.Gauges[ceiling]))
				} else if c.isWorthShowing(kind, other, i) {
					top = max(top, c.peak(other.Gauges[i]))
				}
			}
		}
		// A gauge has a higher priority if it has a ceiling or the same unit as the output.
		wanted := priorityLow
		if g.Ceiling != "" || g.Unit == c.run.Unit(c.run.Output) || c.run.Unit(c.run.Output).IsCount() || c.run.Unit(c.run.Output).IsShare() {
			wanted = priorityMedium
		}
		if g.Ceiling != "" {
			all = append(all, track{28, 220, wanted, func(b scene.Box) { c.drawFilling(kind, e, i, top, b) }})
		} else {
			all = append(all, track{28, 70, wanted, func(b scene.Box) { c.drawGauge(e, g, e.Gauges[i], top, b) }})
		}
	}
	return all
}

func (c *laneTracks) peak(s record.Series) float64 {
	_, greatest := s.Range(c.From, c.To)
	return greatest
}

// isWorthShowing reports whether a gauge deserves a track. A gauge with a ceiling does if it nearly reaches the ceiling, if
// it rises visibly, or if the ceiling changes. Any other gauge does if it is at its notable level for a tenth of the
// time.
func (c *laneTracks) isWorthShowing(kind *record.EntityKind, e *record.Entity, place int) bool {
	const looks, nearlyFull, visibly = 200, 0.8, 0.1
	g, series, notable := kind.Gauges[place], e.Gauges[place], 0
	i := kind.GaugeIndex(g.Ceiling)
	if i < 0 {
		for n := range record.Time(looks) {
			if g.Notable > 0 && series.At(c.From+(c.To-c.From)/looks*n) >= g.Notable {
				notable++
			}
		}
		return notable >= looks/10
	}
	ceiling, first := e.Gauges[i], record.Never
	for _, p := range append(slices.Concat(ceiling, series), record.Point{At: c.To}) {
		t := min(max(p.At, c.From), c.To)
		if ceiling.At(t) <= 0 {
			continue
		}
		first = min(first, t)
		size, used := ceiling.At(first), series.At(t)
		if ceiling.At(t) != size || used >= nearlyFull*size || series.At(first) > 0 && used-series.At(first) >= visibly*size {
			return true
		}
	}
	return false
}

// area fills the area under a series, and returns its top edge.
func (c *laneTracks) area(name string, ink scene.Ink, s record.Series, sc scale) curve {
	edge := trace(visible(s, c.axis, c.lane.End), c.axis, sc, c.lane.End)
	if n := len(edge.path); n > 1 {
		outline := append(slices.Clone(edge.path), scene.Pt(edge.path[n-1].X, sc.bottom), scene.Pt(edge.path[0].X, sc.bottom))
		c.pen.As(scene.Backdrop).Along(c.axis).Named(name).Shape(ink, outline...)
	}
	return edge
}

// drawFilling draws a gauge's ceiling as an outline, and fills it up to the gauge's value. If another gauge is part
// of this gauge, that part is drawn on top of the rest.
func (c *laneTracks) drawFilling(kind *record.EntityKind, e *record.Entity, place int, top float64, row scene.Box) {
	g, b := kind.Gauges[place], inset(row)
	used, ceiling, sc := e.Gauges[place], e.Gauges[kind.GaugeIndex(g.Ceiling)], scale{greatest: top, top: b.Top, bottom: b.Bottom}
	c.name(row, g.Name)
	draw := func(name string, ink scene.Ink, s record.Series) {
		c.area(e.Name+" "+name, ink, s, sc)
		c.legend.add(legendEntry{name: name, ink: ink})
	}
	if i := slices.IndexFunc(kind.Gauges, func(part record.EntityGauge) bool { return part.PartOf == g.Name }); i >= 0 {
		draw(kind.Gauges[i].Name, scene.Fill(c.ink.Tint(c.ink.Notice, 0.55)), used)
		draw(cmp.Or(kind.Gauges[i].Rest, "the rest"), scene.Fill(c.faint(0.22)), difference(used, e.Gauges[i]))
	} else {
		draw(g.Name, scene.Fill(c.faint(0.22)), used)
	}
	draw(g.Ceiling, scene.Stroke(c.ink.Ink, 2), ceiling)
	st, end := c.plain(min(c.textIn(b).Size, smallSize-2), c.ink.Ink), min(c.To, c.lane.EntitiesEnd())
	pen, y := c.pen.Named(e.Name+" "+g.Name+" value"), b.Bottom-st.Size/2-min(0.08*b.Height(), 6)
	if size := ceiling.At(end); size > 0 {
		text := record.Number(math.Floor(100*used.At(end)/size+1e-6)) + "% of " + record.Value(size).Format(g.Unit)
		pen.From(end).Place(st, text, row, []scene.Spot{scene.Right.At(c.axis.X(end)-8, y)})
	}
	for _, p := range visible(ceiling, c.axis, end) {
		if p.Value > 0 {
			pen.From(p.At).Place(st, record.Value(p.Value).Format(g.Unit), row, []scene.Spot{scene.Left.At(c.axis.X(p.At)+8, y)})
		}
	}
}

// difference returns the series a minus b.
func difference(a, b record.Series) record.Series {
	var times []record.Time
	for _, p := range slices.Concat(a, b) {
		times = append(times, p.At)
	}
	slices.Sort(times)
	var less record.Series
	for _, t := range slices.Compact(times) {
		less = append(less, record.Point{At: t, Value: a.At(t) - b.At(t), Slope: a[a.Index(t)].Slope - b[b.Index(t)].Slope})
	}
	return less
}

// drawGauge draws a gauge over time, and labels its peak.
func (c *laneTracks) drawGauge(e *record.Entity, g record.EntityGauge, series record.Series, top float64, row scene.Box) {
	b, name := inset(row), e.Name+" "+g.Name
	c.name(row, g.Name)
	edge := c.area(name, scene.Fill(c.ink.Tint(c.ink.Calm, 0.12)), series, scale{greatest: top, top: b.Top, bottom: b.Bottom})
	if len(edge.path) < 2 {
		return
	}
	edge.draw(c.pen.Along(c.axis).Named(name), scene.Stroke(c.ink.Calm, 3))
	peak := slices.MinFunc(edge.path, func(a, b scene.Point) int { return cmp.Compare(a.Y, b.Y) })
	st := c.plain(min(c.textIn(b).Size, smallSize-2), c.ink.Ink)
	var spots []scene.Spot
	for _, aside := range []float64{14, 80, 240, 600, 1000} {
		for _, y := range []float64{b.Centre().Y - 4, b.Bottom - st.Size/2, b.Top + st.Size/2 - 2} {
			spots = append(spots, scene.Left.At(peak.X+aside, y), scene.Right.At(peak.X-aside, y))
		}
	}
	c.pen.From(c.axis.Time(peak.X)).Named(name).Place(st, "up to "+record.Value(c.peak(series)).Format(g.Unit), row, spots)
}

// sumTracks returns tracks for the signals that summarize a fleet, in place of its entities. Signals for which
// higher is better, such as a share or a count with a setpoint, are left to the response figure.
func (c *laneTracks) sumTracks() (all []track) {
	for i, s := range c.run.FleetSignals() {
		if s.Setpoint != "" || s.Unit.IsShare() {
			continue
		}
		wanted, ink := priorityMedium, scene.Fill(c.ink.Tint(c.laneStyle(c.lane).Color, 0.45))
		if i == 0 {
			wanted, ink = priorityHigh, scene.Fill(c.ink.Tint(c.ink.Alarm, 0.4))
		} else if i > len(c.run.FleetSignals())/2+1 {
			wanted = priorityLow
		}
		all = append(all, track{40, 130, wanted, func(b scene.Box) { c.count(s, ink, b) }})
	}
	return all
}

// count draws a signal as an area, on a scale that the lanes share, and labels its peak. Each column shows the
// maximum of its time range, so that no spike is missed.
func (c *laneTracks) count(s record.Signal, ink scene.Ink, b scene.Box) {
	const column = 3
	c.rowName(c.pen, c.plain(min(bodySize, 0.78*b.Height()), c.ink.Muted), b.Centre().Y, c.run.Total(s, record.InWords(s.Title())))
	b = inset(b)
	c.pen.As(scene.Backdrop).Line(scene.Stroke(c.faint(0.3), 1.5), scene.Pt(b.Left, b.Bottom), scene.Pt(b.Right, b.Bottom))
	top := 1.0
	for _, l := range c.lanes {
		_, greatest := c.run.Series(l, s.Name).Range(min(c.From, l.End), min(c.To, l.End))
		top = max(top, greatest)
	}
	series, end := c.run.Series(c.lane, s.Name), min(c.To, c.lane.End)
	peak, peakX, last, lastX := 0.0, b.Left, 0.0, b.Left
	draw := func(to float64) {
		if last > 0 {
			bar := scene.Box{Left: lastX, Top: b.Bottom - max(b.Height()*last/top, 2), Right: min(to+0.5, b.Right), Bottom: b.Bottom}
			c.pen.From(c.axis.Time(lastX)).As(scene.Backdrop).Along(c.axis).Named(s.Name).Rect(ink, bar)
		}
	}
	x := b.Left
	for ; x < c.axis.X(end) && c.From < end; x += column {
		from := min(c.axis.Time(x), end)
		_, most := series.Range(from, min(from+c.axis.Span(column), end))
		if most > peak {
			peak, peakX = most, x
		}
		if most != last {
			draw(x)
			last, lastX = most, x
		}
	}
	draw(x)
	st, text := c.plain(min(smallSize, 0.7*b.Height()), c.ink.Ink), strings.TrimSpace("up to "+strings.TrimSuffix(record.Value(peak).Format(s.Unit), "/s")+" "+s.Phrase)
	if peak == 0 {
		st.Color, text = c.faint(0.45), "none"
	}
	y := b.Top + st.Size/2 + 2
	c.pen.From(record.Never).Named("peak").Place(st, text, b.Grow(6), []scene.Spot{scene.Left.At(peakX+14, y), scene.Right.At(peakX-14, y)})
}
