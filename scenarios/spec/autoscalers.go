package spec

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
)

// autoscalers sets each lane's Steers and Aim.
func (d *decoder) autoscalers(items []*tree.Node, s *Scenario) {
	if s.Standalone != nil || d.failures > 0 {
		return
	}
	for i := range s.Lanes {
		lane := &s.Lanes[i]
		if aim := lane.Role().Aim; aim != nil {
			lane.Steers, lane.Aim = true, *aim
			d.checkAim(items[i], lane)
		}
	}
	first := slices.IndexFunc(s.Lanes, func(l Lane) bool { return l.Steers })
	for i := range s.Lanes {
		switch lane := &s.Lanes[i]; {
		case lane.Steers:
		case first >= 0:
			lane.Aim = s.Lanes[first].Aim
		default:
			lane.Aim = api.Aim{Utilization: 1}
		}
	}
}

func (d *decoder) checkAim(n *tree.Node, lane *Lane) {
	for _, p := range lane.Plant.Parts {
		if p.CheckAim == nil {
			continue
		}
		problem, warning := p.CheckAim(&lane.Plant, lane.Aim)
		if problem != nil {
			d.fail(n.Place, problem.What, problem.Hint)
		}
		if warning != nil {
			d.warn(n.Place, warning.What, warning.Hint)
		}
	}
}
