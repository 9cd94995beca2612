package player

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// legendEntry is a swatch, by its class in the style sheet, and what it stands for.
type legendEntry struct {
	Key   string `json:"key"`
	Label string `json:"label"`
	// Place is where on the time axis it is first drawn.
	Place float64 `json:"place,omitempty"`
}

// legend returns entries for only the things that are drawn on the page.
func (s *pageData) legend(r *record.Recording) (entries []legendEntry) {
	add := func(drawn bool, key, label string) {
		e := legendEntry{Key: key, Label: label}
		if drawn && !slices.Contains(entries, e) {
			entries = append(entries, e)
		}
	}
	add(len(s.Axes) == 1, "truth", s.Axes[0].Signal)
	add(len(s.Axes) > 1, "truth", "truth")
	for i, a := range s.Axes {
		declared := r.Signal(a.Signal)
		for _, c := range s.Lanes {
			add(c.Charts[i].Belief != "", "belief", "belief")
			add(c.Charts[i].Setpoint != "", "setpoint", cmp.Or(declared.Setpoint, "target"))
			add(c.Charts[i].Ceiling != "", "ceiling", r.Signal(declared.Ceiling).Title())
		}
		add(a.Observed != "", "observed", "observed")
	}
	for _, c := range s.Lanes {
		for _, b := range c.Bands {
			i := slices.IndexFunc(entries, func(e legendEntry) bool { return e.Key == string(b.Kind) && e.Label == b.name })
			if i < 0 {
				entries = append(entries, legendEntry{string(b.Kind), b.name, b.From})
			} else {
				entries[i].Place = min(entries[i].Place, b.From)
			}
		}
	}
	return entries
}
