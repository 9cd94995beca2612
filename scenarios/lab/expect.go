package lab

import (
	"slices"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// tolerance is half the last decimal that a metric keeps.
const tolerance = 0.5e-9

func checkExpectations(expected []spec.Expectation, metrics []record.Metric, lane *record.Lane) []record.Expectation {
	var results []record.Expectation
	for i := range expected {
		x := &expected[i]
		result := record.Expectation{Metric: x.Metric, Want: x.Want()}
		if x.Metric == record.Violates {
			result.Got = record.Value(len(lane.Violations))
			result.OK = slices.Equal(slices.Sorted(slices.Values(lane.Broken())), x.Violates)
		} else {
			result.Got = lane.Values[slices.IndexFunc(metrics, func(m record.Metric) bool { return m.Name == x.Metric })]
			result.OK = x.AtLeast-tolerance <= float64(result.Got) && float64(result.Got) <= x.AtMost+tolerance
		}
		results = append(results, result)
	}
	return results
}
