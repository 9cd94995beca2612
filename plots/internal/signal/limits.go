package signal

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Saturation is a stretch in which a linear plant's control stood at a limit.
type Saturation struct {
	record.Stretch
	Limit float64
}

// Saturations returns those at the actuator's limits, and at the controller's own.
// To rest at a limit of zero before anything is asked is not one.
func Saturations(r *record.Recording, l *record.Lane) []Saturation {
	control, limits := r.Series(l, record.Control), slices.Clone(l.Loop.Limits)
	if control == nil {
		return nil
	}
	// A limit is an extreme. Any other value here is that of a nearby point, in a series that was thinned.
	least, greatest := control.Range(min(l.Loop.Period, l.End), l.End)
	for i := range l.Events {
		if e := &l.Events[i]; e.Type == record.Decide && e.Reason == record.Saturated {
			if v := control.At(e.At); (v == least || v == greatest) && !slices.Contains(limits, v) {
				limits = append(limits, v)
			}
		}
	}
	var all []Saturation
	for i, p := range control {
		until := l.End
		if i+1 < len(control) {
			until = control[i+1].At
		}
		if until > p.At && (i > 0 || p.Value != 0) && slices.Contains(limits, p.Value) {
			all = append(all, Saturation{record.Stretch{From: p.At, To: until}, p.Value})
		}
	}
	return all
}
