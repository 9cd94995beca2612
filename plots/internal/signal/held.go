package signal

import (
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// Held is an interval in which a signal stayed at one of its limits.
type Held struct {
	record.Stretch
	record.Guide
}

// AtLimits returns the intervals in which a signal was at one of the lane's guides, or at a level where its
// controller reported saturation. An initial value of zero does not count as being at a limit.
func AtLimits(r *record.Recording, l *record.Lane, name string) []Held {
	series := r.Series(l, name)
	if series == nil {
		return nil
	}
	limits := slices.DeleteFunc(l.Guides(name), func(g record.Guide) bool { return g.Aim })
	find := func(v float64) int {
		return slices.IndexFunc(limits, func(g record.Guide) bool { return g.Value == v })
	}
	// Only an extreme can be a limit. Any other value comes from a nearby point of a thinned series.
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
