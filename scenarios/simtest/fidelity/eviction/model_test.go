//go:build fidelity

package eviction

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// modelOutcome returns the state after some steps. The model's Nodes do not show their taints,
// but a node has one if and only if a Pod with a long toleration is evicted from it in the end.
func modelOutcome(t *testing.T, taken []step) outcome {
	t.Helper()
	return outcome{Tainted: modelEvictions(t, taken, 30*time.Minute), Evicted: modelEvictions(t, taken, 0)}
}

// modelEvictions takes the steps two minutes apart, and returns the nodes whose Pods are evicted within an hour.
func modelEvictions(t *testing.T, taken []step, toleration time.Duration) (evicted []string) {
	t.Helper()
	const gap = 2 * time.Minute
	var timeline []string
	for i, s := range taken {
		if s.fails == "" {
			continue
		}
		down := 2 * time.Hour
		if later := slices.IndexFunc(taken[i:], func(next step) bool { return slices.Contains(next.returns, s.fails) }); later >= 0 {
			down = time.Duration(later) * gap
		}
		timeline = append(timeline, fmt.Sprintf("{at: %s, failNode: {target: %s, for: %s}}", time.Duration(i)*gap, s.fails, down))
	}
	text := fmt.Sprintf("{duration: 1h, cluster: {replicas: %d}, plant: {nodes: %[1]d, evictAfter: %s}, controllers: [level], timeline: [%s]}",
		len(nodes), toleration, strings.Join(timeline, ", "))
	scenario, err := spec.Parse("outage.yaml", []byte(text), spec.Options{})
	must(t, err)
	lane := lab.Run(scenario, record.Full).Lanes[0]
	for _, e := range lane.Events {
		if e.Type == record.Change && e.Actor == "node controller" && lane.Version(e.Version).Terminating {
			evicted = append(evicted, lane.Version(e.Version).Node)
		}
	}
	slices.Sort(evicted)
	return slices.Compact(evicted)
}
