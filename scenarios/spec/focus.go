package spec

import (
	"slices"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
)

// focus makes each lane observe one cluster. It drops the lanes whose fleets do not have that cluster, unless that
// would drop all lanes.
func (d *decoder) focus(root *tree.Node, s *Scenario) {
	if s.Focus == "" || d.failures > 0 || len(s.Lanes) == 0 {
		return
	}
	at := root.Get("focus").Place
	if s.Standalone != nil {
		d.fail(at, "this plant is "+s.String()+", and has no cluster", "leave it out")
		return
	}
	largest := slices.MaxFunc(s.Lanes, func(a, b Lane) int { return a.Plant.Count - b.Plant.Count })
	if p := largest.Plant.CheckCluster(s.Focus); p != nil {
		d.fail(at, p.What, p.Hint)
		return
	}
	s.Lanes = slices.DeleteFunc(s.Lanes, func(l Lane) bool {
		lacks := l.Plant.Place(s.Focus) < 0
		s.Partial = s.Partial || lacks
		return lacks
	})
	for i := range s.Lanes {
		if l := &s.Lanes[i]; l.Plant.Count > 1 {
			l.Plant.Focus, l.Expect = s.Focus, nil
		}
	}
}
