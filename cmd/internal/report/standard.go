package report

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// standardMetrics names what the loop is judged by even where the lanes agree: the metrics that have
// a caption or, for an analog signal, those of its response.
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
	return append(names, signal+".peak", signal+".trough") // of a disturbance, which has nothing to overshoot
}

// valueText writes a lane's value of the metric at a place.
func valueText(r *record.Recording, l *record.Lane, metric int) string {
	m, v := r.Metrics[metric], l.Values[metric]
	if !r.IsAnalog(m.Signal) || m.Unit.IsTime() || m.Whole {
		return v.Format(m.Unit)
	}
	least, greatest := r.Series(l, m.Signal).Range(0, l.End)
	switch size, reach := math.Abs(float64(v)), max(greatest, -least); {
	case reach >= record.Diverged/1e3 && size >= record.Diverged/1e6: // the figure would be of where the output is held
		return "diverged"
	case !m.Unit.IsPercent() && size < min(reach, 1)/1e4, m.Unit.IsPercent() && size < 0.01:
		return record.Value(0).Format(m.Unit)
	default:
		return v.Format(m.Unit)
	}
}
