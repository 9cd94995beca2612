package plots

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plots/internal/scene"
	"github.com/loopsim/loopsim/sim/record"
)

// activity holds the intervals in which a controller reconciled, failed and backed off, and in which one of its
// processes was down or frozen.
type activity struct{ reconciles, failures, backoffs, downs, pauses []stretch }

func activityOf(l *record.Lane) activity {
	var w activity
	var backingOff, frozen string // the processes of the last backoff and the last pause
	for i := range l.Events {
		e := &l.Events[i]
		if !l.Owns(e.Actor) {
			continue
		}
		if last := len(w.backoffs) - 1; last >= 0 && e.Actor == backingOff && (e.Type == record.Reconcile || e.Type == record.Crash) {
			w.backoffs[last].To = min(w.backoffs[last].To, e.At) // an event or a resync cuts it short
		}
		switch until := e.At + min(e.Wait, l.End-e.At); {
		case e.Type == record.Done && e.Reconcile != 0 && e.Error != "":
			w.failures = append(w.failures, stretch{From: l.Event(e.Reconcile).At, To: e.At})
		case e.Type == record.Done && e.Reconcile != 0:
			w.reconciles = append(w.reconciles, stretch{From: l.Event(e.Reconcile).At, To: e.At})
		case e.Type == record.Enqueue && e.Reason == record.Backoff && !e.Merged:
			w.backoffs, backingOff = append(w.backoffs, stretch{From: e.At, To: until}), e.Actor
		case e.Type == record.Pause:
			w.pauses, frozen = append(w.pauses, stretch{From: e.At, To: until}), e.Actor
		case e.Type == record.Crash:
			w.downs = append(w.downs, stretch{From: e.At, To: until})
			if e.Actor == frozen {
				w.pauses[len(w.pauses)-1].To = min(w.pauses[len(w.pauses)-1].To, e.At)
			}
		}
	}
	return w
}

// controllerTracks returns the rows of the controller: its reconciles, with its decisions or its commands, and its backoff.
func (c *laneTracks) controllerTracks() []track {
	w := activityOf(c.lane)
	first := track{52, 84, priorityMedium, func(b scene.Box) { c.drawReconciles(w, b) }}
	if c.lane.Loop.Inner != nil {
		first = track{44, 70, priorityHigh, func(b scene.Box) { c.drawDecisions(w, b) }}
	}
	if !slices.ContainsFunc(w.backoffs, func(s stretch) bool { return s.To-s.From >= c.axis.Span(resolution) }) {
		return []track{first}
	}
	return []track{first, {30, 100, priorityLow, func(b scene.Box) { c.drawBackoffs(w, b) }}}
}

// drawStops shades the intervals in which one of the controller's processes was down or frozen. It adds a note to
// the legend if the recording left out some reconciles.
func (c *laneTracks) drawStops(w activity, b scene.Box) {
	down := scene.Ink{Fill: c.faint(0.08), Stroke: c.ink.Muted, Width: 2, Dash: []float64{3, 3}}
	frozen := scene.Ink{Fill: c.ink.Tint(c.ink.Notice, 0.12), Stroke: c.ink.Notice, Width: 2, Dash: []float64{1, 2}}
	c.bars(c.pen.As(scene.Backdrop), "controller down", down, w.downs, b.Top, b.Bottom)
	c.bars(c.pen.As(scene.Backdrop), "frozen", frozen, w.pauses, b.Top, b.Bottom)
	kept := len(w.reconciles) + len(w.failures)
	if all := c.run.Reconciles(c.lane); all > kept+len(w.downs)+1+len(c.lane.Loop.Copies) {
		c.legend = append(c.legend, legendEntry{name: fmt.Sprintf("(%d of %d reconciles were kept)", kept, all)})
	}
}

