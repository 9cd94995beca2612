package study_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/study"
	"github.com/loopsim/loopsim/sim/analysis"
	"github.com/loopsim/loopsim/sim/record"
)

// FuzzMatrices checks that any plant in state space is refused, or gives results that are numbers.
func FuzzMatrices(f *testing.F) {
	f.Add(0.0, 1.0, -1.0, -0.4, 1.0, 0.0, 0.1, 0.05, true)
	f.Add(1e5, 0.0, 0.0, -1e-9, 0.0, 1e20, 0.0, 1e-9, false)
	f.Fuzz(func(t *testing.T, a11, a12, a21, a22, b, c, q, noise float64, kalman bool) {
		text := loop(fmt.Sprintf("a: [[%g, %g], [%g, %g]], b: [%g, 1], c: [1, %g], initial: [0, 1], noise: {covariance: [[%g, 0], [0, 1]]}", a11, a12, a21, a22, b, c, q), "kp: 1, ki: 0.1")
		sensor := fmt.Sprintf("sensors.output={period: 1s, delay: 2s, noise: %g, filter: %s}", noise, map[bool]string{true: "kalman", false: "none"}[kalman])
		s, err := spec.Parse("test.yaml", []byte(text), spec.Options{Set: []string{sensor, "duration=10s"}})
		if err != nil {
			return
		}
		values, finding := lab.Run(s, record.Off).Lanes[0].Values, study.Analyze(s).Lanes[0]
		for _, m := range analysis.Measures {
			value, _ := m.Of(&finding)
			values = append(values, record.Value(value))
		}
		for i, v := range values {
			if math.IsNaN(float64(v)) || math.IsInf(float64(v), -1) {
				t.Errorf("value %d is %v for %s with %s", i, v, text, sensor)
			}
		}
		if _, err := json.Marshal(finding.Structure); err != nil {
			t.Errorf("%v for %s with %s", err, text, sensor)
		}
	})
}
