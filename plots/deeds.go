package plots

import (
	"cmp"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// promote is the command that a reader looks for among any others.
const promote = "promote"

// isDeed reports whether an event is a controller's call to change something
// other than the cluster's status.
func isDeed(e *record.Event) bool {
	return e.Type == record.Call && e.IsWrite() && e.Kind != record.SpecKind
}

// marker stands for the deeds that are too close to tell apart, and is named for one of them.
type marker struct {
	at   record.Time
	deed *record.Event
	text string
}

// deeds draws the controller's passes, and marks what it did in them.
func (c *cluster) deeds(b scene.Box) {
	const half = 8
	w, st := workOf(c.lane), c.plain(min(smallSize, 0.55*b.Height()), c.ink.Ink)
	c.name(b, "controller")
	ticks := b.Bottom - 0.25*b.Height()
	c.bars(c.pen.As(scene.Backdrop), "controller down", c.downInk(), w.downs, b.Top+6, b.Bottom)
	c.bars(c.pen.As(scene.Backdrop), frozenName, c.frozenInk(), w.pauses, b.Top+6, b.Bottom)
	c.bars(c.pen, "reconcile", scene.Fill(c.faint(0.4)), w.passes, ticks, b.Bottom)
	c.bars(c.pen, "failed", scene.Fill(c.ink.Alarm), w.failures, ticks, b.Bottom)
	c.countPasses(c.lane, w)

	markers, y := c.markers(c.axis.Span(2*half)), (b.Top+ticks)/2
	for _, m := range markers {
		x := c.axis.X(m.at)
		c.pen.From(m.at).Named("deed").Shape(scene.Fill(c.ink.Ink), scene.Pt(x, y-half), scene.Pt(x+half, y+half), scene.Pt(x-half, y+half))
	}
	for _, promotions := range []bool{true, false} { // which have the first pick of the places
		for _, m := range markers {
			if x := c.axis.X(m.at); (m.deed.Verb == promote) == promotions {
				c.pen.From(m.deed.At).Named("deed").Place(st, m.text, b.Grow(4), []scene.Spot{{Point: scene.Pt(x+2*half, y)}, {Point: scene.Pt(x-2*half, y), Align: scene.Right}})
			}
		}
	}
}

// markers returns a marker for the deeds of each stretch of some length. It is named
// for a promotion or else for the last, which the others led up to.
func (c *cluster) markers(apart record.Time) []marker {
	var markers []marker
	changes := map[record.ID]*record.Event{}
	for i := range c.lane.Events {
		switch e, last := &c.lane.Events[i], len(markers)-1; {
		case e.Type == record.Change:
			changes[e.Cause] = e
		case !isDeed(e) || e.At < c.From || e.At > c.To:
		case last < 0 || e.At-markers[last].at > apart:
			markers = append(markers, marker{at: e.At, deed: e})
		case markers[last].deed.Verb != promote:
			markers[last].deed = e
		}
	}
	for i, m := range markers {
		e, change := m.deed, changes[m.deed.ID]
		switch {
		case e.Kind == record.Postgres || change == nil:
			m.text = cmp.Or(e.Name, e.Kind) + ": " + e.Verb
		case change.Verb == record.Modified && e.Verb != "delete":
			m.text = change.Name + ": " + change.Text
		default:
			m.text = change.Name + ": " + e.Verb
		}
		if e.Actor != c.lane.Name {
			m.text += " (by " + e.Actor + ")"
		}
		markers[i] = m
	}
	return markers
}
