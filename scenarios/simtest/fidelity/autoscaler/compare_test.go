//go:build fidelity

package autoscaler

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
)

func TestTheAutoscalerScalesAsTheRealOne(t *testing.T) {
	c := cluster.Start(t, cluster.Options{})
	requests, tests := map[string]chan metricsRequest{}, map[string]func(*testing.T){}
	add := func(s setup, compare func(*testing.T, *realAutoscaler)) {
		a := newRealAutoscaler(t, c, s)
		requests[a.namespace] = a.requests
		tests[s.name] = func(t *testing.T) {
			a.await(t)
			compare(t, a)
		}
	}
	for _, counts := range countCases {
		add(counts.setup, counts.compare)
	}
	for _, hold := range holdCases {
		add(hold.setup, hold.compare)
	}
	// Each autoscaler needs a worker of its own, which waits for the test's answer.
	c.RunControllersWith(t, []string{
		"--master=" + serveMetrics(t, c.Config, requests), "--horizontal-pod-autoscaler-sync-period=200ms", "--concurrent-horizontal-pod-autoscaler-syncs=50",
	}, "horizontal-pod-autoscaler-controller")

	// The cases mostly sleep, and t.Parallel would run only one for each core.
	var running sync.WaitGroup
	for name, test := range tests {
		running.Go(func() { t.Run(name, test) })
	}
	running.Wait()
}

func (c countCase) compare(t *testing.T, a *realAutoscaler) {
	var counts []int
	before, wait := c.replicas, time.Second
	for i, load := range c.loads {
		missing := 0
		if i == len(c.loads)-1 {
			missing = c.missing
		}
		time.Sleep(wait) // for the short periods to end; a longer sleep changes nothing
		after := a.reconcile(t, load, missing).replicas
		wait = time.Second
		if after > before {
			wait = max(wait, c.period)
		}
		counts, before = append(counts, after), after
	}
	if model := modelCounts(t, c); !slices.Equal(counts, c.want) || !slices.Equal(model, c.want) {
		t.Errorf("the real controller set %v and the model %v, want %v", counts, model, c.want)
	}
}

// The real hold ended between the last reconcile that kept the count and the first that changed
// it. A busy machine only widens that interval, in which the model's hold must end.
func (c holdCase) compare(t *testing.T, a *realAutoscaler) {
	held, replicas := modelHold(t, c)
	first := a.reconcile(t, c.first, 0)
	kept, next := first, first
	for next.replicas == first.replicas {
		if next.from.Sub(first.to) > held {
			t.Fatalf("the real controller kept %d for over %s, and the model for %s", first.replicas, next.from.Sub(first.to), held)
		}
		kept = next
		next = a.reconcile(t, c.then, 0)
	}
	least, most := kept.from.Sub(first.to), next.to.Sub(first.from)
	t.Logf("the real controller held for between %s and %s", least, most)
	if next.replicas != replicas || most < held {
		t.Errorf("the real controller went to %d within %s, and the model to %d after %s", next.replicas, most, replicas, held)
	}
}
