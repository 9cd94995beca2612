package signal

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// The signals of Pods under load.
const (
	// Serving counts the Pods that take requests, and Utilization is their mean CPU.
	Serving     = "serving"
	Utilization = "utilization"
)

// IsAboutScaling reports whether a run's story is its autoscalers'. A database's
// outage matters more than its size.
func IsAboutScaling(r *record.Recording) bool {
	return r.IsAutoscaled() && !slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return l.Database != nil && len(l.Database.Outages) > 0 })
}

// Aim returns the level at which a lane's autoscaler would hold a signal, or zero.
func Aim(l *record.Lane, name string) float64 {
	if name == Utilization {
		return l.Loop.CPUTarget
	}
	return 0
}

// Overloads returns the stretches in which a lane's Pods could not keep up.
func Overloads(r *record.Recording, l *record.Lane) []record.Stretch {
	overloaded := r.Series(l, record.Overloaded)
	return slices.DeleteFunc(record.Stretches(l.End, func(t record.Time) bool { return overloaded.At(t) > 0 }, overloaded),
		func(s record.Stretch) bool { return s.From == s.To })
}
