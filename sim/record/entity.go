package record

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Entities are the things in a lane's simulated world, in their true state: a
// node, a Pod, a database instance, a controller's process. The part that owns an
// entity publishes it with [Recorder.Show]. A viewer does not need to know what an
// entity is. Its [EntityKind] says how much room it gets and declares its gauges.
// Its [Phase] selects a shape, its [Health] a colour, and Leads bold type. Its
// Role and State are text to display, and must never be compared with a constant.
//
// [Lane.EntitiesAt] returns all entities at one point of a run, and
// [Entity.Periods] returns the history of one entity.

// Instant is a point in a lane: a time, and the last event before that point. Many
// events can share a time.
type Instant struct {
	At Time `json:"at"`
	// After is the last event that had happened by then.
	After ID `json:"after,omitempty"`
}

// EndOf returns the instant at which all the events of a time have happened.
func EndOf(t Time) Instant { return Instant{t, math.MaxInt32} }

// Later reports whether i comes after than.
func (i Instant) Later(than Instant) bool { return i.At > than.At || i.After > than.After }

// Ref names an entity.
type Ref struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// Display says how much room a viewer gives to the entities of a kind.
type Display string

// The displays.
const (
	// AsRows gives each entity a row or a track of its own, labelled with its name.
	AsRows Display = "rows"
	// AsMarks gives the kind one row, on which each entity is a mark. List them if there is room.
	AsMarks Display = "marks"
	// WhenUnhealthy shows an entity only while it is not [Healthy], or to a user who asks for all.
	WhenUnhealthy Display = "whenUnhealthy"
)

// EntityKind declares a group of similar entities.
type EntityKind struct {
	// Name identifies the kind, and may be shown before an entity's name: "node".
	Name string `json:"name"`
	// Noun is what to count them as, with [Count]: "instance", for "2 more instances".
	Noun    string  `json:"noun"`
	Display Display `json:"display"`
	// Order places the kind among the others, the lowest first.
	Order int `json:"order,omitempty"`
	// Signal names the signal that counts these entities, if there is one.
	Signal string        `json:"signal,omitempty"`
	Gauges []EntityGauge `json:"gauges,omitempty"`

	// The remaining fields are hints for a picture of the cluster.

	// Hosts marks a kind that other entities are placed on, even in a run in which none is.
	Hosts bool `json:"hosts,omitempty"`
	// Outside marks a kind of host that is not in the Kubernetes cluster, and so does not report to the API server.
	Outside bool `json:"outside,omitempty"`
	// Peer names the service outside Kubernetes that these entities are in, as [Event.Peer] does.
	Peer string `json:"peer,omitempty"`
	// Via names the kind that their links pass through, if an entity of that kind has a link to the same end.
	Via string `json:"via,omitempty"`
	// Pulls means that data flows to these entities along their links, so the arrows point at them.
	Pulls bool `json:"pulls,omitempty"`
}

// EntityGauge declares a quantity that each entity of a kind has.
type EntityGauge struct {
	// Name is a word to go before the value: "lag".
	Name string `json:"name"`
	Unit Unit   `json:"unit,omitempty"`
	// Ceiling names the gauge that is this gauge's capacity. Show this gauge as a
	// percentage of it. While the ceiling is zero, neither gauge applies to the
	// entity.
	Ceiling string `json:"ceiling,omitempty"`
	// PartOf names the gauge that includes this gauge, and Rest is a label for the
	// remainder of that gauge.
	PartOf string `json:"partOf,omitempty"`
	Rest   string `json:"rest,omitempty"`
	// Role, if not empty, is the only role in which the gauge applies.
	Role string `json:"role,omitempty"`
	// Notable, if not zero, is the value from which the gauge should get a chart.
	Notable float64 `json:"notable,omitempty"`
	// Detail keeps the gauge off the entity's row. Such a gauge is for the entity's
	// own page, or is referred to by another gauge.
	Detail bool `json:"detail,omitempty"`
	// OfLink means that the gauge describes the entity's link, as a lag does.
	OfLink bool `json:"ofLink,omitempty"`
}

