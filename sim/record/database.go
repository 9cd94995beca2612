package record

import (
	"slices"
	"sort"
)

// Database is what was true of a lane's Postgres, beyond what the store shows.
type Database struct {
	// Instances has an entry for each time that an instance changed, or one of
	// its quantities changed pace, in order of time.
	Instances []Instance `json:"instances"`
	// Outages are the times in which no client could commit.
	Outages []Downtime `json:"outages,omitempty"`
}

// Role is what an instance is doing, at a glance.
type Role string

// The roles.
const (
	Primary Role = "primary" // it would take a write
	Fenced  Role = "fenced"  // a primary that refuses writes
	Standby Role = "standby"
	Joining Role = "joining" // it waits for its volume, or for a copy of the data
	Stopped Role = "down"    // Postgres is not running, or is still starting
	Gone    Role = "gone"    // nothing has this name any more
)

// ReplayPaused is the State of a standby that has met too high a max_connections.
const ReplayPaused = "replay is paused"

// Instance is one Postgres from a time on, until the next entry with its name.
type Instance struct {
	At Time `json:"at"`
	// After is the last event that had happened by then.
	After ID     `json:"after,omitempty"`
	Name  string `json:"name"`
	Node  string `json:"node,omitempty"`
	Role  Role   `json:"role"`
	// State adds to the role: "streams from db-0", "replay is paused".
	State string `json:"state,omitempty"`
	// Amiss marks a state that is trouble.
	Amiss bool `json:"amiss,omitempty"`
	// Routed means that the Service sends new connections here.
	Routed bool `json:"routed,omitempty"`
	// Written means that clients are committing here.
	Written  bool `json:"written,omitempty"`
	Timeline int  `json:"timeline,omitempty"`
	// Sent, Flushed and Replayed are positions in the WAL, in bytes.
	Sent     Ramp `json:"sent,omitzero"`
	Flushed  Ramp `json:"flushed,omitzero"`
	Replayed Ramp `json:"replayed,omitzero"`
	// Lag is the age, in seconds, of the oldest write that a standby has not replayed.
	Lag Ramp `json:"lag,omitzero"`
	// Used is the bytes on its disk, WAL the part of them that is WAL, and Size
	// the filesystem's. Size is zero while it has no disk.
	Used Ramp    `json:"used,omitzero"`
	WAL  Ramp    `json:"wal,omitzero"`
	Size float64 `json:"size,omitempty"`
}

// Extend returns the instance as it stands at a later time.
func (i Instance) Extend(to Time) Instance {
	for _, r := range []*Ramp{&i.Sent, &i.Flushed, &i.Replayed, &i.Lag, &i.Used, &i.WAL} {
		r.Value = Point{At: i.At, Value: r.Value, Slope: r.Slope}.Extend(to)
	}
	i.At = to
	return i
}

// Usage returns how full the disk is, in percent.
func (i Instance) Usage() float64 {
	if i.Size == 0 {
		return 0
	}
	return 100 * i.Used.Value / i.Size
}

// At returns the instances as they stand at a time, once the events up to last
// have happened, in order of first appearance. A nil Database has none.
func (d *Database) At(t Time, last ID) []Instance {
	if d == nil {
		return nil
	}
	n := sort.Search(len(d.Instances), func(i int) bool { return d.Instances[i].At > t || d.Instances[i].After > last })
	var now []Instance
	for _, entry := range d.Instances[:n] {
		if i := slices.IndexFunc(now, func(i Instance) bool { return i.Name == entry.Name }); i >= 0 {
			now[i] = entry
		} else {
			now = append(now, entry)
		}
	}
	for i := range now {
		now[i] = now[i].Extend(t)
	}
	return slices.DeleteFunc(now, func(i Instance) bool { return i.Role == Gone })
}

// Downtime is a time in which no client could commit.
type Downtime struct {
	From Time `json:"from"`
	// If it took a promotion, the failure was Detected, then the promotion was
	// Ordered, and then the standby was Promoted. Otherwise these are Never.
	Detected Time `json:"detected"`
	Ordered  Time `json:"ordered"`
	Promoted Time `json:"promoted"`
	// To is Never if it lasted to the end.
	To Time `json:"to"`
	// Hung is the last part of it, in which clients had reached the new primary,
	// and their commits waited for a synchronous standby.
	Hung Time `json:"hung,omitempty"`
	// Began and Ended are the events that did so.
	Began ID `json:"began,omitempty"`
	Ended ID `json:"ended,omitempty"`
}

// DowntimePhase is one part of a [Downtime].
type DowntimePhase struct {
	Name string
	Stretch
}

// Phases returns where the time went, for an outage that a promotion ended:
// detecting, deciding, promoting, rerouting and, if commits then hung, waiting
// for a standby. For any other it returns nil.
func (d Downtime) Phases() []DowntimePhase {
	if d.Promoted == Never || d.To == Never {
		return nil
	}
	phases := []DowntimePhase{
		{"detecting", Stretch{d.From, d.Detected}}, {"deciding", Stretch{d.Detected, d.Ordered}},
		{"promoting", Stretch{d.Ordered, d.Promoted}}, {"rerouting", Stretch{d.Promoted, d.To - d.Hung}},
	}
	if d.Hung > 0 {
		phases = append(phases, DowntimePhase{"waiting for a standby", Stretch{d.To - d.Hung, d.To}})
	}
	return phases
}

// Partition is a time in which two sides of the network could not reach each other.
type Partition struct {
	From Time `json:"from"`
	// To is Never if it was not meant to heal.
	To Time `json:"to"`
	// Cut is one side and Rest the other. A Pod stands for its node; the other
	// names are nodes', "clients", "controller", "API server", and "other nodes".
	Cut  []string `json:"cut"`
	Rest []string `json:"rest"`
	// Text says it in words: "db-0 is cut off from the API server and the clients".
	Text string `json:"text"`
}

// PartitionsAt returns the partitions in force at a time.
func (l *Lane) PartitionsAt(t Time) []Partition {
	return slices.DeleteFunc(slices.Clone(l.Partitions), func(p Partition) bool { return t < p.From || t >= p.To })
}
