package plots

import (
	"math"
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
	controller := scene.Pt(c.own(e), y)
	switch {
	case s.skipped > 0 || e.Type == record.Alerted:
	case e.Type == record.Change:
		pen.Arrow(ink, scene.Pt(c.x[e.Actor], y), scene.Pt(c.x[apiServer], y))
		c.departed[e.Version] = y
	case e.Type == record.Call:
		c.calls(s, y)
	case e.Type == record.Cache:
		c.arrive(e, y)
	case e.Type == record.Lose:
		from, party := c.departure(e, y), cache
		if len(c.Loop.Watches) == 0 {
			party = e.Actor
		}
		c.crossOut(pen, from, scene.Pt(c.x[party], y))
	case e.Type == record.Read:
		c.read(e, y)
	case e.Type == record.Deliver && e.Reason == record.Commanded:
		pen.Arrow(ink, scene.Pt(c.x[record.User], y), controller)
	case e.Type == record.Deliver:
		pen.Arrow(c.newsInk(s.amiss), scene.Pt(c.x[cache], y), controller)
	case e.Type == record.Filter:
		c.crossOut(pen, scene.Pt(c.x[cache], y), controller)
	case e.Type == record.WatchOn:
		pen.Arrow(c.newsInk(false), scene.Pt(c.x[apiServer], y), scene.Pt(c.x[cache], y))
	case e.Type == record.Sample:
		pen.Arrow(c.newsInk(false), scene.Pt(c.x[e.Actor], max(y-0.45*c.row*min(e.Read.Age.Seconds(), 1), c.top)), controller)
	case e.Type == record.Reconcile:
		reads := c.blocked[e.ID]
		c.wait(e, y, func(next *record.Event) bool { return next.ID >= reads[len(reads)-1].ID })
	case e.Type == record.Enqueue && e.Reason == record.Watched:
		c.wait(e, y, func(next *record.Event) bool { return next.At >= e.At+e.Wait })
	case e.Type == record.Crash:
		pen.Cross(scene.Stroke(c.ink.Alarm, 6), controller, 12)
	case e.Type == record.Pause:
		c.wait(e, y, func(next *record.Event) bool { return next.At-e.At >= e.Wait })
	case e.Type == record.Throttle:
		c.wait(e, y, func(next *record.Event) bool { return next.At >= e.At+e.Wait })
	case e.Actor != record.World:
		pen.Shape(scene.Fill(c.ink.Ink), scene.Circle(scene.Pt(c.x[e.Actor], y), 8)...)
	}
}

// own returns the x of the process that an event is of or, if it is of none, of the first.
func (c *chart) own(e *record.Event) float64 {
	if x, shown := c.x[e.Actor]; shown && c.isOwn(e) {
		return x
	}
	return c.x[c.Name]
}

// wait draws a bar down the controller's lifeline, to the first row that comes
// when the wait is over.
func (c *chart) wait(e *record.Event, y float64, over func(*record.Event) bool) {
	end := sort.Search(len(c.script), func(i int) bool { return over(c.script[i].first()) })
	bar := scene.Box{Left: c.own(e), Top: y - 0.2*c.row, Right: c.own(e) + 18, Bottom: c.y(end) - c.row/2}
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

// callee returns the party that a call goes to.
func callee(e *record.Event) string {
	if e.Kind == record.Cloud {
		return record.Provider
	}
	return apiServer
}

func (c *chart) calls(s *step, y float64) {
	const mostArrows = 3
	n := min(len(s.events), mostArrows)
	for i, e := range s.events {
		from := y + (float64(min(i, n-1))-float64(n-1)/2)*0.6*c.row/mostArrows*1.4 - 0.1*c.row
		to := scene.Pt(c.x[callee(e)], min(c.slant(from, s.first().At, e.Wait/2), c.y(len(c.script)-1)+c.row/2))
		if s.first().Wait < record.Late {
			to.Y = min(to.Y, from+0.25*c.row)
		}
		change := c.changes[e.ID]
		if change != nil && i < mostArrows {
			c.departed[change.Version] = to.Y
		}
		switch pen, ink := c.Pen().From(s.first().At).Named("call"), scene.Stroke(c.look(c.Lane).Color, 3.5); {
		case i >= mostArrows:
		case s.amiss && change == nil:
			pen.Line(ink, scene.Pt(c.own(e), from), to)
			pen.Named("refused").Cross(scene.Stroke(c.ink.Alarm, 5), to, 8)
		default:
			pen.Arrow(ink, scene.Pt(c.own(e), from), to)
		}
	}
}

// departure returns where the change that an event carries left the API
// server. If that is not shown it is a place a little above y or, for a change
// older than the first row, one on the top edge and already on its way.
func (c *chart) departure(e *record.Event, y float64) scene.Point {
	from, shown := c.departed[e.Version]
	if delete(c.departed, e.Version); !shown {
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
		switch to := scene.Pt(c.own(e), y+shift); {
		case fate.Type == record.HeldBack:
			pen.Line(scene.Stroke(c.ink.Alarm, 3, 2, 2), at, scene.Pt((at.X+to.X)/2, y))
		case fate.Type != record.Deliver:
			c.crossOut(pen, at, to)
		case i+1 == len(fates) || fates[i+1].Type != record.Filter:
			pen.Named("deliver").Arrow(c.newsInk(fate.Amiss()), at, to)
		}
	}
}

func (c *chart) read(e *record.Event, y float64) {
	source, ink := cache, c.newsInk(e.Amiss())
	if e.Reason == record.FromServer || e.Reason == record.FromCloud {
		source = callee(e)
	}
	ink.Dash = []float64{2.5, 2}
	pen, to := c.Pen().From(e.At).Named("read"), scene.Pt(c.own(e), y)
	from := scene.Pt(c.x[source], y)
	switch e.Reason {
	case record.FromSensor: // it reads the last sample, which it has by it
		from.X = to.X - 60
	case record.FromServer:
		from.Y -= min(0.15*c.row, 10)
	default:
	}
	pen.Arrow(ink, from, to)
	if e.Amiss() {
		pen.Named("stale").Shape(scene.Ink{Fill: c.ink.Alarm, Stroke: c.ink.Paper, Width: 2}, scene.Circle(from, min(11, 0.28*c.row))...)
	}
}

// stillInFlight draws the late events that had not arrived by the last row,
// running off the foot of the diagram.
func (c *chart) stillInFlight() {
	if len(c.script) == 0 || c.isAutoscalers() {
		return
	}
	end, bottom := c.script[len(c.script)-1].first(), c.y(len(c.script)-1)+c.row/2
	for i := int(end.ID); i < len(c.Events); i++ {
		e := &c.Events[i]
		from, shown := c.departed[e.Version]
		if !shown || e.Type != record.Cache || !c.isOwn(e) || e.Wait < record.Late || c.moves[e.Version] == nil {
			continue
		}
		share := float64(end.At-(e.At-e.Wait)) / float64(e.Wait)
		to := scene.Pt(c.x[apiServer]+max(share, 0.04)*(c.x[cache]-c.x[apiServer]), bottom)
		c.Pen().From(end.At).Named("watch").Line(scene.Stroke(c.faint(0.3), 2.5), scene.Pt(c.x[apiServer], from), to)
	}
}
