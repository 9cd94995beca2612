//go:build fidelity

package queues

import (
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	model "github.com/loopsim/loopsim/sim/kube/workqueue"
)

// realQueue is what the two real queues share. It must be made in a bubble.
type realQueue struct {
	queue workqueue.TypedRateLimitingInterface[int]
	meter *meter
	asks  chan struct{}
	taken chan taken
}

// serve makes the workers' calls of get one after another, so that their order is known.
func serve(t *testing.T, q workqueue.TypedRateLimitingInterface[int], m *meter, get func() (key, priority int, shutdown bool)) realQueue {
	r := realQueue{q, m, make(chan struct{}, operations), make(chan taken, operations)}
	began := time.Now()
	go func() {
		for range r.asks {
			if key, priority, shutdown := get(); !shutdown {
				r.taken <- taken{key, model.Priority(priority), time.Since(began)}
			}
		}
	}()
	t.Cleanup(func() {
		close(r.asks)
		q.ShutDown()
	})
	return r
}

func (r realQueue) forget(key int)       { r.queue.Forget(key) }
func (r realQueue) ask()                 { r.asks <- struct{}{} }
func (r realQueue) done(key int)         { r.queue.Done(key) }
func (r realQueue) pass(d time.Duration) { time.Sleep(d) }

func (r realQueue) look() observation {
	synctest.Wait()
	seen := r.meter.read()
	for seen.Len = r.queue.Len(); len(r.taken) > 0; {
		seen.Taken = append(seen.Taken, <-r.taken)
	}
	return seen
}

type classicQueue struct{ realQueue }

func realClassic(t *testing.T) queue {
	m := new(meter)
	q := workqueue.NewTypedRateLimitingQueueWithConfig(workqueue.DefaultTypedControllerRateLimiter[int](), workqueue.TypedRateLimitingQueueConfig[int]{Name: "classic", MetricsProvider: m})
	return classicQueue{serve(t, q, m, func() (int, int, bool) {
		key, shutdown := q.Get()
		return key, int(model.Normal), shutdown
	})}
}

func (q classicQueue) add(key int, after time.Duration, _ model.Priority) {
	if after == 0 { // AddAfter would count a retry
		q.queue.Add(key)
	} else {
		q.queue.AddAfter(key, after)
	}
}

func (q classicQueue) retry(key int, _ model.Priority) { q.queue.AddRateLimited(key) }

type priorityQueue struct {
	realQueue
	priorities priorityqueue.PriorityQueue[int]
}

func realPriority(t *testing.T) queue {
	m := new(meter)
	q := priorityqueue.New("priority", func(o *priorityqueue.Opts[int]) { o.MetricProvider = m })
	return priorityQueue{serve(t, q, m, q.GetWithPriority), q}
}

func (q priorityQueue) add(key int, after time.Duration, p model.Priority) {
	q.priorities.AddWithOpts(priorityqueue.AddOpts{After: after, Priority: new(int(p))}, key)
}

func (q priorityQueue) retry(key int, p model.Priority) {
	q.priorities.AddWithOpts(priorityqueue.AddOpts{RateLimited: true, Priority: new(int(p))}, key)
}
