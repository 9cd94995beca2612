package plots

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// response draws signals over time, each lane's against its setpoint.
func (f *figure) response() error {
	groups := f.groups()
	if len(groups)*len(f.Signals) > maxPanels {
		return fmt.Errorf("a figure has room for %d panels: pick lanes with --only, or use --layout overlay", maxPanels)
	}
	f.verdict(f.focus())
	columns := len(f.Signals)
	if len(groups) == 1 {
		columns = 1
	} else if len(f.Signals) == 1 {
		columns = (len(groups) + 4) / 5
	}
	rows := (len(groups)*len(f.Signals) + columns - 1) / columns

	var panels []*panel
	for _, name := range f.Signals {
		for _, lanes := range groups {
			panels = append(panels, f.newPanel(name, lanes))
		}
	}
	f.placeColumns(panels, rows, columns)
	moments := f.firingGroups()
	f.strip(panels[0].axis, moments, max(5-rows/2, 2))
	if k := f.incidentLegend(groups); k != nil {
		f.drawLegend(k, panels[0].box.Left)
		f.room.Bottom -= legendHeight
	}

	const between = 18
	edges := f.rowEdges(rows, len(groups) == 1, f.room.Height()-axisHeight+between)
	for i, p := range panels {
		row := i % rows
		p.box.Top, p.box.Bottom = edges[row], edges[row+1]-between
		f.firingLines(p.axis, moments, p.box.Top, p.box.Bottom)
		f.timeAxis(p.axis, p.box.Bottom, row == rows-1 || i == len(panels)-1)
		if p.signal.Name == f.Signals[0] {
			p.drawTroubles()
		}
		if len(groups) == 1 {
			p.labelAxis(p.box.Top, p.box.Bottom)
		} else if row == 0 && (i == 0 || len(f.Signals) > 1) {
			p.labelAxis(f.room.Top, f.room.Bottom-axisHeight)
		}
		p.draw()
	}
	return nil
}

// rowEdges returns the top of each row of panels, and the bottom of the last. The rows are equal, except that a
// control signal gets less height than the output above it.
func (f *figure) rowEdges(rows int, overlaid bool, height float64) []float64 {
	if overlaid && len(f.Signals) == 2 && f.run.Signal(f.Signals[0]).Control == f.Signals[1] {
		return []float64{f.room.Top, f.room.Top + 0.63*height, f.room.Top + height}
	}
	edges := make([]float64, rows+1)
	for i := range edges {
		edges[i] = f.room.Top + float64(i)*height/float64(rows)
	}
	return edges
}

// groups returns the lanes of each panel. The automatic layout overlays a few lines if they share a setpoint that
// does not change often. Lanes with outages or incidents get separate panels. Lanes that look alike always share one.
func (f *figure) groups() [][]*record.Lane {
	const mostEdits = 6
	mostOverlaid := 4
	if f.ink.Dashed { // dashes are harder to follow than colours
		mostOverlaid = 3
	}
	setpoint := f.run.Setpoint(f.run.Output)
	differ := slices.ContainsFunc(f.lanes, func(l *record.Lane) bool {
		return !slices.EqualFunc(f.run.Series(l, setpoint), f.run.Series(f.lanes[0], setpoint), func(a, b record.Point) bool {
			return a.At == b.At && a.Value == b.Value
		})
	})
	busy := len(f.run.Series(f.lanes[0], setpoint)) > mostEdits
	alike := partition(f.lanes, f.looksAlike)
	roomy := len(alike)*len(f.Signals) <= maxPanels
	if f.Layout == Panels || f.Layout != Overlay && roomy && (differ || busy || slices.ContainsFunc(f.lanes, f.needsPanel) || len(alike) > mostOverlaid) {
		return alike
	}
	return [][]*record.Lane{f.lanes}
}

// scaleOf returns the range that a signal needs in every lane, with zero in it.
func (f *figure) scaleOf(name string) scale {
	if sc, known := f.scales[name]; known {
		return sc
	}
	e := signal.ExtentOf(f.run, f.lanes, name, f.From, f.To)
	sc := scale{least: e.Least, greatest: e.Greatest, unit: f.run.Unit(name)}
	for _, l := range f.lanes {
		if believed := beliefOf(f.run, l, name); believed != nil && !f.run.Signal(name).Smooth && l.End > f.From {
			least, greatest := believed.Range(f.From, min(f.To, l.End))
			sc.least, sc.greatest = min(sc.least, least), max(sc.greatest, greatest)
		}
	}
	if signal.Full(sc.unit) == 0 && (!e.Moves || sc.least == sc.greatest) { // otherwise a constant line would run along the top edge
		sc.greatest++
	}
	f.scales[name] = f.withRules(sc, name)
	return f.scales[name]
}

// beliefOf returns the value that a lane's controller believed a signal to have, or nil. A believed count is drawn
// only beside the output.
func beliefOf(r *record.Recording, l *record.Lane, name string) record.Series {
	if name != r.Output && r.Signal(name).Belief == "" {
		return nil
	}
	b := r.Belief(l, name)
	if b == nil {
		return nil
	}
	if b.Sampled {
		return b.Series
	}
	// The line shows what the controller read from its cache, so its own later writes are left out.
	var read record.Series
	for _, c := range b.Changes {
		if !c.Live() {
			c.Value -= float64(c.Made)
		}
		if c.Known && (read == nil || read[len(read)-1].Value != c.Value) {
			read = append(read, record.Point{At: c.At, Value: c.Value})
		}
	}
	return read
}

// placeColumns gives each panel its x, and the room for its labels.
func (f *figure) placeColumns(panels []*panel, rows, columns int) {
	const axisName, between = 44, 28
	var names, values float64
	for _, p := range panels {
		names = max(names, p.labelsWidth(rows))
		values = max(values, p.valuesWidth())
	}
	width := (f.room.Width() + between) / float64(columns)
	names = min(names, width*(0.2+0.04*float64(columns)))
	for i, p := range panels {
		left := f.room.Left + float64(i/rows)*width
		p.left, p.labelRight = left, left+width-between
		p.box.Left, p.box.Right = left+axisName+values, p.labelRight-names-labelGap
		p.axis = f.axisFor(p.box.Left, p.box.Right)
	}
}

// needsPanel reports whether a lane has incidents that an overlay would not show well. An overlay of
// counts has room for the spans of the lane in focus.
func (f *figure) needsPanel(l *record.Lane) bool {
	const visibly = 5000
	shaded := slices.ContainsFunc(f.visibleSpans(l), func(s record.Span) bool { return min(s.To, l.End)-s.From > (f.To-f.From)/visibly })
	return shaded && (l != f.focus() || !f.run.Unit(f.Signals[0]).IsCount()) || slices.ContainsFunc(f.incidents(l), func(m incident) bool { return m.signal == "" })
}
