package plots

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

// step is one row of a sequence diagram.
type step struct {
	// events are the events that the row shows: one, or several similar events. A row about a finding has a placeholder
	// event with no ID.
	events   []*record.Event
	text     string
	abnormal bool
	rank     rank
	// continuation marks a row that continues the text of the row above.
	continuation bool
}

func (s *step) first() *record.Event { return s.events[0] }

// eventIndex indexes a lane's events, so that the events of one exchange can share a row.
type eventIndex struct {
	*record.Lane
	// changes, replies and effects map a call to its results: the change in the API server, the failed reply, and the
	// effect at its peer. effects also maps a timeline entry to the plant event that repeats it.
	changes, replies, effects map[record.ID]*record.Event
	// deliveries maps each cache event to the events that say whether it was delivered.
	deliveries map[record.ID][]*record.Event
	// blocked maps a reconcile to the reads in which it waited for its cache.
	blocked map[record.ID][]*record.Event
	// direct maps a timeline entry to the edits, crashes and pauses that it caused at once.
	direct map[record.ID][]*record.Event
	// refused are the reconciles in which a call failed.
	refused map[record.ID]bool
}

func indexEvents(l *record.Lane) *eventIndex {
	m := &eventIndex{
		Lane: l, changes: map[record.ID]*record.Event{}, replies: map[record.ID]*record.Event{}, effects: map[record.ID]*record.Event{},
		deliveries: map[record.ID][]*record.Event{}, blocked: map[record.ID][]*record.Event{}, direct: map[record.ID][]*record.Event{},
		refused: map[record.ID]bool{},
	}
	obstacles := map[record.ID]bool{}
	for _, s := range l.Spans {
		obstacles[s.Began] = s.Obstacle
	}
	for i := range l.Events {
		e := &l.Events[i]
		cause := l.Event(e.Cause)
		switch {
		case cause == nil:
		case cause.Type == record.Action && cause.At == e.At && (e.Type == record.Change && e.Actor == record.User || e.Type == record.Crash || e.Type == record.Pause):
			m.direct[cause.ID] = append(m.direct[cause.ID], e)
		case cause.Type == record.Action && cause.At == e.At && e.Type == record.Plant && (e.Name != "" || obstacles[e.ID]) && m.effects[cause.ID] == nil:
			m.effects[cause.ID] = e
		case cause.Type != record.Call:
		case e.Type == record.Change && e.Actor == cause.Actor && m.changes[cause.ID] == nil:
			m.changes[cause.ID] = e
		case e.Type == record.Plant && cause.Peer != "" && e.Kind == cause.Kind && m.effects[cause.ID] == nil:
			m.effects[cause.ID] = e
		case e.Type == record.Reply && e.Error != "":
			m.replies[cause.ID], m.refused[e.Reconcile] = e, true
		}
		if e.Type == record.Read && e.Reason == record.FromCache && e.Wait >= record.Late {
			m.blocked[e.Reconcile] = append(m.blocked[e.Reconcile], e)
		}
		if arrival := m.arrival(e); arrival != nil {
			m.deliveries[arrival.ID] = append(m.deliveries[arrival.ID], e)
		}
	}
	return m
}

// arrival takes an event that says whether a change was delivered, and returns the event in which that change
// reached the cache.
func (m *eventIndex) arrival(e *record.Event) *record.Event {
	isDelivery := func(e *record.Event) bool {
		return e.Type == record.Deliver || e.Type == record.Drop || e.Type == record.HeldBack || e.Type == record.Filter
	}
	if !isDelivery(e) || e.Reason == record.Reordered {
		return nil
	}
	for e != nil && isDelivery(e) {
		e = m.Event(e.Cause)
	}
	if e == nil || e.Type != record.Cache || e.Reason != record.Watched {
		return nil
	}
	return e
}

// rowEvent returns the event in whose row e is shown. A write, for example, is drawn as its call.
func (m *eventIndex) rowEvent(e *record.Event) *record.Event {
	switch {
	case m.changes[e.Cause] == e || m.replies[e.Cause] == e || m.effects[e.Cause] == e:
		return m.Event(e.Cause)
	case len(m.direct[e.ID]) == 1:
		return m.direct[e.ID][0]
	default:
		return cmp.Or(m.arrival(e), e)
	}
}

// hasRow reports whether an event can be drawn as a row of its own.
func (m *eventIndex) hasRow(e *record.Event) bool {
	own := m.Owns(e.Actor)
	switch e.Type {
	case record.Note, record.Reply, record.WatchStop:
		return false
	case record.Change:
		return e.Actor != record.World && m.rowEvent(e) == e
	case record.Call:
		return m.replies[e.ID] != nil || m.changes[e.ID] != nil || e.IsWrite() && e.Peer != ""
	case record.Cache:
		return own && m.deliveries[e.ID] != nil
	case record.Deliver, record.Drop, record.HeldBack, record.Filter, record.Lose:
		return own && e.Reason != record.Synced && m.rowEvent(e) == e
	case record.Read:
		return own || e.IsAnomaly() || e.Reason == record.FromGauge
	case record.WatchOn:
		return own && (e.Reason != record.Listed || e.Wait > 0)
	case record.Start:
		return e.At > 0
	case record.Throttle:
		return own && e.Wait >= record.Late
	case record.Enqueue:
		return own && !e.Merged && e.Wait > 0 && (e.Reason == record.Backoff || e.Reason == record.Watched)
	case record.Reconcile:
		return m.blocked[e.ID] != nil
	case record.Done:
		return e.Error != "" && !m.refused[e.Reconcile]
	default:
		return m.rowEvent(e) == e
	}
}

