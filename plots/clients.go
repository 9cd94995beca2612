package plots

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// The tracks of a database's timeline that are not of one instance: what was
// violated, what the clients felt, where they were sent, and what was cut off.

const shortageName = "some shut out"

// breachTracks gives each violation a line of text, with a guide down through
// the tracks. The earliest is highest, so that no guide passes through a text.
func (c *cluster) breachTracks() []track {
	var all []track
	for _, v := range c.breaches(c.lane) {
		all = append(all, c.breachTrack(v))
	}
	return all
}

func (c *cluster) breachTrack(v record.Violation) track {
	const gap, line = 24, 29
	text, x := c.run.When(v.At)+": "+cmp.Or(v.Detail, breachWords[v.Invariant]), c.axis.X(v.At)
	st, anchor, align, width := c.bold(smallSize+2, c.ink.Alarm), x+gap, scene.Left, c.room.Right-x-gap
	if left := x - gap - c.room.Left; st.Measure(text) > width && left > width {
		anchor, align, width = x-gap, scene.Right, left
	}
	most := 1
	if c.bold(smallSize-2, st.Color).Measure(text) > width && len(c.lanes) == 1 {
		most = 2
	}
	return track{line * float64(most), 1.3 * line * float64(most), telling, func(b scene.Box) {
		st.Size = min(st.Size, b.Height()/float64(most)/1.22)
		st, lines := st.Shrink(text, width, most, min(st.Size, leastSize+2))
		pen, top := c.pen.From(v.At), b.Centre().Y-float64(len(lines))*st.Leading()/2
		at := scene.Pt(x, top+st.Leading()/2)
		pen.As(scene.Guide).Line(scene.Stroke(c.ink.Alarm, 2), at, scene.Pt(x, c.foot))
		c.breachMark(pen, at, 0.34*st.Size)
		pen.Named("breach").Lines(st, scene.Pt(anchor, top), align, lines)
	}}
}

func (c *cluster) clientTracks() []track {
	var all []track
	if d, ok := c.longestFailover(); ok {
		all = append(all, track{28, 42, telling, func(b scene.Box) { c.breakdown(d, b) }})
	}
	return append(all, track{28, 64, essential, c.clients}, track{28, 48, telling, c.service})
}

// longestFailover returns the longest outage that has phases.
func (c *cluster) longestFailover() (longest record.Downtime, ok bool) {
	for _, d := range c.outages(c.lane) {
		if d.Phases() != nil && d.To-d.From > longest.To-longest.From {
			longest, ok = d, true
		}
	}
	return longest, ok
}

// phaseInk paints the nth phase of an outage, each darker than the last. A wait
// for a standby comes after the failover is over, and has a colour of its own.
func (c *cluster) phaseInk(n int) scene.Ink {
	fill := c.ink.Ink
	if strengths := []float64{0.15, 0.4, 0.7, 1}; n < len(strengths) {
		fill = c.ink.Tint(c.ink.Alarm, strengths[n])
	}
	return scene.Ink{Fill: fill, Stroke: c.ink.Alarm, Width: 1.5}
}

// clients draws when writes were committed, and when none could be.
func (c *cluster) clients(row scene.Box) {
	b, outages := inset(row), c.outages(c.lane)
	c.name(row, "clients")
	c.served(b)

	st := c.bold(c.textIn(b).Size, c.ink.Paper)
	longest, _ := c.longestFailover() // which its breakdown names
	var unnamed []record.Downtime
	for _, d := range outages {
		bar := c.bar(outageName, scene.Fill(c.ink.Alarm), within(c.lane, d.From, d.To), b)
		c.key.add(keyEntry{name: outageName, ink: scene.Fill(c.ink.Alarm)})
		c.phases(d, b)
		if d != longest && (d.Phases() != nil || !c.inscribeAt(d.To, "outage", st, bar, outageWords(c.lane, d))) {
			unnamed = append(unnamed, d)
		}
	}
	for _, d := range unnamed {
		c.nameBeside(d, outages, row)
	}
}

// served draws the times in which clients could commit, and says so where only some could.
func (c *cluster) served(b scene.Box) {
	writable, end := c.run.Series(c.lane, signal.Writable), min(c.To, c.lane.End)
	st := c.plain(min(c.textIn(b).Size, smallSize), c.ink.Muted)
	named := false // once is enough, and leaves the room for the outages' lengths
	for i, p := range writable {
		s := stretch{From: max(p.At, c.From), To: end}
		if i+1 < len(writable) {
			s.To = min(writable[i+1].At, end)
		}
		switch {
		case s.To <= s.From || p.Value == 0:
		case p.Value < 1:
			ink, share := scene.Fill(c.ink.Tint(c.ink.Notice, 0.35)), record.Number(math.Round(100*p.Value))+"%"
			c.key.add(keyEntry{name: shortageName, ink: ink})
			c.inscribe("shortage", c.plain(st.Size, c.ink.Ink), c.bar(shortageName, ink, s, b), "only "+share+" can write", share)
		default:
			if bar := c.bar("served", scene.Fill(c.faint(0.08)), s, b); !named {
				c.inscribe("served", st, bar, "writing")
			}
			named = true
		}
	}
}

