package plots

import (
	"cmp"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/diagnosis"
	"github.com/loopsim/loopsim/sim/record"
)

// writeTrial picks the steps of a real reconciler's story: first those that explain its
// violation, then its own and the test's, and then the cluster's. Of equals, those before
// the violation come first.
func (c *chart) writeTrial(rows int) (rest string) {
	told, broke := map[record.ID]bool{}, record.ID(len(c.Events))
	for _, x := range diagnosis.Of(c.run, c.Lane).Explain() {
		for _, link := range x.Links {
			if e := c.Event(link.Event); e != nil {
				told[e.ID], told[e.Cause] = true, true // a write is drawn as its call
				if arrival := c.Ancestor(e, record.Cache); e.Type == record.Enqueue && e.Reason == record.Watched && arrival != nil {
					told[arrival.ID] = true
				}
			}
		}
	}
	if len(c.Violations) > 0 {
		broke = c.Violations[0].Event
	}
	var steps []*step
	for i := range c.Events {
		e := &c.Events[i]
		if within := e.At <= c.To || c.showsOutcome(c.Lane) && e.Type == record.Breach; within && e.At >= c.From {
			if s := c.trialStep(e); s != nil {
				steps = append(steps, s)
			}
		}
	}
	rank := func(s *step) (n int) {
		switch e := s.first(); {
		case told[e.ID]:
			return 0
		case e.ID > broke:
			return 4
		case s.amiss || e.Type == record.Action:
			return 1
		case s.vital:
			return 2
		default:
			return 3
		}
	}
	if left := len(steps) - (rows - 1); left > 1 {
		slices.SortStableFunc(steps, func(a, b *step) int { return cmp.Compare(rank(a), rank(b)) })
		steps, rest = steps[:rows-1], record.Plural(left, "step")+" are left out"
		slices.SortFunc(steps, func(a, b *step) int { return cmp.Compare(a.first().ID, b.first().ID) })
	}
	c.script = steps
	return rest
}

// trialStep returns the row for an event, or nil if it has none of its own.
func (w *scriptwriter) trialStep(e *record.Event) *step {
	const longestDetail = 50
	s := &step{events: []*record.Event{e}, amiss: e.Amiss(), vital: true}
	switch e.Type {
	case record.Call:
		if s.amiss = w.failure(e) != ""; !s.amiss && w.changes[e.ID] == nil {
			return nil
		}
		s.text = w.describeTrialCall(e)
		return s
	case record.Change:
		if w.isOwn(e) {
			return nil
		}
		s.vital, s.text = e.Actor == record.User, e.Actor+" "+w.Describe(e)
		if e.Verb == record.Modified {
			s.text = e.Actor + " writes " + w.Describe(e)
		}
		return s
	case record.Cache:
		fates := w.fates[e.ID]
		if len(fates) == 0 {
			return nil
		}
		fate := fates[len(fates)-1]
		s.amiss, s.vital, s.text = fate.Amiss(), e.Wait >= record.Late, w.Describe(fate)
		return s
	case record.Read:
		s.amiss, s.vital = e.Read.Stale, false
	case record.Breach:
		if s.amiss = true; len(e.Text) > longestDetail && len(w.Violations) > 0 && e.ID == w.Violations[0].Event { // the caption has it
			s.text = e.Name + " is violated"
			return s
		}
	case record.Done:
		if e.Error == "" {
			return nil
		}
	case record.Start:
		if e.Cause == 0 {
			return nil
		}
	case record.Enqueue:
		if e.Reason != record.Backoff || e.Merged {
			return nil
		}
	case record.Action, record.Plant, record.Crash, record.Pause, record.Resume, record.Lose:
	default:
		return nil
	}
	s.text = strings.TrimSpace(w.Describe(e))
	return s
}

func (w *scriptwriter) describeTrialCall(call *record.Event) string {
	change, failure := w.changes[call.ID], w.failure(call)
	if change == nil {
		return "tries to " + call.Verb + " " + strings.TrimSpace(w.Label(call)) + ": " + failure
	}
	text := w.Describe(change)
	if change.Verb == record.Modified {
		text = "writes " + text
	}
	if failure != "" {
		text += ", but is told " + failure
	}
	return text
}
