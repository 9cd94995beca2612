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
	// Kind and Verbs say what it applies to. A nil Kind is every stored kind.
	Kind  *kube.Kind
	Verbs kube.Verb
	// It ends at Until, or after Count hits, whichever comes first. Each
	// candidate is hit with Probability.
	Until       sim.Time
	Count       int
	Probability float64
	Random      *rand.Rand
	// Hits is raised at each hit.
	Hits *int
	// Cause is the event that armed it.
	Cause sim.Cause

	Error   kube.Error // of Fail
	Applied bool       // of Fail: the write lands, and only the reply is lost
	Latency sim.Delay  // of Slow

	number int // in the order of arming
}

// Set is the faults armed against a controller. The zero value has none.
type Set struct {
	queues []queue
	armed  int
}

// queue is the faults that apply to the same things, in the order of arming. Thousands can
// wait in one, from an entry that repeats, and neither arming nor a call may walk them all.
type queue struct {
	effect Effect
	kind   *kube.Kind
	verbs  kube.Verb
	faults []*Fault
	// left is how many there were once the spent ones were last removed.
	left int
	// untried are those that the current call has yet to meet.
	untried []*Fault
}

// Arm adds a fault.
func (s *Set) Arm(f Fault, now sim.Time) {
	i := slices.IndexFunc(s.queues, func(q queue) bool { return q.effect == f.Effect && q.kind == f.Kind && q.verbs == f.Verbs })
	if i < 0 {
		i, s.queues = len(s.queues), append(s.queues, queue{effect: f.Effect, kind: f.Kind, verbs: f.Verbs})
	}
	q := &s.queues[i]
	if len(q.faults) > 2*q.left {
		q.faults = slices.DeleteFunc(q.faults, func(f *Fault) bool { return f.spent(now) })
		q.left = len(q.faults)
	}
	f.number, s.armed = s.armed, s.armed+1
	q.faults = append(q.faults, &f)
}

func (f *Fault) spent(now sim.Time) bool { return f.Count == 0 || now >= f.Until }

// OnEvent returns the fault with this effect that hits an event, or nil.
func (s *Set) OnEvent(effect Effect, kind *kube.Kind, now sim.Time) *Fault {
	return s.OnCall(effect, 0, kind, now)
}

// OnCall returns the fault with this effect that hits a call, or nil. If
// several could, it is the one armed first.
func (s *Set) OnCall(effect Effect, verb kube.Verb, kind *kube.Kind, now sim.Time) *Fault {
	for i := range s.queues {
		q := &s.queues[i]
		q.untried = nil
		if q.effect != effect || !q.kind.Covers(kind) || q.verbs&verb != verb {
			continue
		}
		for len(q.faults) > 0 && q.faults[0].spent(now) {
			q.faults = q.faults[1:]
		}
		q.untried = q.faults
	}
	for f := s.next(); f != nil; f = s.next() {
		if f.spent(now) || f.Probability < 1 && f.Random.Float64() >= f.Probability {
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
