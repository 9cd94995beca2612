package record

import "slices"

// DifferingMetrics returns the indexes of the headline and expected metrics in which the
// lanes differ. If the lanes differ in none, it returns the output's headline
// metrics and the non-zero counters, and false.
func (r *Recording) DifferingMetrics() (metrics []int, differ bool) {
	var alike []int
	for i, m := range r.Metrics {
		headline := m.Headline && (m.Signal == "" || m.Signal == r.Output)
		if !headline && !slices.ContainsFunc(r.Lanes, func(l Lane) bool { return l.Expects(m.Name) }) {
			continue
		}
		first := r.Lanes[0].Values[i]
		if slices.ContainsFunc(r.Lanes, func(l Lane) bool { return l.Values[i].Format(m.Unit) != first.Format(m.Unit) }) {
			metrics = append(metrics, i)
		} else if m.Signal != "" || first != 0 {
			alike = append(alike, i)
		}
	}
	if metrics == nil {
		return alike, false
	}
	return metrics, true
}
