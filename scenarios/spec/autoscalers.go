package spec

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

func isAutoscaler(c Controller) bool {
	_, ok := controllers.As[controllers.Autoscaler](c.Design)
	return ok
}

// autoscalers gives each lane under traffic its aim.
func (d *decoder) autoscalers(items []*tree.Node, s *Scenario) {
	if !s.Loaded || d.failures > 0 {
		return
	}
	for i := range s.Lanes {
		lane := &s.Lanes[i]
		all := lane.controllers()
		if j := slices.IndexFunc(all, isAutoscaler); j >= 0 {
			scaler, _ := controllers.As[controllers.Autoscaler](all[j].Design)
			lane.Steers, lane.Aim = true, scaler.Aim()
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

func mappingOf(keysAndValues ...string) *tree.Node {
	n := &tree.Node{Kind: tree.Mapping}
	for pair := range slices.Chunk(keysAndValues, 2) {
		n.Put(pair[0], &tree.Node{Kind: tree.Scalar, Text: pair[1]})
	}
	return n
}

func (d *decoder) checkAim(n *tree.Node, lane *Lane) {
	aim, config := lane.Aim, &lane.Plant
	percent := func(share float64) string { return record.Value(100 * share).Format(decl.Percent) }
	if k := config.Spec.Parameters.Synchronous; config.Database && aim.Least <= k {
		d.fail(n.Place, fmt.Sprintf("this autoscaler may go down to %d, and a commit waits for %d standbys", aim.Least, k), fmt.Sprintf("make its least count %d or more", k+1))
	}
	if aim.Utilization*(1+aim.Tolerance) >= config.Traffic.Limit {
		d.warn(n.Place, fmt.Sprintf("this autoscaler can never scale up: its target is %s, and no Pod can use more than %s", percent(aim.Utilization), percent(config.Traffic.Limit)),
			"lower its target, or raise traffic.limit to the Pods' CPU limit over their request")
	}
}
