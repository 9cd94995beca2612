package player

import (
	"slices"

	"github.com/loopsim/loopsim/plots/internal/signal"
	"github.com/loopsim/loopsim/sim/record"
)

// database is the part of a card that shows Postgres.
type database struct {
	Instances []instance `json:"instances"`
	// Writable is the share of the clients that can commit.
	Writable  float64 `json:"writable"`
	Primaries int     `json:"primaries"`
	// Phase is that of the failover under way, if one is.
	Phase      string   `json:"phase,omitempty"`
	Partitions []string `json:"partitions,omitempty"`
}

// instance is one row of a card. The script carries its ramps on from At.
type instance struct {
	standing
	At   record.Time `json:"at,omitempty"`
	Lag  record.Ramp `json:"lag,omitzero"`
	Used record.Ramp `json:"used,omitzero"`
	WAL  record.Ramp `json:"wal,omitzero"`
}

// standing is all of an instance that changes by a step.
type standing struct {
	Name   string      `json:"name"`
	Role   record.Role `json:"role"`
	State  string      `json:"state,omitempty"`
	Amiss  bool        `json:"amiss,omitempty"`
	Routed bool        `json:"routed,omitempty"`
	Size   float64     `json:"size,omitempty"`
}

func (d *database) looksLike(e *database) bool {
	if d == nil || e == nil {
		return d == e
	}
	return d.Writable == e.Writable && d.Phase == e.Phase && slices.Equal(d.Partitions, e.Partitions) &&
		slices.EqualFunc(d.Instances, e.Instances, func(a, b instance) bool { return a.standing == b.standing })
}

// keepsPace reports whether the ramps of two that look alike are the same.
func (d *database) keepsPace(e *database) bool {
	return d == nil || slices.Equal(d.Instances, e.Instances)
}

// databaseChanges returns the times at which a lane's database may look different.
func databaseChanges(r *record.Recording, l *record.Lane) []record.Time {
	if l.Database == nil {
		return nil
	}
	var times []record.Time
	for _, in := range l.Database.Instances {
		times = append(times, in.At)
	}
	for _, d := range l.Database.Outages {
		times = append(times, d.From, d.Detected, d.Ordered, d.Promoted, d.To-d.Hung, d.To)
	}
	for _, p := range l.Partitions {
		times = append(times, p.From, p.To)
	}
	for _, p := range r.Series(l, signal.Writable) {
		times = append(times, p.At)
	}
	return times
}

// databases reads a lane's database at times that rise. It keeps its place,
// where [record.Database.At] would start from the beginning for every frame.
type databases struct {
	lane     *record.Lane
	writable record.Series
	next     int
	now      []instance
}

func newDatabases(r *record.Recording, l *record.Lane) *databases {
	return &databases{lane: l, writable: r.Series(l, signal.Writable)}
}

func (ds *databases) at(t record.Time) *database {
	entries := ds.lane.Database.Instances
	for ; ds.next < len(entries) && entries[ds.next].At <= t; ds.next++ {
		e := entries[ds.next]
		in := instance{standing{e.Name, e.Role, e.State, e.Amiss, e.Routed, e.Size}, e.At, e.Lag, e.Used, e.WAL}
		if i := slices.IndexFunc(ds.now, func(other instance) bool { return other.Name == e.Name }); i >= 0 {
			ds.now[i] = in
		} else {
			ds.now = append(ds.now, in)
		}
	}
	d := &database{Writable: ds.writable.At(t), Instances: []instance{}}
	for _, in := range ds.now {
		if in.Role != record.Gone {
			d.Instances = append(d.Instances, in)
		}
		if in.Role == record.Primary {
			d.Primaries++
		}
	}
	for _, p := range ds.lane.PartitionsAt(t) {
		d.Partitions = append(d.Partitions, p.Text)
	}
	for _, outage := range ds.lane.Database.Outages {
		for _, phase := range outage.Phases() {
			if phase.From <= t && t < phase.To {
				d.Phase = phase.Name
			}
		}
	}
	return d
}
