package study

import (
	"cmp"
	"fmt"
	"math"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/linear"
	"github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Goal is what the search for gains optimizes.
type Goal struct {
	// Metric is brought as near to zero as it can be. By default it is the
	// integral of the error.
	Metric string
	// MaxOvershoot is in percent, and may be +Inf. If it is nil, it defaults to 10 in a scenario
	// with a step in the setpoint, and to +Inf in any other.
	MaxOvershoot *float64
	// MaxSensitivity bounds the sensitivity peak. If it is 0, it defaults to [analysis.MaxSensitivity].
	MaxSensitivity float64
	// Overshoot and Error are the names of this plant's metrics for overshoot and error.
	Overshoot, Error string
}

const defaultOvershoot = 10.0

// sensitivityLimit is just under the bound, so that an acceptable peak is not printed as the bound itself.
func (g Goal) sensitivityLimit() float64 { return g.MaxSensitivity - min(0.01, (g.MaxSensitivity-1)/2) }

// resolve checks a goal against a lane, and fills in its defaults.
func (g Goal) resolve(x experiment) (Goal, error) {
	r, setpoint := lab.Run(x.singleLane(), record.SignalsOnly), linear.TargetSignal
	g.Overshoot, g.Error = "output.overshoot", "output.iae"
	if !x.scenario.Has(api.LinearPart) {
		g.Overshoot, g.Error, setpoint = "replicas.overshoot", "trackingError", traffic.NeededSignal
	}
	names := decl.MetricNames(r.Metrics)
	i := decl.Index(names, cmp.Or(g.Metric, g.Error))
	if i < 0 {
		hint := decl.SuggestOr(g.Metric, names, "`loopsim explain metrics` lists them")
		return g, fmt.Errorf("--metric: this plant has no metric %q: %s", g.Metric, hint)
	}
	g.Metric, g.MaxSensitivity = names[i], cmp.Or(g.MaxSensitivity, analysis.MaxSensitivity)

	lane := &r.Lanes[0]
	wanted := r.Series(lane, setpoint)
	first, final := 0.0, wanted.At(lane.End)
	if lane.MeasuredFrom > 0 || !x.scenario.Has(api.LinearPart) {
		first = wanted.At(max(lane.MeasuredFrom-1, 0))
	}
	least, greatest := wanted.Range(lane.MeasuredFrom, lane.End)
	switch {
	case g.MaxOvershoot != nil:
	case first != final && min(first, final) <= least && greatest <= max(first, final):
		g.MaxOvershoot = new(defaultOvershoot)
	default: // following the setpoint, or any disturbance, would count as overshoot
		g.MaxOvershoot = new(math.Inf(1))
	}
	return g, nil
}