// drawReconciles draws a tick for each reconcile. Above the ticks, it draws a triangle for each action that the
// entities' rows do not show.
func (c *laneTracks) drawReconciles(w activity, row scene.Box) {
	const half = 8
	b, markers := inset(row), c.markers(c.axis.Span(2*half))
	c.name(row, "controller")
	c.drawStops(w, b)
	ticks := b.Top + 0.2*b.Height()
	if len(markers) > 0 || len(w.failures) == 0 && len(w.reconciles) > int(b.Width()/8) { // a solid bar would say nothing
		ticks = b.Bottom - 0.25*b.Height()
	}
	c.bars(c.pen, "reconcile", scene.Fill(c.faint(0.5)), w.reconciles, ticks, b.Bottom)
	c.bars(c.pen, "failed", scene.Fill(c.ink.Alarm), w.failures, ticks, b.Bottom)
	st, y := c.plain(min(smallSize, 0.62*b.Height()), c.ink.Ink), (b.Top+ticks)/2-2
	for _, m := range markers {
		x := c.axis.X(m.at)
		c.pen.From(m.at).Named("deed").Shape(scene.Fill(c.ink.Ink), scene.Pt(x, y-half), scene.Pt(x+half, y+half), scene.Pt(x-half, y+half))
	}
	// The labels of the most important markers are placed first.
	slices.SortStableFunc(markers, func(a, b marker) int { return cmp.Compare(b.weight, a.weight) })
	for _, m := range markers {
		x := c.axis.X(m.at)
		c.pen.From(m.call.At).Named("deed").Place(st, m.text, row.Grow(4), []scene.Spot{scene.Left.At(x+2*half, y), scene.Right.At(x-2*half, y)})
	}
}

// marker stands for calls that are too close to tell apart, and has the label of one of them.
type marker struct {
	at     record.Time
	call   *record.Event
	weight int
	text   string
}

// markers groups the commands and notable writes that are within apart of each other. Each marker is labelled with
// the call that led to the most important moment, or else with its last call.
func (c *laneTracks) markers(apart record.Time) (markers []marker) {
	m, weights := indexEvents(c.lane), map[record.ID]int{}
	for _, moment := range c.diagnosis(c.lane).Moments() {
		if call := c.lane.Ancestor(c.lane.Event(moment.Event), record.Call); call != nil && call.Peer != "" {
			weights[call.ID] = max(weights[call.ID], int(moment.Weight))
		}
	}
	for i := range c.lane.Events {
		e := &c.lane.Events[i]
		change := m.changes[e.ID]
		shown := change != nil && (change.StatusOnly || c.isCounted(change.Kind))
		if e.Type != record.Call || !e.IsWrite() || e.At < c.From || e.At > c.To || shown || change == nil && e.Peer == "" {
			continue
		}
		next := marker{at: e.At, call: e, weight: weights[e.ID]}
		switch last := len(markers) - 1; {
		case last < 0 || e.At-markers[last].at > apart:
			markers = append(markers, next)
		case next.weight > markers[last].weight || markers[last].weight == 0:
			next.at = markers[last].at
			markers[last] = next
		}
	}
	for i := range markers {
		e := markers[i].call
		text := cmp.Or(e.Name, e.Peer, e.Kind) + ": " + e.Verb
		if change := m.changes[e.ID]; change != nil && change.Verb == record.Modified && e.Verb != "delete" {
			text = change.Name + ": " + change.Text
		} else if change != nil {
			text = change.Name + ": " + e.Verb
		}
		if !c.lane.Owns(e.Actor) {
			text += " (by " + e.Actor + ")"
		}
		markers[i].text = text
	}
	return markers
}

// isCounted reports whether the objects of a kind have rows that show their creation and deletion.
func (c *laneTracks) isCounted(kind string) bool {
	k := c.lane.EntityKind(kind)
	return k != nil && k.Display == record.AsMarks
}

func (c *laneTracks) drawBackoffs(w activity, row scene.Box) {
	b := inset(row)
	c.name(row, "backoff")
	ink := scene.Ink{Fill: c.ink.Tint(c.ink.Notice, 0.25), Stroke: c.ink.Notice, Width: 1.5}
	c.bars(c.pen.As(scene.Backdrop), "backoff wait", ink, w.backoffs, b.Top, b.Bottom)
	st := c.plain(min(bodySize, 0.7*b.Height()), c.ink.Ink)
	for _, s := range w.backoffs {
		if bar := band(c.axis, s, row.Top, row.Bottom); bar.Width() > 40 {
			c.pen.From(s.To).Named("wait").Place(st, (s.To - s.From).String(), bar.Grow(-2), []scene.Spot{{Point: bar.Centre(), Align: scene.Centre}})
		}
	}
}
