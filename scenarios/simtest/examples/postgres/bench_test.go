package postgres_test

import (
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/simtest"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// BenchmarkFailover sets five minutes with one failover beside the same under the built-in operator.
func BenchmarkFailover(b *testing.B) {
	lane, err := spec.Parse("failover.yaml", []byte(`
duration: 5m
cluster: {replicas: 3, synchronous: 1}
controllers: [{name: built-in, type: operator}]
timeline: [{at: 1m, failNode: {target: primary, for: 2m}}]
`), spec.Options{})
	if err != nil {
		b.Fatal(err)
	}
	s := scenario(fenced, simtest.FailNode("primary", 2*time.Minute).At(time.Minute))
	s.Duration, s.Settle, s.Skip = 3*time.Minute, 2*time.Minute, []string{simtest.Converges, simtest.Idempotent} // one trial, as long as the lane
	var builtIn, example time.Duration
	for b.Loop() {
		start := time.Now()
		lab.Run(lane, record.Off)
		middle := time.Now()
		if r, err := s.Run(); err != nil || r.Failure != nil || r.Downtime == 0 {
			b.Fatal(r, err)
		}
		builtIn, example = builtIn+middle.Sub(start), example+time.Since(middle)
	}
	b.ReportMetric(example.Seconds()*1000/float64(b.N), "ms/trial")
	b.ReportMetric(example.Seconds()/builtIn.Seconds(), "x-built-in")
}
