package digest

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// together is how far apart like changes to Pods may be, and be told as one.
const together = record.Time(2 * time.Second)

// scribe gathers the items of a lane under load.
type scribe struct {
	*record.Lane
	items []Item
	// rescaling are the passes that changed the spec.
	rescaling map[record.ID]bool
	// gauge is the latest measurement, and restraint what held back the latest decision that was told.
	gauge     *record.Event
	restraint record.Reason
	// fresh means that the next decision is told whatever it is. Until one is,
	// repeats is the place in items, from 1, of the count of those that are not.
	fresh   bool
	repeats int
	failure string
}

// Scaling tells of an autoscaler: each decision that changed the count or was held
// back for a new reason, with the measurement behind it; the Pods that came and
// went; and the overloads.
func Scaling(r *record.Recording, l *record.Lane) []Item {
	s := &scribe{Lane: l, rescaling: map[record.ID]bool{}, fresh: true}
	edits, moves := r.Moves(l, "desired"), r.Moves(l, signal.Replicas)
	for _, change := range edits {
		if pass := l.Ancestor(change, record.Reconcile); pass != nil {
			s.rescaling[pass.ID] = true
		}
	}
	ready := r.Moves(l, "ready")
	for i := range l.Events {
		switch e := &l.Events[i]; {
		case isIncident(e):
			s.items, s.fresh = append(s.items, tell(l, e)), s.fresh || e.Type != record.Note
		case e.Type == record.Read && e.Reason == record.FromGauge:
			s.gauge = e
		case e.Type == record.Decide && s.gauge != nil && s.gauge.Pass == e.Pass, e.Type == record.Decide && s.rescaling[e.Pass]:
			s.decide(e)
		case e.Type == record.Done && e.Error != "" && e.Error != s.failure:
			s.failure = e.Error
			s.items = append(s.items, Item{At: e.At, Text: "a pass fails: " + e.Error, Events: []*record.Event{e}, Amiss: true})
		case e.Type != record.Change:
		case edits[e.Version] == e:
			s.items = append(s.items, Item{At: e.At, Text: "sets " + e.Text, Events: []*record.Event{e}, Turning: true})
		case moves[e.Version] == e && e.Verb == record.Added:
			s.gather(e, "creates %s")
		case moves[e.Version] == e:
			s.gather(e, "deletes %s")
		case ready[e.Version] == e && l.Version(e.Version) != nil && l.Version(e.Version).State == "Ready":
			s.gather(e, "reports %s ready")
		}
	}
	for _, o := range signal.Overloads(r, l) {
		s.items = append(s.items, Item{At: o.From, Text: "the Pods are overloaded", Turning: true, Amiss: true})
		if o.To < l.End {
			s.items = append(s.items, Item{At: o.To, Text: "the overload ends, after " + (o.To - o.From).String(), Turning: true})
		}
	}
	return inOrder(s.items)
}

func (s *scribe) decide(e *record.Event) {
	if !s.fresh && !s.rescaling[e.Pass] && e.Reason == s.restraint {
		if s.repeats == 0 {
			s.items = append(s.items, Item{At: e.At, Events: []*record.Event{e}})
			s.repeats = len(s.items)
		}
		count := &s.items[s.repeats-1]
		count.Repeats++
		count.Text = "… and " + record.Plural(count.Repeats, "more decision") + " to stay"
		return
	}
	if s.gauge != nil && s.gauge.Pass == e.Pass {
		s.items = append(s.items, tell(s.Lane, s.gauge))
	}
	s.items = append(s.items, tell(s.Lane, e))
	s.restraint, s.fresh, s.repeats, s.failure = e.Reason, false, 0, ""
}

// gather tells of a change to a Pod, with any like it just before. They are told
// as of the last, when all that the words say is true.
func (s *scribe) gather(e *record.Event, format string) {
	words := func(n int) string { return fmt.Sprintf(format, record.Plural(n, record.PodKind)) }
	for i := range slices.Backward(s.items) {
		item := &s.items[i]
		if e.At-item.At > together {
			break
		}
		if item.Text == words(len(item.Events)) && item.Events[0].Actor == e.Actor {
			item.At, item.Text, item.Events = e.At, words(len(item.Events)+1), append(item.Events, e)
			return
		}
	}
	s.items = append(s.items, Item{At: e.At, Text: words(1), Events: []*record.Event{e}, Turning: true})
}
