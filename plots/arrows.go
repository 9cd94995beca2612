package plots

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// slant returns how far down something gets that leaves at y and takes a time:
// further the longer it takes, and past every row that begins before it lands.
func (c *chart) slant(y float64, from, took record.Time) float64 {
	if took <= 0 {
		return y
	}
	own := c.row * min(0.12+0.07*math.Log10(1+took.Seconds()*1000), 0.45)
	rows := sort.Search(len(c.script), func(i int) bool { return c.script[i].first().At >= from+took })
	return max(y+own, c.y(rows-1)+min(own, 0.3*c.row))
}

// act draws the arrows of a step.
func (c *chart) act(s *step, y float64) {
	e := s.first()
	pen, ink := c.Pen().From(e.At).Named(string(e.Type)), scene.Stroke(c.ink.Ink, 3)
	actor, other := scene.Pt(c.actor(e), y), scene.Pt(c.other(e), y)
	switch {
	case s.runsOn:
	case e.Type == record.Change:
		pen.Arrow(ink, actor, other)
		for _, change := range s.events {
			c.departed[change.Version] = y
		}
	case e.Type == record.Call:
		c.calls(s, y)
	case e.Type == record.Cache:
		c.arrive(e, y)
	case e.Type == record.Lose:
		c.crossOut(pen, c.departure(e, y), scene.Pt(cmp.Or(c.x[cache], actor.X), y))
	case e.Type == record.Read:
		c.read(e, y)
	case e.Type == record.Deliver:
		pen.Arrow(c.newsInk(s.amiss), other, actor)
	case e.Type == record.Filter || e.Type == record.Drop || e.Type == record.HeldBack:
		c.crossOut(pen, other, actor)
	case e.Type == record.WatchOn:
		pen.Arrow(c.newsInk(false), other, scene.Pt(cmp.Or(c.x[cache], actor.X), y))
	case e.Type == record.Sample:
		other.Y = max(y-0.45*c.row*min(e.Read.Age.Seconds(), 1), c.top)
		pen.Arrow(c.newsInk(false), other, scene.Pt(c.x[c.Name], y))
	case e.Type == record.Reconcile:
		reads := c.blocked[e.ID]
		c.wait(e, y, func(next *record.Event) bool { return next.ID >= reads[len(reads)-1].ID })
	case e.Type == record.Pause || e.Type == record.Throttle || e.Type == record.Enqueue && e.Reason == record.Watched:
		c.wait(e, y, func(next *record.Event) bool { return next.At-e.At >= e.Wait })
	case e.Type == record.Crash:
		pen.Cross(scene.Stroke(c.ink.Alarm, 6), actor, 12)
	default:
		party := e.Actor
		if _, shown := c.x[e.Name]; shown && e.Type == record.Plant {
			party = e.Name
		}
		if x, shown := c.x[party]; shown {
			pen.Shape(scene.Ink{Fill: c.ink.Ink, Stroke: c.ink.Paper, Width: 2}, scene.Circle(scene.Pt(x, y), 9)...)
		}
	}
}

// wait draws a bar down the controller's lifeline, to the first row that comes
// when the wait is over.
func (c *chart) wait(e *record.Event, y float64, over func(*record.Event) bool) {
	end := slices.IndexFunc(c.script, func(s *step) bool { return s.first().At >= e.At && over(s.first()) })
	if end < 0 {
		end = len(c.script)
	}
	bar := scene.Box{Left: c.actor(e), Top: y - 0.2*c.row, Right: c.actor(e) + 18, Bottom: c.y(end) - c.row/2}
	c.Pen().From(e.At).Named("wait").Rect(scene.Ink{Fill: c.ink.Tint(c.ink.Notice, 0.25), Stroke: c.ink.Notice, Width: 2}, bar)
}

// newsInk is for what comes to the controller, as against what it does.
func (c *chart) newsInk(amiss bool) scene.Ink {
	if amiss {
		return scene.Stroke(c.ink.Alarm, 3)
	}
	return scene.Stroke(c.ink.Muted, 2.5)
}

func (c *chart) crossOut(pen scene.Pen, from, to scene.Point) {
	end := scene.Pt(from.X+0.6*(to.X-from.X), to.Y)
	pen.Line(c.newsInk(true), from, end)
	pen.Named("lost").Cross(scene.Stroke(c.ink.Alarm, 6), end, min(12, 0.3*c.row))
}

func (c *chart) calls(s *step, y float64) {
	const mostArrows = 3
	n, first := min(len(s.events), mostArrows), s.first()
	pen, ink := c.Pen().From(first.At).Named("call"), scene.Stroke(c.ink.Ink, 3)
	if c.Owns(first.Actor) {
		ink = scene.Stroke(c.look(c.Lane).Color, 3.5)
	}
	for i, e := range s.events[:n] {
		from := scene.Pt(c.actor(e), y+(float64(i)-float64(n-1)/2)*0.28*c.row)
		to := scene.Pt(c.other(e), from.Y)
		if e.Peer == "" {
			from.Y -= 0.1 * c.row
			to.Y = min(c.slant(from.Y, first.At, e.Wait/2), c.y(len(c.script)-1)+c.row/2)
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

// departure returns where the change that an event carries left the API
// server. If that is not shown it is a place a little above y or, for a change
// older than the first row, one on the top edge and already on its way.
func (c *chart) departure(e *record.Event, y float64) scene.Point {
	from, shown := c.departed[e.Version]
	delete(c.departed, e.Version)
	if !shown {
		if early := c.script[0].first().At - (e.At - e.Wait); e.Type == record.Cache && early > 0 && e.Wait >= record.Late {
			share := 0.5 * float64(early) / float64(e.Wait)
			return scene.Pt(c.x[apiServer]+share*(c.x[cache]-c.x[apiServer]), c.top)
		}
		from = y - 0.45*c.row
	}
	return scene.Pt(c.x[apiServer], min(from, y))
}

// arrive draws a watch event, from its write to the cache, and on to the controller.
func (c *chart) arrive(e *record.Event, y float64) {
	pen, at := c.Pen().From(e.At), scene.Pt(c.x[cache], y)
	pen.Named("watch").Arrow(c.newsInk(false), c.departure(e, y), at)
	fates := c.fates[e.ID]
	for i, fate := range fates {
		shift := (float64(i) - float64(len(fates)-1)/2) * 0.4 * c.row
		switch to := scene.Pt(c.actor(e), y+shift); {
		case fate.Type == record.HeldBack:
			pen.Line(scene.Stroke(c.ink.Alarm, 3, 2, 2), at, scene.Pt((at.X+to.X)/2, y))
		case fate.Type != record.Deliver:
			c.crossOut(pen, at, to)
		case i+1 == len(fates) || fates[i+1].Type != record.Filter:
			pen.Named("deliver").Arrow(c.newsInk(fate.IsAnomaly()), at, to)
		}
	}
}

func (c *chart) read(e *record.Event, y float64) {
	ink := c.newsInk(e.IsAnomaly())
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

// stillInFlight draws the late events that had not arrived by the last row,
// running off the foot of the diagram.
func (c *chart) stillInFlight() {
	if len(c.script) == 0 || c.x[cache] == 0 {
		return
	}
	end, bottom := c.script[len(c.script)-1].first(), c.y(len(c.script)-1)+c.row/2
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
