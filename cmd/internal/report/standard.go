package report

import (
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// standardMetrics names what a loop that answers "how much" is judged by, even
// where the lanes agree: that none overshoots, or is overloaded, is a finding.
func standardMetrics(r *record.Recording) []string {
	switch {
	case r.IsAutoscaled():
		return []string{"timeOverloaded", "replicaHours", "rescales"}
	case r.IsLoaded():
		return []string{"timeOverloaded"}
	case !r.IsLinear():
		return nil
	}
	names := []string{"output.settlingTime", "output.steadyStateError", "output.iae"}
	if r.Output != record.Output {
		names = append(names, r.Output+".peak", r.Output+".trough")
	}
	if slices.ContainsFunc(r.Lanes, func(l record.Lane) bool { return r.Step(&l) != 0 }) {
		return append(names, "output.overshoot", "output.riseTime")
	}
	return append(names, "output.peak", "output.trough") // of a disturbance, which has nothing to overshoot
}

// valueText writes a lane's value of the metric at a place.
func valueText(r *record.Recording, l *record.Lane, metric int) string {
	m, v := r.Metrics[metric], l.Values[metric]
	if !r.IsLinear() || m.Signal == "" || m.Unit.IsTime() || m.Whole {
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
