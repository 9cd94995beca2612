//go:build fidelity

package autoscaler

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// runModel runs an hpa lane under a load in millicores, and returns the counts that it sets.
// Its metric is some time late. A request a second costs one millicore.
func runModel(t *testing.T, s setup, period, delay time.Duration, load int, timeline ...string) record.Series {
	t.Helper()
	tolerance := 0.1
	if s.realPods() != s.replicas { // the real ratio is then the count that is needed, and never near 1
		tolerance = 0
	}
	text := fmt.Sprintf(`
duration: 15m
cluster: {replicas: %d}
plant: {podStart: 1s}
traffic: {rate: %d/s, capacity: 1000/s, limit: 10000%%}
sensors: {cpu: {period: 1s, window: 1s, delay: %s}}
controllers: [{type: hpa, period: %s, tolerance: %v, warmUp: 0s, request: 1, manifest: %s}]
timeline: [%s]
`, s.replicas, load, delay, period, tolerance, s.manifest(), strings.Join(timeline, ", "))
	scenario, err := spec.Parse("lane.yaml", []byte(text), spec.Options{})
	must(t, err)
	r := lab.Run(scenario, record.SignalsOnly)
	if why := r.Lanes[0].Stopped; why != "" {
		t.Fatalf("the lane was stopped: %s", why)
	}
	return r.Series(&r.Lanes[0], "desired")
}

// modelCounts returns the count after each step. The lane reconciles once a minute, and each
// load begins just after the reconcile before. A Pod that replaces another within the
// metric's delay has no metric.
func modelCounts(t *testing.T, c countCase) (counts []int) {
	t.Helper()
	var timeline []string
	for i, load := range c.loads[1:] {
		timeline = append(timeline, fmt.Sprintf("{at: %ds, changeTraffic: %d/s}", 60*i+5, load))
	}
	for i := range c.missing {
		timeline = append(timeline, fmt.Sprintf("{at: %ds, deletePod: db-%d}", 60*(len(c.loads)-1)-10, i))
	}
	desired := runModel(t, c.setup, time.Minute, 30*time.Second, c.loads[0], timeline...)
	for i := range c.loads {
		counts = append(counts, int(desired.At(record.FromSeconds(float64(60*i+1)))))
	}
	return counts
}

// modelHold returns how long after its first reconcile the lane next changes the count, and to what.
func modelHold(t *testing.T, c holdCase) (time.Duration, int) {
	t.Helper()
	for _, p := range runModel(t, c.setup, time.Second, 0, c.then) {
		if held := time.Duration(p.At).Truncate(time.Second); held > 0 {
			return held, int(p.Value)
		}
	}
	t.Fatal("the lane never changed the count")
	return 0, 0
}
