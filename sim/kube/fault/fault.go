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
}

// Set is the faults armed against a controller. The zero value has none.
type Set struct{ armed []*Fault }

// Arm adds a fault.
func (s *Set) Arm(f Fault, now sim.Time) {
	s.armed = slices.DeleteFunc(s.armed, func(f *Fault) bool { return f.spent(now) })
	s.armed = append(s.armed, &f)
}

func (f *Fault) spent(now sim.Time) bool { return f.Count == 0 || now >= f.Until }

// OnEvent returns the fault with this effect that hits an event, or nil.
func (s *Set) OnEvent(effect Effect, kind *kube.Kind, now sim.Time) *Fault {
	return s.OnCall(effect, 0, kind, now)
}

// OnCall returns the fault with this effect that hits a call, or nil. If
// several could, it is the one armed first.
func (s *Set) OnCall(effect Effect, verb kube.Verb, kind *kube.Kind, now sim.Time) *Fault {
	for _, f := range s.armed {
		if f.Effect != effect || f.spent(now) || !f.Kind.Covers(kind) || f.Verbs&verb != verb {
			continue
		}
		if f.Probability < 1 && f.Random.Float64() >= f.Probability {
			continue
		}
		f.Count--
		*f.Hits++
		return f
	}
	return nil
}
