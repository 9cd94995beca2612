package report

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// standardMetrics names the metrics that are shown even if the lanes agree: those with a caption and, for an analog
// signal, the step-response metrics.
func standardMetrics(r *record.Recording) (names []string) {
	for _, m := range r.Metrics {
		if m.Caption != "" {
			names = append(names, m.Name)
		}
	}
	signal := r.Controlled()
	if !r.IsAnalog(signal) {
		return names
	}
	names = append(names, signal+".settlingTime", signal+".steadyStateError", signal+".iae")
	if r.Output != signal {
		names = append(names, r.Output+".peak", r.Output+".trough")
	}
	if slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return r.SetpointStep(&l, signal) != 0 }) {
		return append(names, signal+".overshoot", signal+".riseTime")
	}
	return append(names, signal+".peak", signal+".trough") // a disturbance has no step to overshoot
}

// valueText formats a lane's value of the metric with the given index.
func valueText(r *record.Recording, l *record.Lane, metric int) string {
	m, v := r.Metrics[metric], l.Values[metric]
	if !r.IsAnalog(m.Signal) || m.Unit.IsTime() || m.Whole {
		return v.Format(m.Unit)
	}
	least, greatest := r.Series(l, m.Signal).Range(0, l.End)
	switch size, reach := math.Abs(float64(v)), max(greatest, -least); {
	case reach >= record.Diverged/1e3 && size >= record.Diverged/1e6: // the value would only show where the simulator clamps the output
		return "diverged"
	case !m.Unit.IsPercent() && size < min(reach, 1)/1e4, m.Unit.IsPercent() && size < 0.01:
		return record.Value(0).Format(m.Unit)
	default:
		return v.Format(m.Unit)
	}
}
