package fault

import (
	"math/rand/v2"
	"slices"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// Effect is what a fault does.
type Effect int

// The effects. The first three act on events and the rest on calls.
const (
	Drop Effect = iota
	Duplicate
	Reorder
	Fail
	Slow
)

// Fault is one armed fault.
type Fault struct {
	Effect Effect
	// Kind and Verbs select the calls and events that the fault applies to. A nil Kind
	// matches every kind that the API server stores.
	Kind  *kube.Kind
	Verbs kube.Verb
	// Only narrows them further. A field that is zero matches everything.
	Only Subject
	// Skip is how many matching calls or events pass before the first can be hit.
	Skip int
	// The fault ends at Until, or after Count hits, whichever comes first. It hits
	// each matching call or event with the given Probability.
	Until       sim.Time
	Count       int
	Probability float64
	Random      *rand.Rand
	// Hits is incremented on each hit.
	Hits *int
	// Cause is the event that armed the fault.
	Cause sim.Cause

	Error   kube.Error // for Fail: the error that the call returns
	Applied bool       // for Fail: the write succeeds, and only the reply is lost
	Latency sim.Delay  // for Slow: how long the call takes

	number int // its position in the order of arming
}

// Subject is the object that a call or an event is about.
type Subject struct {
	Name string
	// Version is the resourceVersion that an event carries.
	Version int64
}

func (s Subject) covers(other Subject) bool {
	return (s.Name == "" || s.Name == other.Name) && (s.Version == 0 || s.Version == other.Version)
}

// Set is the faults armed against a controller. The zero value has none.
type Set struct {
	queues []queue
	armed  int
	// skipping holds the faults whose Skip has yet to run out.
	skipping []*Fault
}

// queue holds the faults that have the same effect, kind and verbs, in the order
// they were armed. A repeating timeline entry can add thousands, so neither Arm
// nor OnCall may scan the whole queue each time.
type queue struct {
	effect Effect
	kind   *kube.Kind
	verbs  kube.Verb
	faults []*Fault
	// compactedLen is the length of faults after expired faults were last removed.
	compactedLen int
	// untried holds the faults that have not been tested against the current call.
	untried []*Fault
}

// Arm adds a fault.
func (s *Set) Arm(f Fault, now sim.Time) {
	i := slices.IndexFunc(s.queues, func(q queue) bool { return q.effect == f.Effect && q.kind == f.Kind && q.verbs == f.Verbs })
	if i < 0 {
		i, s.queues = len(s.queues), append(s.queues, queue{effect: f.Effect, kind: f.Kind, verbs: f.Verbs})
	}
	q := &s.queues[i]
	if len(q.faults) > 2*q.compactedLen {
		q.faults = slices.DeleteFunc(q.faults, func(f *Fault) bool { return f.expired(now) })
		q.compactedLen = len(q.faults)
	}
	f.number, s.armed = s.armed, s.armed+1
	q.faults = append(q.faults, &f)
	if f.Skip > 0 {
		s.skipping = append(s.skipping, &f)
	}
}

func (f *Fault) expired(now sim.Time) bool { return f.Count == 0 || now >= f.Until }

// OnEvent returns the fault with this effect that hits an event, or nil.
func (s *Set) OnEvent(effect Effect, kind *kube.Kind, about Subject, now sim.Time) *Fault {
	return s.OnCall(effect, 0, kind, about, now)
}

// OnCall returns the fault with this effect that hits a call, or nil. If several
// faults match, the one that was armed first wins.
func (s *Set) OnCall(effect Effect, verb kube.Verb, kind *kube.Kind, about Subject, now sim.Time) *Fault {
	hit := s.firstHit(effect, verb, kind, about, now)
	// A call counts against Skip even if another fault hit it, so that each fault stays aimed at the same call.
	s.skipping = slices.DeleteFunc(s.skipping, func(f *Fault) bool {
		if f.Effect == effect && f.Kind.Covers(kind) && f.Verbs&verb == verb && f.Only.covers(about) {
			f.Skip--
		}
		return f.Skip == 0 || f.expired(now)
	})
	return hit
}

func (s *Set) firstHit(effect Effect, verb kube.Verb, kind *kube.Kind, about Subject, now sim.Time) *Fault {
	for i := range s.queues {
		q := &s.queues[i]
		q.untried = nil
		if q.effect != effect || !q.kind.Covers(kind) || q.verbs&verb != verb {
			continue
		}
		for len(q.faults) > 0 && q.faults[0].expired(now) {
			q.faults = q.faults[1:]
		}
		q.untried = q.faults
	}
	for f := s.next(); f != nil; f = s.next() {
		if f.expired(now) || f.Skip > 0 || !f.Only.covers(about) || f.Probability < 1 && f.Random.Float64() >= f.Probability {
			continue
		}
		f.Count--
		*f.Hits++
		return f
	}
	return nil
}

// next takes the untried fault that was armed first, or returns nil.
func (s *Set) next() *Fault {
	var first *queue
	for i := range s.queues {
		if q := &s.queues[i]; len(q.untried) > 0 && (first == nil || q.untried[0].number < first.untried[0].number) {
			first = q
		}
	}
	if first == nil {
		return nil
	}
	f := first.untried[0]
	first.untried = first.untried[1:]
	return f
}
