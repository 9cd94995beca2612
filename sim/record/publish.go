package record

import (
	"math"
	"slices"
	"unsafe"
)

// Builder adds entities and links to a lane, and keeps only what changes. Instants must not go
// back for any one entity. A running lane has a [Recorder] do this.
type Builder struct {
	lane     *Lane
	entities map[Ref]int
	// links holds the indexes of all links that an entity has ever had with a label.
	links map[linkKey][]int
	bytes int
}

type linkKey struct {
	from  Ref
	label string
}

// LinkEnd is the far end of a link.
type LinkEnd struct {
	To     Ref
	Health Health
}

// NewBuilder returns a builder into a lane, for kinds of which the lane has no entity yet.
func NewBuilder(l *Lane) *Builder {
	return &Builder{lane: l, entities: map[Ref]int{}, links: map[linkKey][]int{}}
}

// Show sets an entity's state from an instant on. The gauges are parallel to the
// kind's Gauges, and missing gauges are zero.
func (b *Builder) Show(at Instant, kind *EntityKind, name string, c Condition, gauges ...Ramp) {
	l, ref := b.lane, Ref{kind.Name, name}
	place, known := b.entities[ref]
	if !known && c.Phase == Absent {
		return
	}
	if !known {
		place = b.add(kind, ref)
	}
	e := &l.Entities[place]
	if n := len(e.States); n > 0 && e.States[n-1].Instant == at {
		e.States = e.States[:n-1] // no cursor can rest between the two
	}
	if n := len(e.States); n == 0 || e.States[n-1].Condition != c {
		e.States = append(e.States, EntityState{at, c})
		b.bytes += int(unsafe.Sizeof(EntityState{})) + len(c.State) + len(c.Short)
	}
	for i := range e.Gauges {
		var ramp Ramp
		if i < len(gauges) {
			ramp = gauges[i]
		}
		b.extendSeries(&e.Gauges[i], at, ramp)
	}
}

func (b *Builder) add(kind *EntityKind, ref Ref) (place int) {
	l := b.lane
	if l.EntityKind(kind.Name) == nil {
		l.EntityKinds = append(l.EntityKinds, *kind)
	}
	e := Entity{Ref: ref}
	for range kind.Gauges {
		e.Gauges = append(e.Gauges, Series{{}})
	}
	b.entities[ref], l.Entities = len(l.Entities), append(l.Entities, e)
	b.bytes += 2*int(unsafe.Sizeof(e)) + len(ref.Name)
	return len(l.Entities) - 1
}

// extendSeries adds a ramp to a series, unless the series already follows that
// ramp.
func (b *Builder) extendSeries(s *Series, at Instant, r Ramp) {
	last, next := &(*s)[len(*s)-1], Point{At: at.At, Value: r.Value, Slope: r.Slope, Cause: at.After}
	switch predicted := last.Extend(at.At); {
	case last.Slope == r.Slope && math.Abs(predicted-r.Value) <= 1e-6+1e-9*math.Abs(predicted):
	case last.At == at.At && last.Cause == at.After:
		*last = next
	default:
		*s = append(*s, next)
		b.bytes += pointSize
	}
}

// Connect sets all of an entity's links with a label, from an instant on. With no
// targets, it removes those links.
func (b *Builder) Connect(at Instant, from Ref, label string, targets ...LinkEnd) {
	l, key := b.lane, linkKey{from, label}
	for _, t := range targets {
		if !slices.ContainsFunc(b.links[key], func(place int) bool { return l.Links[place].To == t.To }) {
			b.links[key], l.Links = append(b.links[key], len(l.Links)), append(l.Links, Link{From: from, Label: label, To: t.To})
			b.bytes += 2 * int(unsafe.Sizeof(Link{}))
		}
	}
	for _, place := range b.links[key] {
		link, state := &l.Links[place], LinkState{Instant: at, Gone: true}
		if i := slices.IndexFunc(targets, func(t LinkEnd) bool { return t.To == link.To }); i >= 0 {
			state.Health, state.Gone = targets[i].Health, false
		}
		if n := len(link.States); n == 0 || link.States[n-1].Health != state.Health || link.States[n-1].Gone != state.Gone {
			link.States = append(link.States, state)
			b.bytes += int(unsafe.Sizeof(state))
		}
	}
}

// Entities, links and spans may use 1/entityShare of a lane's budget in addition
// to it, unless the lane is recorded in [Full].
const entityShare = 16

// Showing reports whether entities, links and spans are being kept. Check it
// before formatting their text.
func (r *Recorder) Showing() bool { return r != nil && r.detail >= Brief && r.lane.EntitiesUntil == 0 }

// Show sets an entity's state from now on; see [Builder.Show]. Repeating the same
// state is cheap.
func (r *Recorder) Show(kind *EntityKind, name string, c Condition, gauges ...Ramp) {
	if r.Showing() && !r.Hides(name) {
		r.builder.Show(r.now(), kind, name, c, gauges...)
		r.chargeBuilder()
	}
}

// Connect sets all of an entity's links with a label, from now on.
func (r *Recorder) Connect(from Ref, label string, targets ...LinkEnd) {
	if r.Showing() && !r.Hides(from.Name) {
		r.builder.Connect(r.now(), from, label, targets...)
		r.chargeBuilder()
	}
}

// SpanID is a span's position in its lane, from 1. Zero means that the span was
// not kept.
type SpanID int

// AddSpan keeps a span. If its end is not yet known, the part calls [Recorder.EndSpan] later.
func (r *Recorder) AddSpan(s Span) SpanID {
	if !r.Showing() {
		return 0
	}
	r.lane.Spans = append(r.lane.Spans, s)
	r.builder.bytes += 2*int(unsafe.Sizeof(s)) + len(s.Text) + stringSize*(len(s.Affects)+len(s.Others))
	r.chargeBuilder()
	return SpanID(len(r.lane.Spans))
}

// EndSpan ends a span now, and sets its closing event and its stages.
func (r *Recorder) EndSpan(id SpanID, ended ID, stages []Stage) {
	if id != 0 {
		s := &r.lane.Spans[id-1]
		s.To, s.Ended, s.Stages = Time(r.kernel.Now()), ended, stages
	}
}

func (r *Recorder) now() Instant { return Instant{Time(r.kernel.Now()), r.last} }

func (r *Recorder) chargeBuilder() {
	switch {
	case r.detail == Full:
		r.Charge(r.builder.bytes)
		r.builder.bytes = 0
	case r.builder.bytes > r.budget/entityShare:
		r.lane.EntitiesUntil = max(Time(r.kernel.Now()), 1)
	}
}

// Measured marks the read that the running code just made as a controller's
// measurement of a signal.
func (r *Recorder) Measured(signal string) {
	if !r.On() {
		return
	}
	if e := r.event(r.kernel.Cause()); e != nil && e.Type == Read {
		e.Signal = signal
	}
}
