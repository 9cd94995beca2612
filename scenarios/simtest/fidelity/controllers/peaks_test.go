//go:build fidelity

package controllers

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/cluster"
	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/pool"
)

// scaleUp is an experiment: a pool with its one Pod is asked for three, while the Pod watch lags.
type scaleUp struct {
	operator     pool.Operator
	latency, lag time.Duration
}

// A pass of two creates takes 0.4 s, so with the timer one starts every 1.4 s. The first new Pod
// reaches the cache 0.2 s and a lag after the edit: for each lag here, midway between two passes.
// Each pass until then makes two Pods, and that Pod, 0.2 s ahead of the next, wakes one that makes a third.
func TestDoubleCreatePeaks(t *testing.T) {
	const latency, ms = 200 * time.Millisecond, time.Millisecond
	server := startServer(t)
	var all sync.WaitGroup // they mostly sleep, so more can run at once than t.Parallel would allow
	for _, c := range []struct {
		name     string
		operator pool.Operator
		lag      time.Duration
		peak     int
	}{
		{"cached", pool.Operator{RequeueAfter: time.Second}, 700 * ms, 4},
		{"cached", pool.Operator{RequeueAfter: time.Second}, 2100 * ms, 6},
		{"cached", pool.Operator{RequeueAfter: time.Second}, 3500 * ms, 8},
		{"no timer", pool.Operator{}, 3500 * ms, 4},
		{"fixed names", pool.Operator{RequeueAfter: time.Second, FixedNames: true}, 3500 * ms, 3},
		{"live reads", pool.Operator{RequeueAfter: time.Second, LiveReads: true}, 3500 * ms, 3},
	} {
		all.Go(func() {
			t.Run(fmt.Sprint(c.name, " at ", c.lag), func(t *testing.T) {
				e := scaleUp{c.operator, latency, c.lag}
				onServer, inSimtest, inLane := e.onServer(t, server), e.inSimtest(t), e.inLane(t)
				// A peak follows from the ratios of the times alone. A busy machine can upset those, but less so the longer they are.
				for pace := time.Duration(2); onServer != c.peak && pace <= 8; pace *= 2 {
					t.Logf("the peak on the server is %d: trying again, %d times as slowly", onServer, pace)
					onServer = e.slowed(pace).onServer(t, server)
				}
				if onServer != c.peak || inSimtest != onServer || inLane != onServer {
					t.Errorf("the peak is %d on the server, %d in simtest and %d in the lane, and %d by the mechanism", onServer, inSimtest, inLane, c.peak)
				}
			})
		})
	}
	all.Wait()
}

func (e scaleUp) slowed(times time.Duration) scaleUp {
	e.operator.RequeueAfter, e.latency, e.lag = e.operator.RequeueAfter*times, e.latency*times, e.lag*times
	return e
}

// settle creates the pool and its Pod.
func (e scaleUp) settle(ctx context.Context, c client.Client, web *pool.Pool) error {
	if err := c.Create(ctx, web); err != nil {
		return err
	}
	return e.operator.CreatePod(ctx, c, web, 0)
}

func poolOf(namespace, name string, replicas int) *pool.Pool {
	return &pool.Pool{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: pool.Spec{Replicas: replicas}}
}

// onServer returns the peak, which is how many Pods there are once a pass has seen enough: the operator deletes none.
func (e scaleUp) onServer(t *testing.T, server *cluster.Cluster) int {
	t.Helper()
	web := poolOf(server.Namespace(t), "web", 1)
	must(t, e.settle(t.Context(), server.Client, web))

	started, start := context.WithCancel(context.WithoutCancel(t.Context()))
	sated, sate := context.WithCancel(context.WithoutCancel(t.Context()))
	e.operator.Counted = func(_ *pool.Pool, pods int) {
		start()
		if pods >= 3 {
			sate()
		}
	}
	config := rest.CopyConfig(server.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return slowNetwork{next, e.latency, e.lag} })
	defer operate(t, config, web.Namespace, e.operator)()

	await(t, "the first pass", started.Done())
	time.Sleep(2 * e.latency) // clear of the passes at the start, and of the timer's first
	web.Spec.Replicas = 3
	must(t, server.Client.Update(t.Context(), web))
	await(t, "a pass that sees three Pods", sated.Done())
	return countPods(t, server.Client, web.Namespace)
}

func (e scaleUp) inSimtest(t *testing.T) int {
	t.Helper()
	const restart, edit = 10 * time.Second, 20500 * time.Millisecond
	web := poolOf(metav1.NamespaceDefault, "web", 1)
	result := simtest.Run(t, simtest.Scenario{
		Scheme: pool.Scheme, CRDs: []string{pool.Definition}, Setup: e.operator.Setup, APIOnly: true, Patience: cluster.Patience,
		Latency: e.latency, WatchDelays: []simtest.WatchDelay{{Kind: "Pod", Delay: e.lag}},
		Faults: []simtest.Fault{simtest.Crash(restart)}, // so that, as on the server, the pool is settled before the manager starts
		Steps: []simtest.Step{
			{At: restart / 2, Do: func(ctx context.Context, c client.Client) error {
				return e.settle(ctx, c, web.DeepCopyObject().(*pool.Pool))
			}},
			simtest.Edit(edit, web, func(p *pool.Pool) { p.Spec.Replicas = 3 }),
		},
		Skip: []string{simtest.Converges},
	})
	return countPods(t, result.Reader, web.Namespace)
}

func (e scaleUp) inLane(t *testing.T) int {
	t.Helper()
	design, timer := "cached", "off"
	if e.operator.LiveReads {
		design = "level"
	} else if e.operator.FixedNames {
		design = "cached, guard: names"
	}
	if e.operator.RequeueAfter > 0 {
		timer = e.operator.RequeueAfter.String()
	}
	return runLane(t, parse(t, fmt.Sprintf(`
duration: 1m
plant: {scheduleTime: never}
api: {latency: %s, watchDelay: {Pod: %s}}
controllers: [{type: %s, requeueAfter: %s, resync: off, writeStatus: false}]
timeline: [{at: 0.5s, set: {replicas: 3}}]`, e.latency, e.lag, design, timer)))("replicas.peak")
}