// GaugeIndex returns a gauge's index in the Gauges of the kind and of its
// entities, or -1.
func (k *EntityKind) GaugeIndex(name string) int {
	return slices.IndexFunc(k.Gauges, func(g EntityGauge) bool { return g.Name == name })
}

// Phase is where an entity is in its life.
type Phase string

// The phases.
const (
	Running  Phase = ""
	Waiting  Phase = "waiting" // it exists, but has not begun to start
	Starting Phase = "starting"
	Stopping Phase = "stopping"
	Halted   Phase = "halted" // it has stopped, and may start again
	Absent   Phase = "absent" // nothing has this name
)

// Health says how serious a state is.
type Health string

// The levels of health.
const (
	Healthy  Health = ""
	Warning  Health = "warning"
	Critical Health = "critical"
)

// Rank orders the levels, from 0 for [Healthy].
func (h Health) Rank() int { return max(slices.Index([]Health{Healthy, Warning, Critical}, h), 0) }

// Condition is the discrete state of an entity: everything except its gauges.
type Condition struct {
	// Parent is the entity that this one is on or in, if there is one.
	Parent Ref `json:"parent,omitzero"`
	// Role is a word for what it is doing: "standby". Many kinds have none.
	Role string `json:"role,omitempty"`
	// State says more: "streams from db-0". Short, unless empty, says the same in a narrow space.
	State  string `json:"state,omitempty"`
	Short  string `json:"short,omitempty"`
	Phase  Phase  `json:"phase,omitempty"`
	Health Health `json:"health,omitempty"`
	// Leads marks the entity that the others of its kind follow. Show it first, and in
	// bold.
	Leads bool `json:"leads,omitempty"`
	// Misreported means that the entity's API object wrongly says that it is healthy.
	Misreported bool `json:"misreported,omitempty"`
	// UID is the UID of the API object that represents the entity, if there is one. A
	// controller's belief about the entity is the version with this UID in its cache.
	UID int64 `json:"uid,omitempty"`
}

// Words returns the role and the state as one phrase.
func (c Condition) Words() string {
	if c.Role == "" || c.State == "" {
		return c.Role + c.State
	}
	return c.Role + ": " + c.State
}

// EntityState is an entity's condition from an instant until its next state.
type EntityState struct {
	Instant
	Condition
}

// Entity is one thing through a whole run. It may come and go under the same name.
type Entity struct {
	Ref
	// States are in order, and there is at least one.
	States []EntityState `json:"states"`
	// Gauges are parallel to the Gauges of the entity's kind. Each starts at time
	// zero, and is zero while the entity is absent.
	Gauges []Series `json:"gauges,omitempty"`
}

// At returns the entity's state at an instant. Before its first state, the entity
// is [Absent].
func (e *Entity) At(now Instant) EntityState {
	n := sort.Search(len(e.States), func(i int) bool { return e.States[i].Later(now) })
	if n == 0 {
		return EntityState{Condition: Condition{Phase: Absent}}
	}
	return e.States[n-1]
}

// EntityPeriod is a time in which an entity keeps one condition.
type EntityPeriod struct {
	Stretch
	Condition
}

// Periods returns the entity's conditions up to end, without those that lasted no
// time. Pass [Lane.EntitiesEnd] as end.
func (e *Entity) Periods(end Time) (periods []EntityPeriod) {
	for i, s := range e.States {
		to := end
		if i+1 < len(e.States) {
			to = min(e.States[i+1].At, end)
		}
		switch last := len(periods) - 1; {
		case to <= s.At:
		case last >= 0 && periods[last].Condition == s.Condition:
			periods[last].To = to
		default:
			periods = append(periods, EntityPeriod{Stretch{s.At, to}, s.Condition})
		}
	}
	return periods
}

