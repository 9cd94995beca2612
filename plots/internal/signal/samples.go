package signal

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Samples returns what was observed of a signal from one time to another.
func Samples(r *record.Recording, name string, from, to record.Time) []record.Measurement {
	o := r.ObservedOf(name)
	if o == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(o.Samples), func(m record.Measurement) bool { return m.At < from || m.At > to })
}
