package study_test

import (
	"fmt"

	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/scenarios/study"
)

// An integrator with a gain of 1 crosses over at 1 rad/s, so it oscillates once its delay
// reaches π/2 seconds.
func ExampleAnalyze() {
	for _, delay := range []string{"1s", "2s"} {
		text := "{duration: 1m, plant: {linear: {num: [1], den: [1, 0], delay: " + delay + "}}, controllers: [{type: pid, kp: 1, period: 100ms}]}"
		s, err := spec.Parse("loop.yaml", []byte(text), spec.Options{})
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(delay, "stable:", study.Analyze(s).Lanes[0].Stable)
	}
	// Output:
	// 1s stable: true
	// 2s stable: false
}
