//go:build fidelity

package queues

import (
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	model "github.com/loopsim/loopsim/sim/kube/workqueue"
)

// modelQueue is the model's, and its [model.Meter].
type modelQueue struct {
	t       *testing.T
	kernel  *sim.Kernel
	queue   model.Queue[int]
	limiter *model.Limiter[int]
	// classic leaves keys that are processing out of its length.
	classic bool
	waiting int
	wake    *sim.Timer
	seen    observation
}

// defaultBackoff returns what a scenario gets if it sets none.
func defaultBackoff() (b model.Backoff) {
	decl.SetDefaults(b.Type().Fields())
	return b
}

func modelClassic(t *testing.T) queue {
	q := newModelQueue(t, model.NewClassic[int], model.NewClassicLimiter[int](defaultBackoff()))
	q.classic = true
	return q
}

func modelPriority(t *testing.T) queue {
	return newModelQueue(t, model.NewPriority[int], model.NewLimiter[int](defaultBackoff()))
}

func newModelQueue(t *testing.T, build func(*sim.Kernel, func()) model.Queue[int], limiter *model.Limiter[int]) *modelQueue {
	q := &modelQueue{t: t, kernel: sim.New(1), limiter: limiter}
	q.wake = q.kernel.NewTimer(q.serve)
	q.queue = build(q.kernel, func() { q.wake.After(0) })
	q.queue.Measure(q)
	return q
}

func (q *modelQueue) serve() {
	for ; q.waiting > 0; q.waiting-- {
		item, ok := q.queue.Get()
		if !ok {
			return
		}
		q.seen.Taken = append(q.seen.Taken, taken{item.Key, item.Priority, q.kernel.Now()})
	}
}

func (q *modelQueue) add(key int, after time.Duration, p model.Priority) { q.queue.Add(key, after, p) }

func (q *modelQueue) retry(key int, p model.Priority) {
	q.queue.Add(key, q.limiter.When(key, q.kernel.Now()), p)
}

func (q *modelQueue) forget(key int) { q.limiter.Forget(key) }

func (q *modelQueue) ask() {
	q.waiting++
	q.wake.After(0)
}

func (q *modelQueue) done(key int) { q.queue.Done(key) }

func (q *modelQueue) pass(d time.Duration) {
	if err := q.kernel.Run(q.kernel.Now() + d); err != nil {
		q.t.Fatal(err)
	}
}

func (q *modelQueue) look() observation {
	q.pass(0)
	seen := q.seen
	q.seen = observation{}
	seen.Len, seen.Depth = q.queue.Depth(), q.queue.Depth()
	if q.classic {
		seen.Len = q.queue.Available()
	}
	return seen
}

func (q *modelQueue) Added()                     { q.seen.Adds++ }
func (q *modelQueue) Delayed()                   { q.seen.Retries++ }
func (q *modelQueue) Taken(waited time.Duration) { q.seen.Waits = append(q.seen.Waits, waited) }
