package traffic

import (
	"math"
	"testing"
	"time"

	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// servedBy returns a load on Pods that can each serve 100 requests a second.
func servedBy(t *testing.T, pods int, rate float64) *Traffic {
	k := sim.New(1)
	t.Cleanup(k.Close)
	load := New(k, &Config{Rate: rate, Capacity: 100, Limit: 1, Timeout: time.Second, BurstCPU: 0.5, BurstFor: time.Minute})
	for i := range pods {
		load.ContainerChanged(nodes.State{UID: kube.UID(i + 1), Running: true, Serving: true})
	}
	return load
}

func runUntil(t *testing.T, load *Traffic, second time.Duration) {
	t.Helper()
	if err := load.kernel.Run(second * time.Second); err != nil {
		t.Fatal(err)
	}
}

// An M/M/1 queue has a utilization of λ/μ, and a mean latency of 1/(μ − λ).
func TestEachPodIsAnMM1Queue(t *testing.T) {
	for pods, want := range map[int]Vitals{
		8: {Rate: 200, Utilization: 0.25, Latency: 1.0 / 75},
		4: {Rate: 200, Utilization: 0.5, Latency: 1.0 / 50},
		2: {Rate: 200, Utilization: 1, Latency: 1, Overloaded: true},
		1: {Rate: 200, Utilization: 1, Latency: 1, Overloaded: true},
		0: {Rate: 200, Latency: 1, Overloaded: true},
	} {
		if got := servedBy(t, pods, 200).Vitals; got != want {
			t.Errorf("with %d Pods: got %+v, want %+v", pods, got, want)
		}
	}
}

func TestAStartingPodUsesExtraCPU(t *testing.T) {
	load := servedBy(t, 1, 50)
	load.ContainerChanged(nodes.State{UID: 2, Running: true})
	load.ContainerChanged(nodes.State{UID: 2, Running: true, Serving: true})
	if want := (0.25 + 0.75) / 2; load.Utilization != want {
		t.Errorf("during the burst the CPU is %v, want %v", load.Utilization, want)
	}
	runUntil(t, load, 60)
	if load.Utilization != 0.25 {
		t.Errorf("after the burst the CPU is %v, want 0.25", load.Utilization)
	}
}

func TestTheLoadFollowsItsShape(t *testing.T) {
	for name, c := range map[string]struct {
		start func(*Traffic)
		want  func(second float64) float64
	}{
		"ramp":  {func(l *Traffic) { l.Change(300, 100*time.Second) }, func(s float64) float64 { return min(100+2*s, 300) }},
		"spike": {func(l *Traffic) { l.Spike(300, 50*time.Second) }, func(s float64) float64 { return 300 - 200*min(math.Floor(s/50), 1) }},
		"wave":  {func(l *Traffic) { l.Wave(300, time.Minute, sim.Never) }, func(s float64) float64 { return 200 - 100*math.Cos(2*math.Pi*s/60) }},
	} {
		load := servedBy(t, 1, 100)
		c.start(load)
		for second := time.Duration(0); second < 130; second += 7 {
			runUntil(t, load, second)
			if want := c.want(float64(second)); math.Abs(load.Rate-want) > 1 { // half a step of the staircase is under 1
				t.Errorf("%s: the rate at %d s is %v, want %v", name, second, load.Rate, want)
			}
		}
	}
}

func TestNeedsRoundsUpButIgnoresRoundingErrors(t *testing.T) {
	config := Config{Capacity: 100}
	for rate, want := range map[float64]int{0: 0, 57: 1, 171: 3, 172: 4} {
		if got := config.Needs(rate, 0.57); got != want {
			t.Errorf("%v requests a second need %d Pods at 57%%, want %d", rate, got, want)
		}
	}
}
