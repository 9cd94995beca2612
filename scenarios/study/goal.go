package study

import (
	"cmp"
	"fmt"
	"math"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/linear"
	"github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Goal is what the search is for.
type Goal struct {
	// Metric is brought as near to zero as it can be. By default it is the
	// integral of the error.
	Metric string
	// MaxOvershoot is in percent, and may be +Inf. If nil, it is 10 in a scenario
	// with a step to overshoot, and +Inf in any other.
	MaxOvershoot *float64
	// Overshoot and Error name the metrics of those two in this plant.
	Overshoot, Error string
}

const usualOvershoot = 10.0

// settle checks a goal against a lane, and fills it in.
func (g Goal) settle(b bench) (Goal, error) {
	r, setpoint := lab.Run(b.alone(), record.SignalsOnly), linear.TargetSignal
	g.Overshoot, g.Error = "output.overshoot", "output.iae"
	if !b.scenario.Has(api.LinearPart) {
		g.Overshoot, g.Error, setpoint = "replicas.overshoot", "trackingError", traffic.NeededSignal
	}
	names := decl.MetricNames(r.Metrics)
	i := decl.Index(names, cmp.Or(g.Metric, g.Error))
	if i < 0 {
		cure := decl.SuggestOr(g.Metric, names, "`loopsim explain metrics` lists them")
		return g, fmt.Errorf("--metric: this plant has no metric %q: %s", g.Metric, cure)
	}
	g.Metric = names[i]

	lane := &r.Lanes[0]
	wanted := r.Series(lane, setpoint)
	first, final := 0.0, wanted.At(lane.End)
	if lane.MeasuredFrom > 0 || !b.scenario.Has(api.LinearPart) {
		first = wanted.At(max(lane.MeasuredFrom-1, 0))
	}
	least, greatest := wanted.Range(lane.MeasuredFrom, lane.End)
	switch {
	case g.MaxOvershoot != nil:
	case first != final && min(first, final) <= least && greatest <= max(first, final):
		g.MaxOvershoot = new(usualOvershoot)
	default: // to follow the setpoint, or to be disturbed at all, would count as overshoot
		g.MaxOvershoot = new(math.Inf(1))
	}
	return g, nil
}