// Snapshot is the state of an entity at one instant.
type Snapshot struct {
	Entity *Entity
	Kind   *EntityKind
	Name   string
	// The Instant of the state is when the state began.
	EntityState
	// Gauges are parallel to the Gauges of Kind.
	Gauges []Ramp
}

// Ramp is a value that moves by Slope each second.
type Ramp struct {
	Value float64 `json:"value"`
	Slope float64 `json:"slope,omitempty"`
}

// Gauge returns the gauge at an index and the value of its ceiling, which is zero
// if it has none. It returns false if the gauge does not apply in this state.
func (s *Snapshot) Gauge(place int) (value Ramp, ceiling float64, applies bool) {
	g := s.Kind.Gauges[place]
	if i := s.Kind.GaugeIndex(g.Ceiling); i >= 0 {
		ceiling = s.Gauges[i].Value
	}
	return s.Gauges[place], ceiling, (g.Role == "" || g.Role == s.Role) && (g.Ceiling == "" || ceiling > 0)
}

// EntityKind returns the lane's entity kind with a name, or nil.
func (l *Lane) EntityKind(name string) *EntityKind {
	if i := slices.IndexFunc(l.EntityKinds, func(k EntityKind) bool { return k.Name == name }); i >= 0 {
		return &l.EntityKinds[i]
	}
	return nil
}

// EntityKinds returns the distinct entity kinds of all lanes, sorted by Order.
func (r *Recording) EntityKinds() (kinds []*EntityKind) {
	for i := range r.Lanes {
		for j := range r.Lanes[i].EntityKinds {
			k := &r.Lanes[i].EntityKinds[j]
			if !slices.ContainsFunc(kinds, func(other *EntityKind) bool { return other.Name == k.Name }) {
				kinds = append(kinds, k)
			}
		}
	}
	slices.SortStableFunc(kinds, func(a, b *EntityKind) int { return cmp.Compare(a.Order, b.Order) })
	return kinds
}

// Entity returns the entity that a reference names, or nil.
func (l *Lane) Entity(ref Ref) *Entity {
	if i := slices.IndexFunc(l.Entities, func(e Entity) bool { return e.Ref == ref }); i >= 0 {
		return &l.Entities[i]
	}
	return nil
}

// EntitiesOf returns all of a lane's entities of a kind, in order of first
// appearance.
func (l *Lane) EntitiesOf(kind string) (entities []*Entity) {
	for i := range l.Entities {
		if l.Entities[i].Kind == kind {
			entities = append(entities, &l.Entities[i])
		}
	}
	return entities
}

// EntitiesEnd returns the time up to which the lane's entities, links and spans are known.
func (l *Lane) EntitiesEnd() Time { return cmp.Or(l.EntitiesUntil, l.End) }

// EntitiesAt returns the entities that exist at an instant, by the order of their
// kinds and then of their first appearance. It returns none after EntitiesUntil,
// because the last recorded states would be out of date.
func (l *Lane) EntitiesAt(now Instant) (all []Snapshot) {
	now.At = min(now.At, l.End)
	if now.At > l.EntitiesEnd() {
		return nil
	}
	for i := range l.Entities {
		e := &l.Entities[i]
		state := e.At(now)
		if state.Phase == Absent {
			continue
		}
		s := Snapshot{Entity: e, Kind: l.EntityKind(e.Kind), Name: e.Name, EntityState: state}
		for _, series := range e.Gauges {
			s.Gauges = append(s.Gauges, series.AsOf(now))
		}
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(a, b Snapshot) int { return cmp.Compare(a.Kind.Order, b.Kind.Order) })
	return all
}

// AsOf returns a series' value and slope at an instant, which may be partway through a time.
func (s Series) AsOf(now Instant) Ramp {
	if len(s) == 0 {
		return Ramp{}
	}
	i := s.Index(now.At)
	for i > 0 && s[i].Cause > now.After {
		i--
	}
	return Ramp{s[i].Extend(now.At), s[i].Slope}
}
