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

// Worst returns the lane most worth a closer look: of those that failed, if any
// did, the first of the slowest to settle or, in a database, the one that lost
// most writes and then the longest down. A fleet is as slow as its slowest cluster. An unstable plant
// is worse than any that is stable. Under an autoscaler it is the longest overloaded, and then the
// furthest from what was needed.
func (r *Recording) Worst() *Lane {
	measures := []string{r.Output + ".settlingTime"}
	switch {
	case r.IsAutoscaled():
		measures = []string{"downtime", "timeOverloaded", "trackingError"}
	case r.Lanes[0].IsFleet():
		measures = []string{"downtime", "convergeTime.max"}
	case r.MetricIndex("downtime") >= 0:
		measures = []string{"lostWrites", "downtime"}
	}
	badness := func(l *Lane) []Value {
		values := make([]Value, 2, 2+len(measures))
		if l.Summary.Failed {
			values[0] = 1
		}
		if r.IsLinear() && l.Motion != nil && l.Motion.Unstable() {
			values[1] = 1
		}
		for _, name := range measures {
			v, _ := r.Value(l, name)
			values = append(values, v)
		}
		return values
	}
	worst := &r.Lanes[0]
	for i := range r.Lanes {
		if l := &r.Lanes[i]; slices.Compare(badness(l), badness(worst)) > 0 {
			worst = l
		}
	}
	return worst
}
