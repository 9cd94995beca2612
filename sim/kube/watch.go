package kube

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// EventType is what a write did to an object.
type EventType string

// The event types.
const (
	Added    EventType = record.Added
	Modified EventType = record.Modified
	Deleted  EventType = record.Deleted
)

// Event is one write, as watchers receive it.
type Event struct {
	Type EventType
	// Object is the version written; for Deleted, the object's last state.
	Object *Object
	// Old is the version before, or nil for Added.
	Old   *Object
	At    sim.Time
	Cause sim.Cause
}

// Watch calls watcher on each write to a kind, as it commits. A watcher must
// not write from within the call, since later watchers would then hear of the
// two writes in the wrong order; it sets a timer.
func (s *Store) Watch(kind *Kind, watcher func(Event)) {
	t := s.table(kind)
	t.watchers = append(t.watchers, watcher)
}

// WatchAll is like Watch, for every kind.
func (s *Store) WatchAll(watcher func(Event)) { s.watchers = append(s.watchers, watcher) }

// commit stores next with a new resourceVersion, records it, and notifies the watchers.
func (s *Store) commit(by string, old, next *Object, gone bool) *Object {
	s.version++
	s.author, s.lastKind = by, next.Kind
	next.ResourceVersion = s.version
	t := s.table(next.Kind)
	e := Event{Type: Modified, Object: next, Old: old, At: s.kernel.Now()}
	if gone {
		e.Type = Deleted
		t.Remove(next.Key)
	} else {
		t.Put(next)
		if old == nil {
			e.Type = Added
		}
	}

	cause := s.kernel.Cause()
	if next.Kind.Housekeeping {
		return next
	}
	if s.recorder.On() && !s.recorder.Hides(next.Name) {
		e.Cause = s.record(by, e)
	}
	if by != "" {
		s.history.add(e)
	}
	for _, watchers := range [...][]func(Event){t.watchers, s.watchers} {
		for _, watcher := range watchers {
			s.kernel.SetCause(e.Cause)
			watcher(e)
		}
	}
	s.kernel.SetCause(cause)
	return next
}

func (s *Store) record(by string, e Event) record.ID {
	o := e.Object
	v := record.Version{
		ResourceVersion: o.ResourceVersion, Kind: o.Kind.Name, Name: o.Name, UID: int64(o.UID), Owner: int64(o.Controller().UID),
		State: o.Kind.State(o), Terminating: o.Terminating(), Gone: e.Type == Deleted, Object: record.JSON{Source: o},
	}
	v.Deleting = e.Type == Modified && o.Terminating() && !e.Old.Terminating()
	if o.Kind.Wants != nil {
		v.Wants = o.Kind.Wants(o)
	}
	if o.Kind.Node != nil {
		v.Node = o.Kind.Node(o)
	}
	switch {
	case e.Type != Modified:
	case o.Deletion == e.Old.Deletion && o.Body.SameSpec(e.Old.Body) && o.Body.SameStatus(e.Old.Body):
		v.Change = describeMeta(&e.Old.Meta, &o.Meta)
	case o.Deletion == e.Old.Deletion:
		v.Change = o.Kind.Describe(e.Old, o)
		if brief, ok := strings.CutPrefix(v.Change, o.Kind.Preamble); ok && o.Kind.Preamble != "" {
			v.Brief = brief
		}
	case e.Old.Terminating():
		v.Change = "stopped"
	case len(o.Finalizers) > 0:
		v.Change = "is deleted, and waits for " + decl.And(o.Finalizers)
	default:
		v.Change = v.State
	}
	s.recorder.AddVersion(v)
	if by == "" {
		return 0
	}
	return s.recorder.Emit(record.Event{
		Type: record.Change, Actor: by, Verb: string(e.Type), Kind: v.Kind, Name: v.Name, Version: v.ResourceVersion, Text: v.Change, Notable: e.notable(),
		Signal: o.Kind.Counted, Effect: e.effect(), StatusOnly: e.Type == Modified && o.Deletion == e.Old.Deletion && !o.Body.SameStatus(e.Old.Body) && o.Body.SameSpec(e.Old.Body),
	})
}

// effect returns what a change does to the signal that counts its kind.
func (e Event) effect() int8 {
	switch {
	case e.Object.Kind.Counted == "":
		return 0
	case e.Type == Added:
		return +1
	case !e.Old.Terminating() && (e.Type == Deleted || e.Object.Terminating()):
		return -1
	default:
		return 0
	}
}

// notable reports whether a change is more than a routine status update.
func (e Event) notable() bool {
	o := e.Object
	switch {
	case e.Type == Added:
		return true
	case e.Type == Deleted:
		return !e.Old.Terminating() || len(e.Old.Finalizers) > 0
	case o.Terminating() != e.Old.Terminating() || !o.Body.SameSpec(e.Old.Body) || !slices.Equal(o.Finalizers, e.Old.Finalizers):
		return true
	default:
		return o.Kind.Notable != nil && o.Kind.Notable(e.Old, o)
	}
}

func describeMeta(before, after *Meta) string {
	list := func(finalizers []string) string { return "[" + strings.Join(finalizers, ", ") + "]" }
	switch {
	case !slices.Equal(before.Finalizers, after.Finalizers):
		return "finalizers " + list(before.Finalizers) + " → " + list(after.Finalizers)
	case len(after.Owners) < len(before.Owners):
		return "loses an owner"
	case !slices.Equal(before.Owners, after.Owners):
		return "has a new owner"
	case !maps.Equal(before.Labels, after.Labels):
		return "its labels change"
	default:
		return "its annotations change"
	}
}

// history is the writes of the recent past.
type history struct {
	span   time.Duration
	events sim.FIFO[Event]
}

func (h *history) add(e Event) {
	if h.span == 0 {
		return
	}
	h.events.Push(e)
	for h.events.All()[0].At < e.At-h.span {
		h.events.Pop()
	}
}

// Remember makes the store keep its writes for at least span, for [Store.Behind].
func (s *Store) Remember(span time.Duration) { s.history.span = max(s.history.span, span) }

// Behind returns the objects of a kind that a lagging API server would list, and the writes that it has not yet
// seen.
func (s *Store) Behind(kind *Kind, lag time.Duration) (objects []*Object, unseen []Event) {
	for _, e := range s.history.events.All() {
		if e.Object.Kind == kind && e.At > s.kernel.Now()-lag {
			unseen = append(unseen, e)
		}
	}
	var past Index
	for _, o := range s.Append(nil, kind, Selector{}) {
		past.Put(o)
	}
	for _, e := range slices.Backward(unseen) {
		if e.Old == nil {
			past.Remove(e.Object.Key)
		} else {
			past.Put(e.Old)
		}
	}
	return past.Append(nil, Selector{}), unseen
}
