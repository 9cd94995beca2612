package record

import "slices"

// Telling returns the places of the metrics in which lanes differ, among the
// headlines and those that are expected. If they differ in none, it returns the
// output's headlines and the counters that are not zero, and false.
func (r *Recording) Telling() (metrics []int, differ bool) {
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
