package process

import (
	"cmp"
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim/record"
)

type (
	addOptions    = priorityqueue.AddOpts
	priorityQueue = priorityqueue.PriorityQueue[reconcile.Request]
)

// queue wraps a controller's real work queue, so that each addition goes through the gate. Otherwise a handler
// could add the keys of a map in any order, and a worker would take the first before the second was added.
type queue struct {
	realQueue
	// priorityQueue is the same queue, or nil if that is a classic one.
	priorityQueue priorityQueue
	controller    *controller
	limiter       *recordingLimiter
	depth         int
}

var _ priorityQueue = (*queue)(nil)

// recordingLimiter is a rate limiter whose last answer is kept, for the Recording.
type recordingLimiter struct {
	limiter
	last time.Duration
}

func (o *recordingLimiter) When(key reconcile.Request) time.Duration {
	o.last = o.limiter.When(key)
	return o.last
}

func (c *controller) newQueue(own newQueue, rate limiter) *queue {
	q := &queue{controller: c, limiter: &recordingLimiter{limiter: rate}}
	q.realQueue = own("", q.limiter) // one with a name wakes twice a second, to keep metrics
	q.priorityQueue, _ = q.realQueue.(priorityQueue)
	c.Gate.Lock()
	defer c.Gate.Unlock()
	c.queue = q
	return q
}

func (q *queue) Add(key reconcile.Request) { q.AddWithOpts(addOptions{}, key) }

func (q *queue) AddAfter(key reconcile.Request, d time.Duration) {
	q.AddWithOpts(addOptions{After: d}, key)
}

func (q *queue) AddRateLimited(key reconcile.Request) {
	q.AddWithOpts(addOptions{RateLimited: true}, key)
}

func (q *queue) AddWithOpts(o addOptions, keys ...reconcile.Request) {
	c := q.controller
	c.Gate.Lock()
	defer c.Gate.Unlock()
	for _, key := range keys {
		why := c.Gate.Turn.Reason
		c.postLocked(gate.Actor{Group: c.group, Key: c.state(key).name}, func() { q.admit(key, o, why) })
	}
}

func (q *queue) GetWithPriority() (key reconcile.Request, priority int, shutdown bool) {
	if q.priorityQueue != nil {
		return q.priorityQueue.GetWithPriority()
	}
	key, shutdown = q.Get()
	return key, 0, shutdown
}

// Done waits until what the worker has asked for the key is in the queue.
func (q *queue) Done(key reconcile.Request) {
	c := q.controller
	c.Gate.Lock()
	s := c.state(key)
	c.Gate.Unlock()
	// It fails only once the trial is over.
	_ = c.await(withActor(context.Background(), &gate.Actor{Group: c.group, Key: s.name}), "done", func(_ gate.Actor, done func()) {
		s.ending = false
		done()
	})
	q.realQueue.Done(key)
}

// admit adds a key, on the kernel's goroutine.
func (q *queue) admit(key reconcile.Request, o addOptions, why record.Reason) {
	c := q.controller
	c.Gate.Wake(gate.Actor{Group: c.group}, func() { q.add(key, o) })
	if c.recorder.On() {
		cause := c.kernel.Cause()
		c.kernel.DiscountEvent()
		// By then the limiter has been asked, and a worker may have taken the key, but has yet to begin.
		c.kernel.NewTimer(func() {
			c.kernel.SetCause(cause)
			q.recordEnqueue(key, o, why)
		}).First(c.kernel.Now(), 0)
	}
}

func (q *queue) add(key reconcile.Request, o addOptions) {
	switch {
	case q.priorityQueue != nil:
		q.priorityQueue.AddWithOpts(o, key)
	case o.RateLimited:
		q.realQueue.AddRateLimited(key)
	case o.After > 0:
		q.realQueue.AddAfter(key, o.After)
	default:
		q.realQueue.Add(key)
	}
}

func (q *queue) recordEnqueue(key reconcile.Request, o addOptions, why record.Reason) {
	c := q.controller
	s := c.state(key)
	e := record.Event{Type: record.Enqueue, Actor: c.guest.Conn.Name, Name: key.Name, Reason: cmp.Or(why, record.Watched), Wait: record.Time(o.After)}
	if o.RateLimited {
		e.Wait = record.Time(q.limiter.last)
	}
	if s.ending && e.Wait > 0 {
		c.kernel.SetCause(s.ended)
		if o.RateLimited {
			e.Reason = record.Backoff
		} else {
			e.Reason = record.Requeue
		}
	}
	e.Merged, e.Preempts = s.due != 0, e.Wait == 0 && s.timed != 0 && q.priorityQueue != nil
	switch id := c.recorder.Emit(e); {
	case e.Merged && e.Wait == 0:
		s.merged = id
	case e.Merged:
	case e.Wait > 0:
		s.timed, s.timedFor = id, c.kernel.Now()+time.Duration(e.Wait)
	default:
		s.due, s.timed, s.merged = id, 0, 0
	}
	q.reportDepth()
}

// reportDepth reports the queue's depth, if the trial is recorded.
func (q *queue) reportDepth() {
	if c := q.controller; c.recorder != nil {
		depth := q.Len()
		c.guest.AddQueueDepth(depth - q.depth)
		q.depth = depth
	}
}