// describeStep sets a step's text, and whether the step is abnormal.
func (m *eventIndex) describeStep(s *step) {
	e := s.first()
	s.text, s.abnormal = strings.TrimSpace(m.Describe(e)), e.IsAnomaly()
	switch e.Type {
	case record.Breach:
		s.text, s.abnormal = record.QuoteInvariant(e.Name)+" broke: "+e.Text, true
	case record.Change:
		s.text = e.Actor + " " + m.describeChanges(e, len(s.events))
	case record.Call:
		s.text, s.abnormal = m.describeCalls(s.events), m.replies[e.ID] != nil
	case record.Cache:
		delivery := m.deliveries[e.ID][len(m.deliveries[e.ID])-1]
		s.text, s.abnormal = m.Describe(delivery), delivery.IsAnomaly()
	case record.Plant:
		if n := len(s.events); n > 1 {
			s.text = e.Name + " and " + strconv.Itoa(n-1) + " more: " + e.Text
		}
		if len(s.events) == 2 {
			s.text = e.Name + " and " + s.events[1].Name + ": " + e.Text
		}
		s.abnormal = slices.ContainsFunc(m.Findings, func(f record.Finding) bool { return f.Opened == e.ID && f.Harm == record.Unavailable })
	case record.Sample:
		s.text = "sample of " + s.text
	case record.Read:
		s.text = m.triggerPrefix(e) + s.text
	case record.Done:
		s.text = "the reconcile fails: " + e.Error
	case record.Reconcile:
		var waited record.Time
		for _, read := range m.blocked[e.ID] {
			waited += read.Wait
		}
		s.text = "a reconcile waits " + waited.String() + " for the cache to catch up"
	default:
	}
	if e.Reconcile != 0 && !m.Owns(e.Actor) && e.Type != record.Change && e.Type != record.Plant {
		s.text = e.Actor + " " + s.text
	}
}

// triggerPrefix returns a prefix that says what triggered a read's reconcile, unless the trigger has its own row.
func (m *eventIndex) triggerPrefix(read *record.Event) string {
	if reconcile := m.Event(read.Reconcile); reconcile != nil {
		wake := m.Event(reconcile.Cause)
		if wake != nil && wake.Type == record.Enqueue && (wake.Reason == record.Resync || wake.Reason == record.Requeue) {
			return string(wake.Reason) + ": "
		}
	}
	return ""
}

// describeChanges describes n similar changes, of which e is the first.
func (m *eventIndex) describeChanges(e *record.Event, n int) string {
	what, v := m.Label(e), m.Version(e.Version)
	if n > 1 {
		what = record.Count(n, e.Kind)
	}
	switch {
	case e.Verb == record.Added:
		return "creates " + what
	case e.Verb == record.Deleted:
		return "removes " + what
	case v != nil && v.Deleting:
		return "deletes " + what
	case v != nil && n > 1:
		return "writes " + what + ": " + v.State
	default:
		return "writes " + what + ": " + e.Text
	}
}

func (m *eventIndex) describeCalls(calls []*record.Event) string {
	e := calls[0]
	change, effect, reply := m.changes[e.ID], m.effects[e.ID], m.replies[e.ID]
	var text string
	switch {
	case change != nil:
		text = m.describeChanges(change, len(calls))
	case effect != nil:
		text = strings.TrimSpace(effect.Name + " " + effect.Text)
	case e.Peer != "" && !e.IsWrite():
		text = "asks " + e.Peer
	case e.Peer != "":
		peers := make([]string, len(calls))
		for i, call := range calls {
			peers[i] = call.Peer
		}
		text = "tells " + strings.Join(slices.Compact(peers), ", ") + ": " + cmp.Or(e.Text, e.Verb)
	case len(calls) == 1 && e.Name != "":
		text = "tries to " + e.Verb + " " + m.Label(e)
	default:
		text = "tries to " + e.Verb + " " + record.Count(len(calls), e.Kind)
	}
	switch {
	case reply == nil:
		return text
	case m.landed(e):
		return text + ", but gets " + reply.Error
	case e.Peer != "" && e.IsWrite():
		return text + ", which fails: " + reply.Error
	default:
		return text + ": " + reply.Error
	}
}

// landed reports whether a call took effect, whatever its caller was told.
func (m *eventIndex) landed(call *record.Event) bool {
	reply := m.replies[call.ID]
	return reply == nil || reply.Reason == record.ReplyLost || m.changes[call.ID] != nil
}

// similarityKey is equal for steps that do the same thing, even to different objects.
type similarityKey struct {
	record.Type
	actor, verb, kind, text, failure string
	reason                           record.Reason
}

func (m *eventIndex) similarityKey(e *record.Event) similarityKey {
	like := similarityKey{Type: e.Type, actor: e.Actor, verb: e.Verb, kind: e.Kind, text: e.Text, reason: e.Reason}
	if reply := m.replies[e.ID]; reply != nil {
		like.failure = reply.Error
	}
	change := cmp.Or(m.changes[e.ID], e)
	if v := m.Version(change.Version); change.Type == record.Change && v != nil && change.Verb == record.Modified {
		like.text = v.State
	} else if change.Type == record.Change || e.Type == record.Decide {
		like.text = ""
	}
	return like
}
