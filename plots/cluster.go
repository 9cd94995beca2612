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
	f.verdict(f.focus())
	t := &tracks{figure: f, axis: f.axisFor(f.room.Left+names, f.room.Right-24)}
	moments := f.moments()
	f.strip(t.axis, moments, 4-len(f.lanes)/2-len(f.lanes)/3)
	bottom := f.room.Bottom - keyHeight - axisHeight
	f.momentLines(t.axis, moments, f.room.Top, bottom)
	f.timeAxis(t.axis, bottom, true)

	clusters := make([]*cluster, len(f.lanes))
	for i, l := range f.lanes {
		clusters[i] = &cluster{tracks: t, lane: l, pen: f.penFor(l)}
	}
	y, room := f.room.Top, bottom-f.room.Top-6
	all := fit(clusters, room)
	boxes := make([]scene.Box, len(all))
	for i, height := range heights(all, room) {
		boxes[i] = scene.Box{Left: t.axis.Left, Top: y, Right: t.axis.Right, Bottom: y + height}
		y += height
		all[i].of.foot = y
	}
	for i, b := range boxes {
		all[i].draw(b)
	}
	t.orderKey(string(record.Primary), string(record.Fenced), string(record.Standby), string(record.Joining), string(record.Stopped), troubleName, outageName, partitionName, "")
	f.drawKey(t.key, t.axis.Left)
}

// plan returns the lane's tracks, with at most so many instances.
func (c *cluster) plan(most int) []track {
	var heading []track
	if len(c.lanes) > 1 {
		heading = []track{{36, 56, essential, c.laneName}}
	}
	everyone := c.instancesOf(c.lane)
	shown := mostTold(everyone, most)
	return slices.Concat(heading, c.breachTracks(), c.clientTracks(), c.networkTracks(), c.instanceTracks(shown),
		c.leftOut(len(everyone)-len(shown)), []track{{44, 64, handy, c.commands}})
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
		heights[i] = min(heights[i], 1.5*t.most)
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

// inscribe writes in a bar the first of some texts that fits it, and returns
// that text's place among them, or -1. It appears once the bar has grown under
// it, or light type would stand on bare paper.
func (c *cluster) inscribe(name string, st scene.Style, b scene.Box, texts ...string) int {
	return c.inscribeAt(0, name, st, b, texts...)
}

// inscribeAt is like inscribe, but holds the text back until a time at least.
func (c *cluster) inscribeAt(from record.Time, name string, st scene.Style, b scene.Box, texts ...string) int {
	const pad = 10
	for i, text := range texts {
		fitted, _ := st.Shrink(text, b.Width()-2*pad, 1, min(st.Size, leastSize+2))
		lines := wholly(fitted, text, b.Width()-2*pad, max(int(b.Height()/fitted.Leading()), 1))
		if lines == nil {
			continue
		}
		top, right := scene.Pt(b.Left+pad, b.Centre().Y-float64(len(lines))*fitted.Leading()/2), 0.0
		for _, line := range lines {
			right = max(right, top.X+fitted.Measure(line))
		}
		c.pen.From(max(from, c.From+c.axis.Span(right-c.axis.Left))).Named(name).Lines(fitted, top, scene.Left, lines)
		return i
	}
	return -1
}

// wholly returns a text's lines if it fits with no word broken, or nil.
func wholly(st scene.Style, text string, width float64, most int) []string {
	lines, whole := st.Wrap(text, width, most)
	if !whole || strings.Join(lines, " ") != strings.Join(strings.Fields(scene.Clean(text)), " ") {
		return nil
	}
	return lines
}

// commands draws the controller's passes, and flags what it told Postgres to do.
func (c *cluster) commands(b scene.Box) {
	w, st := workOf(c.lane), c.plain(min(smallSize, 0.55*b.Height()), c.ink.Ink)
	c.name(b, "controller")
	ticks := b.Bottom - 0.25*b.Height()
	c.bars(c.pen.As(scene.Backdrop), "controller down", c.downInk(), w.downs, b.Top+6, b.Bottom)
	c.bars(c.pen, "reconcile", scene.Fill(c.faint(0.4)), w.passes, ticks, b.Bottom)
	c.bars(c.pen, "failed", scene.Fill(c.ink.Alarm), w.failures, ticks, b.Bottom)
	c.countPasses(c.lane, w)

	const mostFlags = 60
	orders, y := c.orders(), (b.Top+ticks)/2
	orders = orders[:min(len(orders), mostFlags)]
	for _, e := range orders {
		x := c.axis.X(e.At)
		c.pen.From(e.At).Named("order").Shape(scene.Fill(c.ink.Ink), scene.Pt(x, y-9), scene.Pt(x+8, y+7), scene.Pt(x-8, y+7))
	}
	for _, e := range orders {
		x, text := c.axis.X(e.At), e.Verb+" "+e.Name
		if e.Actor != c.lane.Name {
			text = e.Actor + ": " + text
		}
		c.pen.From(e.At).Named("order").Place(st, text, b.Grow(4), []scene.Spot{{Point: scene.Pt(x+16, y)}, {Point: scene.Pt(x-16, y), Align: scene.Right}})
	}
}

// orders returns the commands sent to Postgres in the times shown. One that is
// sent again and again counts once.
func (c *cluster) orders() []*record.Event {
	var orders []*record.Event
	for i := range c.lane.Events {
		if e := &c.lane.Events[i]; e.Type == record.Call && e.Kind == record.Postgres && e.IsWrite() && e.At >= c.From && e.At <= c.To {
			orders = append(orders, e)
		}
	}
	return slices.CompactFunc(orders, func(a, b *record.Event) bool { return a.Verb == b.Verb && a.Name == b.Name })
}
