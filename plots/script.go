package plots

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// step is one row of a sequence diagram.
type step struct {
	// events are what the row shows: one, or a pass's like calls together.
	events []*record.Event
	text   string
	// vital steps are the story. The others are shown if there is room.
	vital, amiss bool
	// skipped is set on a row that stands for so many like passes, or edits.
	skipped int
	// runsOn marks a row that holds the rest of the words of the one above.
	runsOn bool
}

func (s *step) first() *record.Event { return s.events[0] }

// scriptwriter picks the steps of a lane's story from its events.
type scriptwriter struct {
	*record.Lane
	// vital are the events that moved a signal, and all that led to them.
	vital map[record.ID]bool
	moves map[int64]*record.Event
	// outcomes are the change, and the reply or read, that each call led to.
	changes, replies map[record.ID]*record.Event
	// fates are what became of each event that reached the cache.
	fates map[record.ID][]*record.Event
	// blocked are the reads in which a pass waited for its cache.
	blocked map[record.ID][]*record.Event
}

func (f *figure) newScriptwriter(l *record.Lane) *scriptwriter {
	w := &scriptwriter{
		Lane: l, vital: map[record.ID]bool{}, moves: map[int64]*record.Event{},
		changes: map[record.ID]*record.Event{}, replies: map[record.ID]*record.Event{}, fates: map[record.ID][]*record.Event{},
		blocked: map[record.ID][]*record.Event{},
	}
	for _, name := range []string{f.run.Setpoint(signal.Replicas), signal.Replicas, f.run.Output} {
		maps.Copy(w.moves, f.run.Moves(l, name))
		for _, p := range f.run.Series(l, name) {
			w.lead(p.Cause)
		}
	}
	for _, v := range l.Violations {
		if v.Invariant != record.GoesQuiet {
			w.lead(v.Event)
		}
	}
	for _, s := range l.Standings {
		if e := l.Event(s.After); e != nil && e.At == s.At && s.At > 0 {
			w.lead(e.ID)
		}
	}
	for i := range l.Events {
		switch e := &l.Events[i]; e.Type {
		case record.Change:
			w.changes[e.Cause] = e
		case record.Reply, record.Read:
			if w.replies[e.Cause] = e; e.Amiss() {
				w.vital[e.Pass] = true
			}
			if e.Type == record.Read && e.Reason == record.FromCache && e.Wait >= record.Late {
				w.vital[e.Pass], w.blocked[e.Pass] = true, append(w.blocked[e.Pass], e)
			}
		case record.Deliver, record.Drop, record.HeldBack, record.Filter:
			if cached := l.Ancestor(e, record.Cache); cached != nil && e.Reason != record.Reordered {
				w.fates[cached.ID] = append(w.fates[cached.ID], e)
			}
		default:
		}
	}
	return w
}

func (w *scriptwriter) lead(id record.ID) {
	for ; id != 0 && !w.vital[id]; id = w.Event(id).Cause {
		w.vital[id] = true
	}
}

// opening returns when a sequence diagram begins: at the first disturbance, unless told otherwise.
func (f *figure) opening(w *scriptwriter) record.Time {
	from := f.From
	if i := slices.IndexFunc(w.Events, func(e record.Event) bool { return e.Type == record.Action }); i >= 0 && from == 0 && w.Events[i].At <= f.To {
		from = w.Events[i].At
	}
	return from
}

// script returns the steps from the first disturbance on, no more than fit in
// so many rows, and whether the story goes on after them.
func (f *figure) script(w *scriptwriter, rows int) (steps []*step, more bool) {
	from := f.opening(w)
	// Spare rows go to the Pods' coming to life, and not to idle passes, unless
	// those are all there is.
	var vital, scenery, idle []*step
	for i := range w.Events {
		e := &w.Events[i]
		if e.At > f.To || len(vital) > 100*rows {
			break
		}
		switch s := w.step(e); {
		case s == nil || e.At < from:
		case s.vital:
			vital = w.add(vital, s)
		case e.Type == record.Change && len(scenery) <= rows:
			scenery = w.add(scenery, s)
		case len(idle) <= rows:
			idle = append(idle, s)
		}
	}
	if steps = w.abridge(vital); len(steps) == 0 {
		steps = idle
	}
	if len(steps) > rows {
		steps = w.shortenBursts(steps)
	}
	steps = append(steps, scenery[:min(max(rows-len(steps), 0), len(scenery))]...)
	slices.SortStableFunc(steps, func(a, b *step) int { return int(a.first().ID - b.first().ID) })
	return steps[:min(rows, len(steps))], len(steps) > rows
}

