package plots

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// arrivalY returns the y at which a message arrives, if it leaves at y and takes the given time. A slower message
// slopes further, and it passes every row that begins before it arrives.
func (c *sequenceDiagram) arrivalY(y float64, from, took record.Time) float64 {
	if took <= 0 {
		return y
	}
	own := c.row * min(0.12+0.07*math.Log10(1+took.Seconds()*1000), 0.45)
	rows := sort.Search(len(c.selected), func(i int) bool { return c.selected[i].first().At >= from+took })
	return max(y+own, c.y(rows-1)+min(own, 0.3*c.row))
}

// drawArrows draws the arrows of a step.
func (c *sequenceDiagram) drawArrows(s *step, y float64) {
	e := s.first()
	pen, ink := c.Pen().From(e.At).Named(string(e.Type)), scene.Stroke(c.ink.Ink, 3)
	actor, other := scene.Pt(c.actor(e), y), scene.Pt(c.other(e), y)
	switch {
	case s.continuation:
	case e.Type == record.Change:
		pen.Arrow(ink, actor, other)
		for _, change := range s.events {
			c.departed[change.Version] = y
		}
	case e.Type == record.Call:
		c.calls(s, y)
	case e.Type == record.Cache:
		c.drawWatchEvent(e, y)
	case e.Type == record.Lose:
		c.crossOut(pen, c.departure(e, y), scene.Pt(cmp.Or(c.x[cache], actor.X), y))
	case e.Type == record.Read:
		c.read(e, y)
	case e.Type == record.Deliver:
		pen.Arrow(c.inputInk(s.abnormal), other, actor)
	case e.Type == record.Filter || e.Type == record.Drop || e.Type == record.HeldBack:
		c.crossOut(pen, other, actor)
	case e.Type == record.WatchOn:
		pen.Arrow(c.inputInk(false), other, scene.Pt(cmp.Or(c.x[cache], actor.X), y))
	case e.Type == record.Sample:
		other.Y = max(y-0.45*c.row*min(e.Read.Age.Seconds(), 1), c.top)
		pen.Arrow(c.inputInk(false), other, scene.Pt(c.x[c.Name], y))
	case e.Type == record.Reconcile:
		reads := c.blocked[e.ID]
		c.wait(e, y, func(next *record.Event) bool { return next.ID >= reads[len(reads)-1].ID })
	case e.Type == record.Pause || e.Type == record.Throttle || e.Type == record.Enqueue && e.Reason == record.Watched:
		c.wait(e, y, func(next *record.Event) bool { return next.At-e.At >= e.Wait })
	case e.Type == record.Crash:
		pen.Cross(scene.Stroke(c.ink.Alarm, 6), actor, 12)
	default:
		participant := e.Actor
		if _, shown := c.x[e.Name]; shown && e.Type == record.Plant {
			participant = e.Name
		}
		if x, shown := c.x[participant]; shown {
			pen.Shape(scene.Ink{Fill: c.ink.Ink, Stroke: c.ink.Paper, Width: 2}, scene.Circle(scene.Pt(x, y), 9)...)
		}
	}
}

// wait draws a bar down the controller's lifeline, as far as the first row after the wait ends.
func (c *sequenceDiagram) wait(e *record.Event, y float64, over func(*record.Event) bool) {
	end := slices.IndexFunc(c.selected, func(s *step) bool { return s.first().At >= e.At && over(s.first()) })
	if end < 0 {
		end = len(c.selected)
	}
	bar := scene.Box{Left: c.actor(e), Top: y - 0.2*c.row, Right: c.actor(e) + 18, Bottom: c.y(end) - c.row/2}
	c.Pen().From(e.At).Named("wait").Rect(scene.Ink{Fill: c.ink.Tint(c.ink.Notice, 0.25), Stroke: c.ink.Notice, Width: 2}, bar)
}

// inputInk returns the ink of arrows that come to the controller: events, samples and reads.
func (c *sequenceDiagram) inputInk(abnormal bool) scene.Ink {
	if abnormal {
		return scene.Stroke(c.ink.Alarm, 3)
	}
	return scene.Stroke(c.ink.Muted, 2.5)
}

func (c *sequenceDiagram) crossOut(pen scene.Pen, from, to scene.Point) {
	end := scene.Pt(from.X+0.6*(to.X-from.X), to.Y)
	pen.Line(c.inputInk(true), from, end)
	pen.Named("lost").Cross(scene.Stroke(c.ink.Alarm, 6), end, min(12, 0.3*c.row))
}

