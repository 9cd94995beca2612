package cluster

import (
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/loopsim/loopsim/sim/record"
)

// fleetGrid is a cell for each cluster of a fleet, which is filled while the cluster is off its spec. In a large
// fleet, a cell stands for several clusters.
type fleetGrid struct {
	members []string
	each    int
	until   record.Time
	// starts and ends are the times at which each cell's clusters left their spec and returned to it, in order.
	starts, ends [][]record.Time
	ids, names   []string
	layouts      []grid
	grid         grid
	area         Rect
}

const (
	fleetID      = "members"
	panelHeading = 36
)

func newFleetGrid(v *View) *fleetGrid {
	const mostNamed = 24
	fleet, width := v.lane.Fleet, v.frame.plant.W-2*padding
	f := &fleetGrid{members: fleet.Members, each: 1, until: fleet.OffSpecUntil}
	for step := 0; len(f.members) > f.each*mostCells; step++ {
		f.each = []int{2, 5, 10}[step%3] * int(math.Pow10(step/3))
	}
	cells := (len(f.members) + f.each - 1) / f.each
	var text textWidths
	for i := range cells {
		name := f.members[i*f.each]
		text.include(name, "")
		if last := min((i+1)*f.each, len(f.members)) - 1; last > i*f.each {
			name += " to " + f.members[last]
		}
		f.ids, f.names = append(f.ids, fleetID+"/"+strconv.Itoa(i)), append(f.names, name)
	}
	f.starts, f.ends = make([][]record.Time, cells), make([][]record.Time, cells)
	for _, off := range fleet.OffSpec {
		cell := off.Member / f.each
		f.starts[cell], f.ends[cell] = append(f.starts[cell], off.From), append(f.ends[cell], off.To)
	}
	for cell := range cells {
		slices.Sort(f.starts[cell])
		slices.Sort(f.ends[cell])
	}
	if cells <= mostNamed {
		f.layouts = append(f.layouts, newGrid(named, cells, width, 1.25*text.name+2*cellInset, namedHeight+6))
	}
	for _, side := range []float64{52, 30, 19, 12, 9} {
		g := newGrid(bare, cells, width, side, side)
		if g.columns > 5 { // rows of fives can be counted
			g.columns -= g.columns % 5
		}
		g.w = min(math.Floor((width+cellGap)/float64(g.columns)-cellGap), side+12)
		g.h = g.w
		f.layouts = append(f.layouts, g)
	}
	return f
}

func (f *fleetGrid) heights() []float64 { return heightsOf(f.layouts, panelHeading+padding) }

func (f *fleetGrid) place(layout int, r Rect) { f.grid, f.area = f.layouts[layout], r }

func (f *fleetGrid) draw(m *moment) {
	r, title := f.area, record.Plural(len(f.members), "cluster")
	panel := Box{ID: fleetID, Rect: r, Look: panelLook(record.Healthy), Title: bold(titleSize, Ink).at(r.X+padding, r.Y+19, title), Description: title}
	known, note := f.until == 0 || m.now.At <= f.until, ""
	if !known {
		note = "not recorded"
	} else if f.each > 1 {
		note = strconv.Itoa(f.each) + " to a cell"
	}
	x := panel.Title.X + panel.Title.Width() + padding
	panel.Lines = appendText(nil, flushRight(plain(smallSize, Muted).optional(x, r.Y+19, r.right()-padding-x, note), r.right()-padding-x))
	m.add(panel)
	if !known {
		return
	}
	passed := func(times []record.Time) int {
		return sort.Search(len(times), func(i int) bool { return times[i] > m.now.At })
	}
	for i, id := range f.ids {
		b := Box{ID: id, Parent: fleetID, Rect: f.grid.cell(Point{r.X + padding, r.Y + panelHeading}, i), Look: Look{Tone: Calm, Fill: 0.25, Radius: 4}, Description: f.names[i]}
		tone := Ink
		if off := passed(f.starts[i]) - passed(f.ends[i]); off > 0 {
			b.Tone, b.Fill, b.Health, tone = Notice, 0.5+math.Ceil(5*float64(off)/float64(f.each))/10, record.Warning, Paper
			b.Description += ": off spec"
		}
		f.grid.label(&b, f.names[i], tone, tone)
		m.add(b)
	}
}
