package record

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// checkHints makes sure that each signal which a declaration names exists.
func (r *Recording) checkHints() error {
	for _, s := range r.Signals {
		if !r.hasSignals(s.Setpoint, s.Belief, s.TakenFrom, s.Ceiling, s.Control) {
			return fmt.Errorf("the signal %q refers to a missing signal", s.Name)
		}
	}
	return nil
}

func (r *Recording) hasSignals(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return name != "" && r.SignalIndex(name) < 0 })
}

// checkFacts validates the references in a lane's entities, links, spans and
// guides, so that viewers can follow them.
func (r *Recording) checkFacts(l *Lane) error {
	names := append([]string{l.Loop.Output, l.Loop.Setpoint}, l.Loop.Measures...)
	for _, g := range l.Loop.Guides {
		names = append(names, g.Signal)
	}
	for _, k := range l.EntityKinds {
		names = append(names, k.Signal)
	}
	if inner := l.Loop.Inner; inner != nil {
		names = append(names, inner.Setpoint, inner.Output, inner.Effective)
	}
	if !r.hasSignals(names...) {
		return errors.New("its loop or a kind of entity refers to a missing signal")
	}
	if l.EntitiesUntil > l.End {
		return errors.New("its entities end after it does")
	}
	for i := range l.Entities {
		if !l.entityFits(&l.Entities[i]) {
			return fmt.Errorf("entity %d is out of place", i+1)
		}
	}
	for i, link := range l.Links {
		if !l.inOrder(len(link.States), func(j int) Instant { return link.States[j].Instant }) {
			return fmt.Errorf("link %d is out of place", i+1)
		}
	}
	if f := l.Fleet; f != nil && slices.ContainsFunc(f.OffSpec, func(o OffSpec) bool { return o.Member < 0 || o.Member >= len(f.Members) }) {
		return errors.New("its fleet refers to a missing cluster")
	}
	for i, s := range l.Spans {
		misplaced := func(stage Stage) bool {
			return stage.From < s.From || stage.From > stage.To || stage.To > min(s.To, l.End)
		}
		if s.From > min(s.To, l.End) || !l.has(s.Began) || !l.has(s.Ended) || slices.ContainsFunc(s.Stages, misplaced) {
			return fmt.Errorf("span %d is out of place", i+1)
		}
	}
	return nil
}

func (l *Lane) entityFits(e *Entity) bool {
	kind := l.EntityKind(e.Kind)
	return kind != nil && len(e.Gauges) == len(kind.Gauges) && !slices.ContainsFunc(e.Gauges, func(s Series) bool { return !l.seriesFits(s) }) &&
		l.inOrder(len(e.States), func(i int) Instant { return e.States[i].Instant })
}

// has reports whether an ID is zero or belongs to an event of the lane.
func (l *Lane) has(id ID) bool { return id >= 0 && int(id) <= len(l.Events) }

func (l *Lane) seriesFits(s Series) bool {
	return len(s) > 0 && s[0].At == 0 && !slices.ContainsFunc(s, func(p Point) bool { return !l.has(p.Cause) || p.At > l.End }) &&
		slices.IsSortedFunc(s, func(a, b Point) int { return cmp.Compare(a.At, b.At) })
}

// inOrder reports whether there is at least one instant, and all instants are
// within the lane and in order.
func (l *Lane) inOrder(n int, instant func(int) Instant) bool {
	for i := range n {
		if at := instant(i); at.At > l.End || !l.has(at.After) || i > 0 && instant(i-1).Later(at) {
			return false
		}
	}
	return n > 0
}
