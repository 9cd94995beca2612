package signal

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Held is a stretch in which a signal stood at one of its limits.
type Held struct {
	record.Stretch
	record.Guide
}

// AtLimits returns those at the guides of a lane, and at the levels at which its controller said that
// it was saturated. To rest at a limit of zero before anything is asked is not one.
func AtLimits(r *record.Recording, l *record.Lane, name string) []Held {
	series := r.Series(l, name)
	if series == nil {
		return nil
	}
	limits := slices.DeleteFunc(l.Guides(name), func(g record.Guide) bool { return g.Aim })
	find := func(v float64) int {
		return slices.IndexFunc(limits, func(g record.Guide) bool { return g.Value == v })
	}
	// A limit is an extreme. Any other value here is that of a nearby point, in a series that was thinned.
	least, greatest := series.Range(min(l.Loop.Period, l.End), l.End)
	for i := 0; i < len(l.Events) && r.Signal(l.Loop.Output).Control == name && r.Signal(name).Smooth; i++ {
		if e := &l.Events[i]; e.Type == record.Decide && e.Reason == record.Saturated {
			if v := series.At(e.At); (v == least || v == greatest) && find(v) < 0 {
				limits = append(limits, record.Guide{Signal: name, Value: v, Label: "limit"})
			}
		}
	}
	var all []Held
	for i, p := range series {
		until := l.End
		if i+1 < len(series) {
			until = series[i+1].At
		}
		if j := find(p.Value); j >= 0 && until > p.At && (i > 0 || p.Value != 0) {
			all = append(all, Held{record.Stretch{From: p.At, To: until}, limits[j]})
		}
	}
	return all
}
