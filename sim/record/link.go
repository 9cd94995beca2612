package record

import (
	"cmp"
	"slices"
	"sort"
)

// Link is a relation between two entities through a whole run. It reads as a sentence: From's
// name, the Label, To's name. A part publishes links with [Recorder.Connect].
type Link struct {
	From Ref `json:"from"`
	// Label is a verb: "streams from", "routes to", "watches".
	Label string `json:"label"`
	To    Ref    `json:"to"`
	// States are in order, and there is at least one.
	States []LinkState `json:"states"`
}

// LinkState is the state of a link from an instant until its next state.
type LinkState struct {
	Instant
	Health Health `json:"health,omitempty"`
	// Gone means that the two entities are not linked.
	Gone bool `json:"gone,omitempty"`
}

// At returns the link's state at an instant. Before its first state, the link is
// gone.
func (k *Link) At(now Instant) LinkState {
	n := sort.Search(len(k.States), func(i int) bool { return k.States[i].Later(now) })
	if n == 0 {
		return LinkState{Gone: true}
	}
	return k.States[n-1]
}

// LinkSnapshot is the state of a link at one instant.
type LinkSnapshot struct {
	*Link
	LinkState
}

// LinksAt returns the links that exist at an instant, in order of first appearance.
func (l *Lane) LinksAt(now Instant) (all []LinkSnapshot) {
	if min(now.At, l.End) > l.EntitiesEnd() {
		return nil
	}
	for i := range l.Links {
		if state := l.Links[i].At(now); !state.Gone {
			all = append(all, LinkSnapshot{&l.Links[i], state})
		}
	}
	return all
}

// Span is a stretch of time that a chart should shade, such as an outage or a
// partition. A lane keeps every span, but only the largest of its findings. Spans
// do not affect the verdict.
type Span struct {
	// Name is the label in a chart's legend for all spans of this type: "no writes",
	// "partition".
	Name string `json:"name"`
	// Topic labels the row or track that it belongs on: "clients", "network". An entity of that
	// name, shown [AsRows], has that row already.
	Topic string `json:"topic"`
	// Health is [Critical] if users were not served, and otherwise [Warning].
	Health Health `json:"health"`
	// Obstacle marks something that was done to the plant, and is not yet a harm. Hatch it, so that
	// the harm shows through.
	Obstacle bool `json:"obstacle,omitempty"`
	// Text says it as a clause, if there is more to say than the name. Short is for a narrow space.
	Text  string `json:"text,omitempty"`
	Short string `json:"short,omitempty"`

	From Time `json:"from"`
	// To is Never, or after the lane's end, if it lasted to the end.
	To Time `json:"to"`
	// Began and Ended are the events that began and ended the span, if there are any.
	Began ID `json:"began,omitempty"`
	Ended ID `json:"ended,omitempty"`

	// Stages, if there are any, are in order and cover the span. A stage can have zero
	// length.
	Stages []Stage `json:"stages,omitempty"`
	// Affects names the affected entities, and implicitly their children. Others names
	// the entities on the other side, as in a partition. Both can also hold names that
	// are not entities.
	Affects []string `json:"affects,omitempty"`
	Others  []string `json:"others,omitempty"`
}

// The names in a span's Affects and Others that are not those of entities.
const (
	// TheController is the controller under test.
	TheController = "controller"
	// OtherHosts is every host that the other side does not name.
	OtherHosts = "other nodes"
)

// Stage is one part of a [Span]: "detecting".
type Stage struct {
	Name string `json:"name"`
	From Time   `json:"from"`
	To   Time   `json:"to"`
}

// Holds reports whether the span is in force at an instant.
func (s *Span) Holds(now Instant) bool {
	return !Instant{s.From, s.Began}.Later(now) && Instant{s.To, s.Ended}.Later(now)
}

// StageAt returns the name of the stage that a time is in, or "".
func (s *Span) StageAt(t Time) (name string) {
	for _, stage := range s.Stages {
		if stage.From <= t && t <= s.To {
			name = stage.Name
		}
	}
	return name
}

// AppliesTo reports whether the span affects an entity, itself or through its parent.
func (s *Span) AppliesTo(e *Entity) bool {
	parent := e.At(EndOf(s.From)).Parent.Name
	return slices.Contains(s.Affects, e.Name) || parent != "" && slices.Contains(s.Affects, parent)
}

// Spans returns all spans of a lane, sorted by start. These are the spans that its
// parts published, and one for each period in which a signal with a Trouble was
// above zero. It scans those signals, so callers should cache the result.
func (r *Recording) Spans(l *Lane) []Span {
	spans := slices.Clone(l.Spans)
	for _, signal := range r.Signals {
		if signal.Trouble == "" {
			continue
		}
		series := r.Series(l, signal.Name)
		for _, s := range Stretches(Never, func(t Time) bool { return series.At(t) > 0 }, series) {
			spans = append(spans, Span{Name: signal.Trouble, Topic: signal.Title(), Health: Warning, From: s.From, To: s.To})
		}
	}
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(a.From, b.From) })
	return spans
}