func (w *scriptwriter) isOwn(e *record.Event) bool { return w.Owns(e.Actor) }

// step returns the row for an event, or nil if it has none of its own.
func (w *scriptwriter) step(e *record.Event) *step {
	s := &step{events: []*record.Event{e}, vital: w.vital[e.ID] || e.Amiss(), amiss: e.Amiss()}
	switch {
	case e.Type == record.Action && !w.isToldByWhatFollows(e), e.Type == record.Alerted:
		s.vital, s.text = true, e.Text
	case e.Type == record.Plant && e.Actor == record.World && e.Name == "":
		s.vital, s.text = true, e.Text
	case e.Type == record.Plant && s.vital:
		s.text = w.Describe(e)
	case e.Type == record.Change && !w.isOwn(e) && e.Actor != record.World:
		s.text = w.describeChange(e)
	case e.Type == record.Breach && e.Name == record.Converges:
		s.vital, s.amiss, s.text = true, true, "the run ends with "+e.Text
	case e.Type == record.Breach && e.Name != record.NoDoubleCreate && e.Name != record.GoesQuiet: // which the steps around them show
		s.vital, s.amiss, s.text = true, true, e.Text
	case e.Type == record.Sample:
		s.text = "sample of " + w.Describe(e)
	case w.isOwn(e):
		return w.ownStep(s)
	default:
		return nil
	}
	return s
}

func (w *scriptwriter) isToldByWhatFollows(action *record.Event) bool {
	kept := w.Fleet == nil || !w.Fleet.Abridged
	return action.Name == "crashController" || action.Name == "pauseController" || kept && (action.Name == "set" || action.Name == "deletePod")
}

func (w *scriptwriter) ownStep(s *step) *step {
	switch e := s.first(); {
	case e.Type == record.Cache && e.Reason == record.Watched && len(w.fates[e.ID]) > 0:
		fates := w.fates[e.ID]
		fate := fates[len(fates)-1]
		own := w.moves[e.Version] != nil && w.isOwn(w.moves[e.Version])
		s.amiss = fate.Amiss()
		s.vital = s.vital || w.moves[e.Version] != nil && (!own || s.amiss || e.Wait >= record.Late)
		if s.text = w.Describe(fate); fate.Reason == record.Repeated {
			s.text = "hears " + w.Subject(fate) + " TWICE"
		}
	case e.Type == record.Deliver && (e.Reason == record.Reordered || e.Reason == record.Commanded):
		s.text = w.Describe(e)
	case e.Type == record.Lose:
		s.vital, s.text = w.moves[e.Version] != nil, w.Describe(e)
	case e.Type == record.Crash || e.Type == record.Start && e.At > 0 || e.Type == record.WatchOn && e.Reason != record.Listed:
		s.vital, s.text = true, w.Describe(e)
	case e.Type == record.Pause || e.Type == record.Resume || e.Type == record.Elect:
		s.vital, s.text = true, w.Describe(e)
	case e.Type == record.Throttle && e.Wait >= record.Late:
		s.vital, s.text = w.vital[e.Pass], strings.TrimSpace(w.Describe(e))
	case e.Type == record.Filter && e.Reason == record.Listed && w.Version(e.Version) != nil && w.Version(e.Version).IsSpec():
		s.vital, s.amiss, s.text = true, true, "ignores the list of what exists"
	case e.Type == record.Deliver && e.Reason == record.Listed && s.vital:
		s.text = w.Describe(e)
	case e.Type == record.Read && e.Reason == record.FromCloud, e.Type == record.Remark:
		s.vital, s.text = s.vital || e.Type == record.Remark, strings.TrimSpace(w.Describe(e))
	case e.Type == record.Read && e.Verb != "get" && (e.Reason == record.FromSensor || w.Loop.Sensor != record.ReadySensor):
		s.vital, s.text = w.vital[e.Pass] && !w.Loop.Trusting, w.woken(e)+strings.TrimSpace(w.Describe(e))
	case e.Type == record.Call && (e.IsWrite() && (e.Verb != "patch" || s.vital) || w.failure(e) != ""):
		s.amiss = w.failure(e) != ""
		s.vital, s.text = s.vital || s.amiss, w.describeCalls(s.events)
	case e.Type == record.Enqueue && e.Reason == record.Backoff && !e.Merged:
		s.vital, s.text = true, w.Describe(e)
	case e.Type == record.Enqueue && e.Reason == record.Watched && e.Wait > 0 && !e.Merged && s.vital:
		s.text = w.Describe(e)
	case e.Type == record.Reconcile && w.blocked[e.ID] != nil:
		s.text = "a pass waits " + totalWait(w.blocked[e.ID]).String() + " for the cache to catch up"
	default:
		return nil
	}
	return s
}

