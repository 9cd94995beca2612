package plots

import (
	"slices"
	"strconv"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// fleetTracks stand in for a row to each Pod: how many clusters were off their spec, what
// that cost the controller, and the cluster to look into.
func (c *cluster) fleetTracks() []track {
	count := func(name, signal, unit string, wanted need, ink scene.Ink) track {
		return track{44, 130, wanted, func(b scene.Box) { c.count(name, signal, unit, ink, b) }}
	}
	clusters := 1
	if c.lane.Fleet != nil {
		clusters = c.lane.Fleet.Clusters
	}
	plain := scene.Fill(c.ink.Tint(c.look(c.lane).Color, 0.45))
	return slices.Concat([]track{
		count("off spec", record.Unconverged, "of "+record.Plural(clusters, "cluster"), essential, scene.Fill(c.ink.Tint(c.ink.Alarm, 0.4))),
		{28, 44, handy, c.slowest},
		count("queue", record.QueueDepth, "due", telling, plain),
		count("API", record.APIRate, "calls a second", essential, plain),
		count("cached", record.CachedObjects, "objects", handy, plain),
	}, c.standingTracks())
}

// count draws a signal as an area, on a scale that the lanes share, and says its peak.
// Each column has the most that it reached there, so no storm falls between two.
func (c *cluster) count(name, signal, unit string, ink scene.Ink, b scene.Box) {
	const column = 3
	c.rowName(c.pen, c.plain(min(bodySize, 0.78*b.Height()), c.ink.Muted), b.Centre().Y, name)
	b = inset(b)
	c.pen.As(scene.Backdrop).Line(scene.Stroke(c.faint(0.3), 1.5), scene.Pt(b.Left, b.Bottom), scene.Pt(b.Right, b.Bottom))
	top := 1.0
	for _, l := range c.lanes {
		_, greatest := c.run.Series(l, signal).Range(min(c.From, l.End), min(c.To, l.End))
		top = max(top, greatest)
	}
	series, end := c.run.Series(c.lane, signal), min(c.To, c.lane.End)
	peak, peakX, last, lastX := 0.0, b.Left, 0.0, b.Left
	draw := func(to float64) {
		if last > 0 {
			bar := scene.Box{Left: lastX, Top: b.Bottom - max(b.Height()*last/top, 2), Right: min(to+0.5, b.Right), Bottom: b.Bottom}
			c.pen.From(c.From+c.axis.Span(lastX-b.Left)).As(scene.Backdrop).Along(c.axis).Named(signal).Rect(ink, bar)
		}
	}
	x := b.Left
	for ; x < c.axis.X(end) && c.From < end; x += column {
		from := min(c.From+c.axis.Span(x-b.Left), end)
		_, most := series.Range(from, min(from+c.axis.Span(column), end))
		if most > peak {
			peak, peakX = most, x
		}
		if most != last {
			draw(x)
			last, lastX = most, x
		}
	}
	draw(x)
	st, text := c.plain(min(smallSize, 0.7*b.Height()), c.ink.Ink), "up to "+record.Number(peak)+" "+unit
	if peak == 0 {
		st.Color, text = c.faint(0.45), "none"
	}
	y := b.Top + st.Size/2 + 2
	c.pen.From(record.Never).Named("peak").Place(st, text, b.Grow(6), []scene.Spot{{Point: scene.Pt(peakX+14, y)}, {Point: scene.Pt(peakX-14, y), Align: scene.Right}})
}

func (c *cluster) slowest(b scene.Box) {
	r := ribbon{lane: c.lane, name: "slowest"}
	if f := c.lane.Fleet; f != nil && f.Slowest != nil && c.shows(f.Slowest.From, f.Slowest.To) {
		s, took := f.Slowest, " was never back"
		if s.To != record.Never {
			took = " took " + (s.To - s.From).String()
		}
		r.spans = []span{{stretch: within(c.lane, s.From, s.To), text: s.Cluster + took, mood: amiss}}
	}
	c.standing(r, b)
}

// leftToTell says what a sequence diagram of a large fleet lacks, or returns "".
func leftToTell(l *record.Lane) string {
	switch f := l.Fleet; {
	case f == nil || !f.Abridged:
		return ""
	case f.Slowest != nil:
		return "… --cluster " + f.Slowest.Cluster + " tells the slowest of " + strconv.Itoa(f.Clusters)
	default:
		return "… --cluster tells one of the " + strconv.Itoa(f.Clusters)
	}
}
