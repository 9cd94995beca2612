package plots

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// track is one row of a timeline.
type track struct {
	// Its height is from least to most, as room allows.
	least, most float64
	need        need
	draw        func(b scene.Box)
}

// ownedTrack is a track among those of several lanes.
type ownedTrack struct {
	track
	of *board
}

// need is how badly a track is wanted. The least wanted go first when room is short.
type need int

const (
	handy need = iota
	telling
	essential
)

// board draws the tracks of one lane.
type board struct {
	*tracks
	lane *record.Lane
	pen  scene.Pen
	// foot is the y below its last track.
	foot float64
}

// timeline draws what went wrong, above the lane's entities, above what the controller did to them.
func (f *figure) timeline() {
	t, bottom := f.newTracks(f.namesWidth(), 4-len(f.lanes)/2-len(f.lanes)/3)
	boards := make([]*board, len(f.lanes))
	for i, l := range f.lanes {
		boards[i] = &board{tracks: t, lane: l, pen: f.penFor(l)}
	}
	y := bottom - 6
	all := fit(boards, y-f.room.Top)
	boxes, tall := make([]scene.Box, len(all)), heights(all, y-f.room.Top)
	for _, height := range tall {
		y -= height
	}
	for i, height := range tall {
		boxes[i] = scene.Box{Left: t.axis.Left, Top: y, Right: t.axis.Right, Bottom: y + height}
		y += height
		all[i].of.foot = y
	}
	for i, b := range boxes {
		all[i].draw(b)
	}
	f.drawKey(t.key, t.axis.Left)
}

// namesWidth returns the room for the rows' names.
func (f *figure) namesWidth() float64 {
	const least, most = 190, 440
	width := 0.0
	for _, l := range f.lanes {
		hasRoles := slices.ContainsFunc(l.Entities, func(e record.Entity) bool { return l.EntityKind(e.Kind).Display == record.AsRows && hasRole(&e) })
		for i := range l.Entities[:min(len(l.Entities), 100)] {
			if e := &l.Entities[i]; l.EntityKind(e.Kind).Display != record.WhenUnhealthy || isEverUnhealthy(e) && !hasRoles {
				width = max(width, f.bold(bodySize, f.ink.Ink).Measure(entityName(l, e)))
			}
		}
	}
	return min(max(width+28, least), most)
}

// plan returns the lane's tracks, with at most so many entities of a kind that has a row each.
func (c *board) plan(most int) []track {
	var heading []track
	if len(c.lanes) > 1 {
		heading = []track{{36, 56, essential, c.heading}}
	}
	if slices.ContainsFunc(c.lanes, (*record.Lane).IsFleet) && len(c.run.FleetSignals()) > 0 {
		return slices.Concat(heading, c.waitTracks(), c.sumTracks(), c.standingTracks())
	}
	return slices.Concat(heading, c.mishapTracks(), c.waitTracks(), c.standingTracks(), c.entityTracks(most), c.workTracks())
}

// fit returns as many of the lanes' tracks as a height has room for. Every lane
// loses the same sorts, so that they compare.
func fit(boards []*board, room float64) (all []ownedTrack) {
	const mostRows = 8
	for most := mostRows; most > 0; most-- {
		all = nil
		for _, c := range boards {
			for _, t := range c.plan(most) {
				all = append(all, ownedTrack{t, c})
			}
		}
		for least := handy; least <= essential; least++ {
			all = slices.DeleteFunc(all, func(t ownedTrack) bool { return t.need < least })
			if leastHeight(all) <= room {
				return all
			}
		}
	}
	return all
}

func leastHeight(all []ownedTrack) (sum float64) {
	for _, t := range all {
		sum += t.least
	}
	return sum
}

// heights shares a room out, each track getting the same part of what it could use.
func heights(all []ownedTrack, room float64) []float64 {
	spare, wanted := room-leastHeight(all), 0.0
	for _, t := range all {
		wanted += t.most - t.least
	}
	heights := make([]float64, len(all))
	for i, t := range all {
		heights[i] = t.least + (t.most-t.least)*spare/wanted
		if spare < 0 {
			heights[i] = t.least * room / leastHeight(all)
		}
		heights[i] = min(heights[i], 2.2*t.most)
	}
	return heights
}

// heading names a lane among several, and says how it went.
func (c *board) heading(b scene.Box) {
	b.Top += 0.15 * b.Height() // so that it is nearer its own tracks than the lane above
	size := c.textIn(b).Size
	right := c.laneName(c.lane, size, scene.Pt(c.room.Left, b.Centre().Y), c.room.Width()/4)
	if st := c.plain(0.87*size, c.ink.Ink); c.showsOutcome(c.lane) {
		c.pen.From(record.Never).Named("outcome").Text(st, scene.Pt(right+14, b.Centre().Y), scene.Left, st.Fit(c.lane.Summary.Outcome, b.Right-right-14))
	}
}

func (c *board) leftOut(n int, noun string) []track {
	if n == 0 {
		return nil
	}
	return []track{{26, 34, essential, func(b scene.Box) {
		st := c.plain(c.textIn(b).Size, c.ink.Muted)
		c.pen.Named("left out").Text(st, scene.Pt(b.Left+12, b.Centre().Y), scene.Left, "… and "+record.Count(n, "more "+noun))
	}}}
}
