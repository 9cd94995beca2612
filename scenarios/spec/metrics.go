package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// metrics returns the metrics that a sweep asks for, in the order given.
func (d *decoder) metrics(s *Scenario, items []string, parameters int) []decl.Metric {
	if len(items) == 0 {
		items = usualMetrics(s, parameters)
	}
	var margins []decl.Metric
	for _, m := range analysis.Measures {
		margins = append(margins, m.Metric)
	}
	names := decl.MetricNames(slices.Concat(s.knownMetrics(), margins))
	own := slices.Concat(s.Metrics(), margins)
	var metrics []decl.Metric
	for _, item := range items {
		at := tree.Place{Flag: "--metric " + item}
		for name := range strings.SplitSeq(item, ",") {
			name = strings.TrimSpace(name)
			switch i := decl.Index(names, name); {
			case i < 0 && decl.Index(names, name+".peak") >= 0:
				d.fail(at, name+" is a signal, not a single number", fmt.Sprintf("use %[1]s.peak, %[1]s.mean or %[1]s.final", name))
			case i < 0:
				d.fail(at, fmt.Sprintf("unknown metric %q", name), metricHint(name, names))
			case analysis.MeasureNamed(names[i]) != nil && !s.Has(api.LinearPart) && !s.Has(api.ScalingPart):
				d.fail(at, "no lane has a controller with a gain, so there are no margins", "use a linear plant, or traffic and a pid")
			case analysis.MeasureNamed(names[i]) != nil || d.has(at, s, names[i]):
				if m := own[slices.IndexFunc(own, func(m decl.Metric) bool { return m.Name == names[i] })]; !slices.Contains(metrics, m) {
					metrics = append(metrics, m)
				}
			}
		}
	}
	return metrics
}

// usualMetrics returns the default metrics of a sweep: those that the scenario has expectations for, or else those
// of its output. A grid takes a page for each metric, so it gets only the first.
func usualMetrics(s *Scenario, parameters int) []string {
	most := 4
	if parameters > 1 {
		most = 1
	}
	var names []string
	for i := range s.Lanes {
		for _, x := range s.Lanes[i].Expect {
			if x.Metric != record.Violates && !slices.Contains(names, x.Metric) {
				names = append(names, x.Metric)
			}
		}
	}
	for _, choice := range [][]string{{s.Output + ".settlingTime", s.Output + ".overshoot"}, {"downtime"}, {s.Output + ".peak"}} {
		if names == nil && s.Measures(choice[0]) {
			names = choice
		}
	}
	return names[:min(len(names), most)]
}
