package explore

import (
	"strconv"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// Fault is a FaultSpec and when it fires: at a time or, if After has an Nth, just after that call commits.
type Fault struct {
	FaultSpec
	At    sim.Time
	After spec.Trigger
}

// FaultSpec is what a fault does. Each class reads only the fields that its action has.
type FaultSpec struct {
	Class Class
	// For is how long until it has healed.
	For time.Duration
	// Kind and Verbs pick the events, watches or calls. Nil and zero are any.
	Kind  *kube.Kind
	Verbs kube.Verb
	// Count is how many of those it hits at most, or zero for all.
	Count int
	// By is a slow call's latency, or how far behind a stale restart is.
	By    time.Duration
	Error kube.Error
	// Target has the options of a class that a part of the plant declares.
	Target *plant.FaultTarget
	// In, unless zero, is the one process whose watch is hit, or that crashes or pauses.
	In Process
	// Variant numbers an order.
	Variant int
}

// Process is the option by which an action names one of a subject's processes.
type Process struct{ Key, Value string }

// Schedule is the faults of one trial.
type Schedule []Fault

func (f *Fault) timed() bool { return f.After.Nth == 0 }

// Healed returns a time by which every fault is over, given that none starts after some end.
func (s Schedule) Healed(end sim.Time) (healed sim.Time) {
	for i := range s {
		f, start := &s[i], end
		if f.timed() {
			start = f.At
		}
		healed = max(healed, start+f.For+f.By)
	}
	return healed
}

// Options returns the options of the class's action.
func (b *FaultSpec) Options() (options []spec.Option) {
	add := func(wanted bool, key string, values ...string) {
		if wanted {
			options = append(options, spec.Option{Key: key, Values: values})
		}
	}
	add(b.Verbs != 0, "verb", b.Verbs.String())
	if b.Kind != nil {
		add(true, "kind", b.Kind.Name)
	}
	if b.Target != nil {
		for _, option := range b.Target.Options {
			add(true, option[0], option[1:]...)
		}
	}
	add(b.In != Process{}, b.In.Key, b.In.Value)
	add(b.Variant > 0, "variant", strconv.Itoa(b.Variant))
	add(b.Error != "", "error", string(b.Error))
	add(b.Class == LostReply, "applied", "true")
	add(b.Class == Slow, "latency", decl.FormatDuration(b.By))
	add(b.Class == Stale, "staleBy", decl.FormatDuration(b.By))
	add(b.Count > 0, "count", strconv.Itoa(b.Count))
	add(b.For > 0, "for", decl.FormatDuration(b.For))
	return options
}

// instant reports whether a fault of the class has an effect even if it lasts no time.
func (c Class) instant() bool { return classes()[c].Length != plant.AlwaysLasts }

// lengths are all that a fault may last. The last two outlast the five minutes after
// which Kubernetes gives up on a node, and on an expectation.
var lengths = []time.Duration{
	time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 20 * time.Second, 30 * time.Second,
	time.Minute, 2 * time.Minute, 6 * time.Minute, 10 * time.Minute,
}

// atLeast returns the first round length that is no less than d.
func atLeast(d time.Duration) time.Duration {
	for _, length := range lengths {
		if length >= d {
			return length
		}
	}
	length := 30 * time.Minute
	for length < d {
		length *= 2
	}
	return min(length, sim.MaxDuration)
}
