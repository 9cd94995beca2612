package plots

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// track is one row of a timeline.
type track struct {
	// Its height is from least to most, as room allows.
	least, most float64
	priority    trackPriority
	draw        func(b scene.Box)
}

// ownedTrack is a track with the lane that it belongs to.
type ownedTrack struct {
	track
	of *laneTracks
}

// trackPriority is the priority of a track. Tracks of the lowest priority are dropped first when room is short.
type trackPriority int

const (
	priorityLow trackPriority = iota
	priorityMedium
	priorityHigh
)

// laneTracks draws the tracks of one lane.
type laneTracks struct {
	*tracks
	lane *record.Lane
	pen  scene.Pen
	// bottomY is the y below the lane's last track.
	bottomY float64
}

// timeline draws what went wrong, above the lane's entities, above what the controller did to them.
func (f *figure) timeline() {
	t, bottom := f.newTracks(f.namesWidth(), 4-len(f.lanes)/2-len(f.lanes)/3)
	laneGroups := make([]*laneTracks, len(f.lanes))
	for i, l := range f.lanes {
		laneGroups[i] = &laneTracks{tracks: t, lane: l, pen: f.penFor(l)}
	}
	y := bottom - 6
	all := fit(laneGroups, y-f.room.Top)
	boxes, tall := make([]scene.Box, len(all)), heights(all, y-f.room.Top)
	for _, height := range tall {
		y -= height
	}
	for i, height := range tall {
		boxes[i] = scene.Box{Left: t.axis.Left, Top: y, Right: t.axis.Right, Bottom: y + height}
		y += height
		all[i].of.bottomY = y
	}
	for i, b := range boxes {
		all[i].draw(b)
	}
	f.drawLegend(t.legend.shortened(), t.axis.Left)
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

// plan returns the lane's tracks. most limits the entities of each kind that is shown as rows.
func (c *laneTracks) plan(most int) []track {
	var heading []track
	if len(c.lanes) > 1 {
		heading = []track{{36, 56, priorityHigh, c.heading}}
	}
	if slices.ContainsFunc(c.lanes, (*record.Lane).IsFleet) && len(c.run.FleetSignals()) > 0 {
		return slices.Concat(heading, c.waitTracks(), c.sumTracks(), c.statusTracks())
	}
	return slices.Concat(heading, c.incidentTracks(), c.waitTracks(), c.statusTracks(), c.entityTracks(most), c.controllerTracks())
}

// fit returns as many of the lanes' tracks as fit a height. Every lane drops the same priorities, so that the lanes
// can be compared.
func fit(laneGroups []*laneTracks, room float64) (all []ownedTrack) {
	const mostRows = 8
	for most := mostRows; most > 0; most-- {
		all = nil
		for _, c := range laneGroups {
			for _, t := range c.plan(most) {
				all = append(all, ownedTrack{t, c})
			}
		}
		for least := priorityLow; least <= priorityHigh; least++ {
			all = slices.DeleteFunc(all, func(t ownedTrack) bool { return t.priority < least })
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

// heights divides the room among the tracks. Each gets the same fraction of the extra height that it could use.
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

// heading writes a lane's name and outcome, for a timeline of several lanes.
func (c *laneTracks) heading(b scene.Box) {
	b.Top += 0.15 * b.Height() // so that it is nearer its own tracks than the lane above
	size, colon := c.textIn(b).Size, ""
	if c.showsOutcome(c.lane) {
		colon = ":"
	}
	right := c.laneNameWith(colon, c.lane, size, scene.Pt(c.room.Left, b.Centre().Y), c.room.Width()/4)
	if st := c.plain(0.87*size, c.ink.Ink); c.showsOutcome(c.lane) {
		st, lines := st.Shrink(c.sentence(c.lane, mostCaption), b.Right-right-14, 1, min(st.Size, leastSize))
		c.pen.From(record.Never).Named("outcome").Text(st, scene.Pt(right+14, b.Centre().Y), scene.Left, strings.Join(lines, ""))
	}
}

func (c *laneTracks) leftOut(n int, noun string) []track {
	if n == 0 {
		return nil
	}
	return []track{{26, 34, priorityHigh, func(b scene.Box) {
		st := c.plain(c.textIn(b).Size, c.ink.Muted)
		c.pen.Named("left out").Text(st, scene.Pt(b.Left+12, b.Centre().Y), scene.Left, "and "+record.Count(n, "more "+noun))
	}}}
}
