package signal

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// The signals that viewers know by name.
const (
	// Replicas counts the cluster's Pods, and Seen is what a controller took that count to be.
	Replicas = "replicas"
	Seen     = "seen"
	// Primaries counts the instances that would take a write, and Writable is
	// the share of the clients that can commit.
	Primaries = "primaries"
	Writable  = "writable"
	// DiskUsed is the bytes on a disk, and DiskSize how many it holds.
	DiskUsed = "diskUsed"
	DiskSize = "diskSize"
)

// HasDatabase reports whether a run's plant is Postgres, and not Pods alone.
func HasDatabase(r *record.Recording) bool {
	return slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Database != nil })
}

// Belief returns the signal that is a controller's view of another, or "". A count
// of Pods says nothing of what it took a database's health to be, and is not what
// an autoscaler goes by.
func Belief(r *record.Recording, name string) string {
	if i := r.SignalIndex(name); i >= 0 && r.Signals[i].Belief != "" {
		return r.Signals[i].Belief
	}
	believed := slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return r.Believes(&l, name) })
	if !believed || r.IsAutoscaled() || r.Setpoint(name) == "" || r.Setpoint(name) != r.Setpoint(Seen) || HasDatabase(r) && name != Replicas {
		return ""
	}
	return Seen
}

// Measurement is like Belief, but "" for a lane that takes no such measurement.
func Measurement(r *record.Recording, l *record.Lane, name string) string {
	if r.IsLinear() && l.Loop.Sensor == "" || name == Utilization && l.Loop.CPUTarget == 0 || Belief(r, name) == Seen && !r.Believes(l, name) {
		return ""
	}
	return Belief(r, name)
}

// IsAnalog reports whether a signal moves by any amount at any time, and so is
// drawn as a curve and not in steps.
func IsAnalog(r *record.Recording, name string) bool {
	return r.IsLinear() || slices.Contains([]string{"traffic", Utilization, Belief(r, Utilization), "latency"}, name)
}

// Ceiling returns the signal that another cannot pass, or "".
func Ceiling(name string) string {
	if name == DiskUsed {
		return DiskSize
	}
	return ""
}

// Samples returns what was observed of a signal from one time to another.
func Samples(r *record.Recording, name string, from, to record.Time) []record.Measurement {
	o := r.ObservedOf(name)
	if o == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(o.Samples), func(m record.Measurement) bool { return m.At < from || m.At > to })
}
