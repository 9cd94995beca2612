package spec

import (
	"slices"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const objectivesKey = "objectives"

// objectives reads the bounds on metrics that hold for every lane.
func (d *decoder) objectives(n *tree.Node, s *Scenario) {
	if n == nil {
		return
	}
	if n.Kind != tree.Mapping {
		d.fail(n.Place, "objectives is a mapping by metric, and this is "+n.Kind.String(), "write METRIC: {atMost: VALUE}, such as replicas.overshoot: {atMost: 10%}")
		return
	}
	lanes := laneNames(s.Lanes)
	n.Pairs = slices.DeleteFunc(n.Pairs, func(p tree.Pair) bool {
		switch isMetric := decl.Index(decl.MetricNames(s.Metrics()), p.Key) >= 0; {
		case decl.Same(p.Key, record.Violates):
			d.fail(p.Place, "violates is not a metric: any violation fails a lane", "remove it, or move it to expect")
		case !isMetric && decl.Index(lanes, p.Key) >= 0:
			d.fail(p.Place, p.Key+" is a lane, and objectives are for all lanes", "put the metrics directly under objectives, or use expect")
		default:
			return false
		}
		return true
	})
	s.Objectives = d.expectations(n, s)
}