func (c *sequenceDiagram) calls(s *step, y float64) {
	const mostArrows = 3
	n, first := min(len(s.events), mostArrows), s.first()
	pen, ink := c.Pen().From(first.At).Named("call"), scene.Stroke(c.ink.Ink, 3)
	if c.Owns(first.Actor) {
		ink.Width = 3.5
	}
	for i, e := range s.events[:n] {
		from := scene.Pt(c.actor(e), y+(float64(i)-float64(n-1)/2)*0.28*c.row)
		to := scene.Pt(c.other(e), from.Y)
		if e.Peer == "" {
			from.Y -= 0.1 * c.row
			to.Y = min(c.arrivalY(from.Y, first.At, e.Wait/2), c.y(len(c.selected)-1)+c.row/2)
		}
		if first.Wait < record.Late {
			to.Y = min(to.Y, from.Y+0.25*c.row)
		}
		if change := c.changes[e.ID]; change != nil {
			c.departed[change.Version] = to.Y
		}
		if c.landed(e) {
			pen.Arrow(ink, from, to)
			continue
		}
		pen.Line(ink, from, to)
		pen.Named("refused").Cross(scene.Stroke(c.ink.Alarm, 5), to, 8)
	}
}

// departure returns the point at which an event's change left the API server. If the write has no row, the point is
// a little above y. If the write is older than the first row, the point is on the top edge, part of the way to the
// cache.
func (c *sequenceDiagram) departure(e *record.Event, y float64) scene.Point {
	from, shown := c.departed[e.Version]
	delete(c.departed, e.Version)
	if !shown {
		if early := c.selected[0].first().At - (e.At - e.Wait); e.Type == record.Cache && early > 0 && e.Wait >= record.Late {
			share := 0.5 * float64(early) / float64(e.Wait)
			return scene.Pt(c.x[apiServer]+share*(c.x[cache]-c.x[apiServer]), c.top)
		}
		from = y - 0.45*c.row
	}
	return scene.Pt(c.x[apiServer], min(from, y))
}

// drawWatchEvent draws a watch event, from its write to the cache, and on to the controller.
func (c *sequenceDiagram) drawWatchEvent(e *record.Event, y float64) {
	pen, at := c.Pen().From(e.At), scene.Pt(c.x[cache], y)
	pen.Named("watch").Arrow(c.inputInk(false), c.departure(e, y), at)
	deliveries := c.deliveries[e.ID]
	for i, delivery := range deliveries {
		shift := (float64(i) - float64(len(deliveries)-1)/2) * 0.4 * c.row
		switch to := scene.Pt(c.actor(e), y+shift); {
		case delivery.Type == record.HeldBack:
			pen.Line(scene.Stroke(c.ink.Alarm, 3, 2, 2), at, scene.Pt((at.X+to.X)/2, y))
		case delivery.Type != record.Deliver:
			c.crossOut(pen, at, to)
		case i+1 == len(deliveries) || deliveries[i+1].Type != record.Filter:
			pen.Named("deliver").Arrow(c.inputInk(delivery.IsAnomaly()), at, to)
		}
	}
}

func (c *sequenceDiagram) read(e *record.Event, y float64) {
	ink := c.inputInk(e.IsAnomaly())
	ink.Dash = []float64{2.5, 2}
	pen, from, to := c.Pen().From(e.At).Named("read"), scene.Pt(c.other(e), y), scene.Pt(c.actor(e), y)
	if e.Reason == record.FromServer {
		from.Y -= min(0.15*c.row, 10)
	}
	pen.Arrow(ink, from, to)
	if e.IsAnomaly() {
		pen.Named("stale").Shape(scene.Ink{Fill: c.ink.Alarm, Stroke: c.ink.Paper, Width: 2}, scene.Circle(from, min(11, 0.28*c.row))...)
	}
}

// stillInFlight draws the late watch events that had not arrived by the last row, as lines that run off the bottom
// of the diagram.
func (c *sequenceDiagram) stillInFlight() {
	if len(c.selected) == 0 || c.x[cache] == 0 {
		return
	}
	end, bottom := c.selected[len(c.selected)-1].first(), c.y(len(c.selected)-1)+c.row/2
	for i := sort.Search(len(c.Events), func(i int) bool { return c.Events[i].At > end.At }); i < len(c.Events); i++ {
		e := &c.Events[i]
		from, shown := c.departed[e.Version]
		if !shown || e.Type != record.Cache || !c.Owns(e.Actor) || e.Wait < record.Late {
			continue
		}
		share := float64(end.At-(e.At-e.Wait)) / float64(e.Wait)
		to := scene.Pt(c.x[apiServer]+max(share, 0.04)*(c.x[cache]-c.x[apiServer]), bottom)
		c.Pen().From(end.At).Named("watch").Line(scene.Stroke(c.faint(0.3), 2.5), scene.Pt(c.x[apiServer], from), to)
	}
}
