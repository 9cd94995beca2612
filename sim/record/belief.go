package record

import (
	"math"
	"slices"
	"sort"
)

// Belief is the value that the controller under test believed a signal to have,
// over a run. It is derived from the reads that are marked with that signal, so a
// controller that never reads a signal has no belief about it. Its belief about an
// entity is in its cache; see [Condition].
type Belief struct {
	// Of names the signal that the controller reads. Compare the belief with that
	// signal, even if the controller uses it in place of another.
	Of string
	// Series is the belief for a chart. Where nothing was believed, it keeps its last value.
	Series Series
	// Sampled means that the belief comes from a sensor, and so is never exact. Series
	// is then complete, but Changes lacks the reconciles that a long lane omits.
	Sampled bool
	// Changes are in order, and the first is at time zero.
	Changes []Believed
}

// Believed is a belief that holds from an instant until the next change.
type Believed struct {
	Instant
	// Known is false while the controller believes nothing. That is when it is down,
	// it has read nothing since a restart, its object has been deleted, or the lane's
	// events are abridged.
	Known bool
	// Value includes Made, which is what the controller's own writes have added since its read.
	Value float64
	Made  int
	// Read is the event that the belief comes from. It is nil at the start of the run,
	// and for a controller that trusts its events.
	Read *Event
}

// Live reports whether the value was read from the API server. Such a value was
// true when read, and the controller reads it again before it next acts.
func (b Believed) Live() bool { return b.Read != nil && b.Read.Reason == FromServer }

// Wrong reports whether a viewer should mark the belief as false, given the truth and a tolerance.
func (b Believed) Wrong(truth, tolerance float64) bool {
	return b.Known && !b.Live() && math.Abs(b.Value-truth) > tolerance
}

// Age returns how old the measurement is at a time.
func (b Believed) Age(now Time) Time {
	if b.Read == nil {
		return now - b.At
	}
	return now - b.Read.At + b.Read.Read.Age
}

// At returns what was believed at an instant.
func (b *Belief) At(now Instant) Believed {
	n := sort.Search(len(b.Changes), func(i int) bool { return b.Changes[i].Later(now) })
	believed := b.Changes[max(n-1, 0)]
	if !b.Sampled {
		return believed
	}
	value, since := b.Series.AsOf(now).Value, b.Series[b.Series.Index(now.At)].At
	if believed.Known && math.Abs(value-believed.Value) > 1e-6 || !believed.Known && since > believed.At { // the read was pruned
		return Believed{Instant: Instant{At: since}, Known: true, Value: value}
	}
	return believed
}

// Belief returns the lane's belief about a signal, or about the signal that its
// controller reads in its place. It returns nil if there is none, as in a fleet.
// It reads all the lane's events, so callers should cache the result.
//
// The setpoint has a belief too, if that is in a stored object: the spec as it was
// last read.
func (r *Recording) Belief(l *Lane, signal string) *Belief {
	declared := r.Signal(signal)
	if declared.Name == "" || l.IsFleet() {
		return nil
	}
	if !l.believes(declared) {
		declared = r.Signal(declared.TakenFrom)
		if declared.Name == "" || !l.believes(declared) {
			return nil
		}
	}
	b := &Belief{Of: declared.Name, Series: r.Series(l, declared.Belief), Sampled: declared.Belief != ""}
	first := r.Series(l, b.Of)[0].Value
	if b.Sampled {
		first = b.Series[0].Value
	}
	b.Changes = []Believed{{Known: true, Value: first}}
	for i := 0; i < len(l.Events) && (l.AbridgedFrom == 0 || b.Sampled || l.Events[i].At < l.AbridgedFrom); i++ {
		if e := &l.Events[i]; l.Owns(e.Actor) {
			b.follow(l, e)
		}
	}
	if b.Sampled {
		return b
	}
	if l.AbridgedFrom != 0 {
		b.Changes = append(b.Changes, Believed{Instant: Instant{At: l.AbridgedFrom, After: b.Changes[len(b.Changes)-1].After}})
	}
	for _, c := range b.Changes {
		if c.Known && (b.Series == nil || b.Series[len(b.Series)-1].Value != c.Value) {
			b.Series = append(b.Series, Point{At: c.At, Value: c.Value, Cause: c.After})
		}
	}
	return b
}

// believes reports whether the controller acts on a signal. The loop's declared
// measurements count only if the events do not contradict them.
func (l *Lane) believes(s Signal) bool {
	if s.Name == l.Loop.Setpoint && l.Loop.Spec != "" {
		s = Signal{Name: l.Loop.Output}
	}
	if !slices.Contains(l.Loop.Measures, s.Name) {
		return false
	}
	reconciled := false
	for i := range l.Events {
		e := &l.Events[i]
		if e.Type == Read && e.Signal == s.Name && l.Owns(e.Actor) {
			return true
		}
		reconciled = reconciled || e.Type == Reconcile && l.Owns(e.Actor)
	}
	return !reconciled || l.Loop.EdgeTriggered || s.Belief != ""
}

// follow updates the belief with one of the controller's own events.
func (b *Belief) follow(l *Lane, e *Event) {
	last := b.Changes[len(b.Changes)-1]
	next := Believed{Instant: Instant{e.At, e.ID}}
	spec, readsSpec := l.specRead(e)
	switch {
	case e.Type == Crash && (len(l.Loop.Copies) == 0 || last.Read == nil || last.Read.Actor == e.Actor):
	case e.Type == Read && e.Signal == b.Of:
		next.Known, next.Value, next.Read = true, e.Read.Value, e
	case b.Sampled:
		return
	case readsSpec && (spec == nil || spec.Terminating || spec.Gone):
	case readsSpec && (b.Of == l.Loop.Setpoint || l.Loop.EdgeTriggered): // a controller that does not measure assumes that the spec is met
		next.Known, next.Value = true, spec.Wants
		if e.Type == Read {
			next.Read = e
		}
	case e.Type == Change && e.Signal == b.Of && e.Effect != 0 && last.Known && !l.Loop.EdgeTriggered && (last.Read == nil || last.Read.Reason != FromSensor):
		next.Known, next.Value, next.Made, next.Read = true, last.Value+float64(e.Effect), last.Made+int(e.Effect), last.Read
	case e.Type == Deliver && e.Kind == l.Loop.Spec && e.Verb == Deleted:
	default:
		return
	}
	b.Changes = append(b.Changes, next)
}

// specRead returns the version of the spec that an event gives the controller, which is nil if it finds none.
func (l *Lane) specRead(e *Event) (spec *Version, readsSpec bool) {
	switch trigger := l.Event(e.Cause); {
	case l.Loop.Spec == "":
		return nil, false
	case e.Type == Reconcile && trigger != nil && trigger.Type == Deliver && trigger.Kind == l.Loop.Spec:
		spec = l.Version(trigger.Version)
		return spec, spec != nil
	case e.Type != Read || e.Kind != l.Loop.Spec || len(e.Read.Versions) > 1:
		return nil, false
	case len(e.Read.Versions) == 0:
		return nil, true
	default:
		spec = l.Version(e.Read.Versions[0])
		return spec, spec != nil
	}
}
