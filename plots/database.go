package plots

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// track is one row of a database's timeline.
type track struct {
	// Its height is from least to most, as room allows.
	least, most float64
	need        need
	draw        func(b scene.Box)
}

// ownedTrack is a track among those of several lanes.
type ownedTrack struct {
	track
	of *cluster
}

// need is how badly a track is wanted. The least wanted go first when room is short.
type need int

const (
	handy need = iota
	telling
	essential
)

// cluster draws the tracks of one lane's database.
type cluster struct {
	*tracks
	lane *record.Lane
	pen  scene.Pen
	// foot is the y below its last track.
	foot float64
}

// clusterTimeline draws what the clients of a database felt, above the role,
// disk and lag of each instance, above what the controller did to them.
func (f *figure) clusterTimeline() {
	const names = 170
	t, bottom := f.newTracks(names, 4-len(f.lanes)/2-len(f.lanes)/3)

	clusters := make([]*cluster, len(f.lanes))
	for i, l := range f.lanes {
		clusters[i] = &cluster{tracks: t, lane: l, pen: f.penFor(l)}
	}
	y := bottom - 6
	all := fit(clusters, y-f.room.Top)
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
	t.orderKey(string(record.Primary), string(record.Fenced), string(record.Standby), string(record.Joining), string(record.Stopped), string(record.Gone), troubleName, outageName, partitionName, "")
	f.drawKey(t.key, t.axis.Left)
}

// plan returns the lane's tracks, with at most so many instances.
func (c *cluster) plan(most int) []track {
	var heading []track
	if len(c.lanes) > 1 {
		heading = []track{{36, 56, essential, c.laneName}}
	}
	if c.run.IsFleet() {
		return append(heading, c.fleetTracks()...)
	}
	everyone := c.instancesOf(c.lane)
	shown := mostTold(everyone, most)
	return slices.Concat(heading, c.breachTracks(), c.standingTracks(), c.clientTracks(), c.networkTracks(), c.instanceTracks(shown),
		c.leftOut(len(everyone)-len(shown)), []track{{44, 64, handy, c.deeds}})
}

// fit returns as many of the lanes' tracks as a height has room for. Every lane
// loses the same sorts, so that they compare.
func fit(clusters []*cluster, room float64) (all []ownedTrack) {
	const mostInstances = 8
	for most := mostInstances; most > 0; most-- {
		all = nil
		for _, c := range clusters {
			for _, t := range c.plan(most) {
				all = append(all, ownedTrack{t, c})
			}
		}
		for least := handy; least <= essential; least++ {
			if all = slices.DeleteFunc(all, func(t ownedTrack) bool { return t.need < least }); leastHeight(all) <= room {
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
		if heights[i] = t.least + (t.most-t.least)*spare/wanted; spare < 0 {
			heights[i] = t.least * room / leastHeight(all)
		}
		heights[i] = min(heights[i], 2.2*t.most)
	}
	return heights
}

// textIn returns the style of the words in a track.
func (c *cluster) textIn(b scene.Box) scene.Style {
	return c.plain(min(bodySize, 0.78*b.Height()), c.ink.Ink)
}

func (c *cluster) name(b scene.Box, name string) {
	st := c.textIn(b)
	st.Color = c.ink.Muted
	c.rowName(c.pen, st, b.Centre().Y, name)
}

func (c *cluster) laneName(b scene.Box) {
	b.Top += 0.15 * b.Height() // so that it is nearer its own tracks than the lane above
	st := c.bold(c.textIn(b).Size, c.look(c.lane).Color)
	name := c.pen.Named("lane").Text(st, scene.Pt(c.room.Left, b.Centre().Y), scene.Left, st.FitName(c.lane.Name, c.room.Width()/4))
	if st = c.plain(0.87*st.Size, c.ink.Ink); c.To >= c.lane.End {
		c.pen.From(record.Never).Named("outcome").Text(st, scene.Pt(name.Right+18, b.Centre().Y), scene.Left, st.Fit(c.lane.Summary.Outcome, b.Right-name.Right-18))
	}
}

func (c *cluster) leftOut(n int) []track {
	if n == 0 {
		return nil
	}
	return []track{{26, 34, essential, func(b scene.Box) {
		st := c.plain(c.textIn(b).Size, c.ink.Muted)
		c.pen.Named("left out").Text(st, scene.Pt(b.Left+12, b.Centre().Y), scene.Left, "… and "+record.Plural(n, "more instance"))
	}}}
}

// inset returns a track's box less the gap that parts it from its neighbours.
func inset(b scene.Box) scene.Box {
	pad := min(0.09*b.Height(), 6)
	b.Top, b.Bottom = b.Top+pad, b.Bottom-pad
	return b
}

// bar draws a stretch that may be written over, and returns its box.
func (c *cluster) bar(name string, ink scene.Ink, s stretch, b scene.Box) scene.Box {
	b = band(c.axis, s, b.Top, b.Bottom)
	c.pen.From(s.From).As(scene.Backdrop).Along(c.axis).Named(name).Rect(ink, b)
	return b
}

// inscribe writes in a bar the first of some texts that fits it. It appears once the bar has grown under
// it, or light type would stand on bare paper.
func (c *cluster) inscribe(name string, st scene.Style, b scene.Box, texts ...string) {
	c.inscribeAt(0, name, st, b, texts...)
}

// inscribeAt is like inscribe, but holds the text back until a time at least, and
// reports whether one fitted.
func (c *cluster) inscribeAt(from record.Time, name string, st scene.Style, b scene.Box, texts ...string) bool {
	const pad = 10
	for _, text := range texts {
		fitted, _ := st.Shrink(text, b.Width()-2*pad, 1, min(st.Size, leastSize+2))
		lines := wholly(fitted, text, b.Width()-2*pad, min(max(int(b.Height()/fitted.Leading()), 1), 2))
		if lines == nil {
			continue
		}
		top, right := scene.Pt(b.Left+pad, b.Centre().Y-float64(len(lines))*fitted.Leading()/2), 0.0
		for _, line := range lines {
			right = max(right, top.X+fitted.Measure(line))
		}
		c.pen.From(max(from, c.From+c.axis.Span(right-c.axis.Left))).Named(name).Lines(fitted, top, scene.Left, lines)
		return true
	}
	return false
}

// wholly returns a text's lines if it fits with no word broken, or nil.
func wholly(st scene.Style, text string, width float64, most int) []string {
	lines, whole := st.Wrap(text, width, most)
	if !whole || strings.Join(lines, " ") != strings.Join(strings.Fields(scene.Clean(text)), " ") {
		return nil
	}
	return lines
}