// nameBeside gives the length of an outage that cannot hold it, in the calm before or after.
func (c *cluster) nameBeside(d record.Downtime, outages []record.Downtime, row scene.Box) {
	i := slices.Index(outages, d)
	if i > 0 {
		row.Left = c.axis.X(outages[i-1].To) + 3
	}
	if i+1 < len(outages) {
		row.Right = c.axis.X(outages[i+1].From)
	}
	bar, y := band(c.axis, within(c.lane, d.From, d.To), row.Top, row.Bottom), row.Centre().Y
	c.pen.From(d.To).Named("outage").Place(c.bold(min(c.textIn(inset(row)).Size, smallSize), c.ink.Alarm), outageWords(c.lane, d), row,
		[]scene.Spot{{Point: scene.Pt(bar.Right+12, y)}, {Point: scene.Pt(bar.Left-12, y), Align: scene.Right}})
}

// phases divides an outage's bar by where the time went.
func (c *cluster) phases(d record.Downtime, b scene.Box) {
	for i, phase := range d.Phases() {
		if phase.To <= phase.From || !c.shows(phase.From, phase.To) {
			continue
		}
		st := c.textIn(b)
		if i >= 2 {
			st.Color = c.ink.Paper
		}
		c.inscribe("phase", st, c.bar(phase.Name, c.phaseInk(i), phase.Stretch, b), phase.Name)
	}
}

// breakdown spells an outage's phases out above it. Most are too short to hold
// their names, and the shortness is the point.
func (c *cluster) breakdown(d record.Downtime, b scene.Box) {
	st := c.plain(min(c.textIn(b).Size, smallSize+2), c.ink.Ink)
	lead, phases := outageWords(c.lane, d)+":", d.Phases()
	words := func(p record.DowntimePhase) string { return p.Name + " " + (p.To - p.From).String() }
	width := c.bold(st.Size, st.Color).Measure(lead)
	for _, p := range phases {
		width += 2*st.Size + st.Measure(words(p))
	}
	y, x := b.Centre().Y, max(min(c.axis.X(d.From)+10, b.Right-width), c.room.Left)
	x = c.pen.From(d.To).Named("breakdown").Text(c.bold(st.Size, c.ink.Alarm), scene.Pt(x, y), scene.Left, lead).Right
	for i, p := range phases {
		pen := c.pen.From(p.To).Named("breakdown")
		pen.Rect(c.phaseInk(i), scene.Box{Left: x + 0.9*st.Size, Top: y - 0.4*st.Size, Right: x + 1.7*st.Size, Bottom: y + 0.4*st.Size})
		x = pen.Text(st, scene.Pt(x+2*st.Size, y), scene.Left, words(p)).Right
	}
}

// service draws where new connections are sent.
func (c *cluster) service(row scene.Box) {
	b := inset(row)
	c.name(row, "Service")
	for _, t := range tenures(c.lane, func(in record.Instance) bool { return in.Routed }) {
		if !c.shows(t.From, t.To) {
			continue
		}
		ink, st, texts := scene.Stroke(c.ink.Muted, 2), c.textIn(b), []string{"→ " + t.holders(), t.holders()}
		switch {
		case len(t.names) == 0:
			ink.Dash, st.Color, texts = []float64{3, 3}, c.ink.Muted, []string{"→ nowhere", "none"}
		case len(t.names) > 1:
			ink, st.Color, st.Bold = scene.Stroke(c.ink.Alarm, 3), c.ink.Alarm, true
		}
		c.inscribe("route", st, c.bar("route", ink, t.stretch, b), texts...)
	}
}

// networkTracks draws the partitions, those that overlap on tracks of their own.
func (c *cluster) networkTracks() []track {
	const most = 3
	var rows [][]record.Partition
	for _, p := range c.partitions(c.lane) {
		if i := slices.IndexFunc(rows, func(row []record.Partition) bool { return row[len(row)-1].To <= p.From }); i >= 0 {
			rows[i] = append(rows[i], p)
		} else if len(rows) < most {
			rows = append(rows, []record.Partition{p})
		}
	}
	var all []track
	for _, cuts := range rows {
		all = append(all, track{28, 48, handy, func(row scene.Box) {
			b := inset(row)
			c.name(row, "network")
			c.key.add(c.partitionKey())
			for _, p := range cuts {
				bar := c.bar(partitionName, scene.Stroke(c.ink.Notice, 2), within(c.lane, p.From, p.To), b)
				c.hatch(c.pen.From(p.From).As(scene.Backdrop).Along(c.axis), bar, 0.3)
				c.namePartition(p, bar, len(cuts) == 1)
			}
		}})
	}
	return all
}

// namePartition says who is cut off from whom: in the bar or, on a track that has no other, beside it.
func (c *cluster) namePartition(p record.Partition, bar scene.Box, alone bool) {
	st := c.plain(min(c.textIn(bar).Size, smallSize), c.ink.Ink)
	after, before := bar, bar
	after.Left, after.Right = bar.Right, c.axis.Right
	before.Left, before.Right = max(bar.Left-st.Measure(p.Text)-24, c.axis.Left), bar.Left
	switch {
	case c.inscribeAt(0, partitionName, st, bar, p.Text):
	case alone && (c.inscribeAt(0, partitionName, st, after, p.Text) || c.inscribeAt(p.From, partitionName, st, before, p.Text)):
	default:
		c.inscribe(partitionName, st, bar, strings.Join(p.Cut, ", ")+" cut off")
	}
}
