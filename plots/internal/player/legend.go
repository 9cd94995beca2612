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
}

// legend returns entries for only the things that are drawn on the page.
func (s *pageData) legend(r *record.Recording) (entries []legendEntry) {
	add := func(drawn bool, key, label string) {
		if e := (legendEntry{key, label}); drawn && !slices.Contains(entries, e) {
			entries = append(entries, e)
		}
	}
	add(true, "truth", "truth")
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
			add(true, string(b.Kind), b.name)
		}
	}
	hasRows := slices.ContainsFunc(s.Lanes, func(c card) bool { return c.Rows != nil })
	for _, kind := range r.EntityKinds() {
		for _, g := range kind.Gauges {
			add(hasRows && kind.Display == record.AsRows && g.PartOf != "", "part", g.Name)
		}
	}
	return entries
}