func totalWait(reads []*record.Event) (total record.Time) {
	for _, read := range reads {
		total += read.Wait
	}
	return total
}

// woken says what started a read's pass, unless it was the event just above.
func (w *scriptwriter) woken(read *record.Event) string {
	if pass := w.Event(read.Pass); pass != nil {
		if wake := w.Event(pass.Cause); wake != nil && wake.Type == record.Enqueue && wake.Reason != record.Watched && wake.Reason != record.Backoff && wake.Reason != record.Sampled {
			return string(wake.Reason) + ": "
		}
	}
	return ""
}

func (w *scriptwriter) failure(call *record.Event) string {
	if reply := w.replies[call.ID]; reply != nil {
		return reply.Error
	}
	return ""
}

func (w *scriptwriter) describeCalls(calls []*record.Event) string {
	e := calls[0]
	what := record.Plural(len(calls), e.Kind)
	if change := w.changes[e.ID]; len(calls) == 1 && change != nil {
		what = change.Name
	} else if len(calls) == 1 && e.Name != "" {
		what = e.Name
	}
	if e.Kind == record.Cloud && w.failure(e) == "" && len(calls) == 1 {
		return strings.TrimSpace(w.Describe(e))
	}
	does := e.Verb + "s"
	if e.Verb == "patch" {
		does = "patches"
	}
	if failure := w.failure(e); failure != "" && w.changes[e.ID] != nil {
		return fmt.Sprintf("%s %s, but is told %s", does, what, failure)
	} else if failure != "" {
		return fmt.Sprintf("tries to %s %s: %s", e.Verb, what, failure)
	}
	if change := w.changes[e.ID]; len(calls) == 1 && change != nil && change.Verb == record.Modified && e.Verb != "delete" {
		what += ": " + change.Text
	}
	return does + " " + what
}

// add appends a step, or folds it into the last if the two are like calls of
// one pass, or like writes of the scheduler or a kubelet in quick succession.
func (w *scriptwriter) add(steps []*step, s *step) []*step {
	if len(steps) == 0 {
		return append(steps, s)
	}
	last := steps[len(steps)-1]
	switch a, b := last.first(), s.first(); {
	case a.Type == record.Call && b.Type == record.Call && a.Pass == b.Pass && a.Verb == b.Verb && w.failure(a) == w.failure(b):
		last.events = append(last.events, b)
		last.text = w.describeCalls(last.events)
	case !s.vital && a.Actor == b.Actor && a.Kind == b.Kind && a.Verb == b.Verb && a.Name != b.Name && b.At-a.At < record.Late:
		last.events = append(last.events, b)
		last.text = fmt.Sprintf("%s, and %d more", w.describeChange(a), len(last.events)-1)
	default:
		return append(steps, s)
	}
	return steps
}

func (w *scriptwriter) describeChange(e *record.Event) string {
	switch v := w.Version(e.Version); {
	case e.Verb != record.Modified:
		return e.Actor + " " + w.Describe(e)
	case v != nil && v.Terminating && w.moves[e.Version] != nil:
		return e.Actor + " deletes " + e.Name
	default:
		return fmt.Sprintf("%s writes %s: %s", e.Actor, e.Name, e.Text)
	}
}
