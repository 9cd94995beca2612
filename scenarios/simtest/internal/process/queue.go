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
	addition = priorityqueue.AddOpts
	ranked   = priorityqueue.PriorityQueue[reconcile.Request]
)

// queue is a controller's real one, with each addition made at the gate. A handler adds the
// keys of a map in any order, and a worker would take the first before the second is there.
type queue struct {
	realQueue
	// ranked is the same queue, or nil if that is a classic one.
	ranked     ranked
	controller *controller
	limiter    *overheard
	depth      int
}

var _ ranked = (*queue)(nil)

// overheard is a rate limiter whose last answer is kept, for the Recording.
type overheard struct {
	limiter
	last time.Duration
}

func (o *overheard) When(key reconcile.Request) time.Duration {
	o.last = o.limiter.When(key)
	return o.last
}

func (c *controller) newQueue(own newQueue, rate limiter) *queue {
	q := &queue{controller: c, limiter: &overheard{limiter: rate}}
	q.realQueue = own("", q.limiter) // one with a name wakes twice a second, to keep metrics
	q.ranked, _ = q.realQueue.(ranked)
	c.Gate.Lock()
	defer c.Gate.Unlock()
	c.queue = q
	return q
}

func (q *queue) Add(key reconcile.Request) { q.AddWithOpts(addition{}, key) }

func (q *queue) AddAfter(key reconcile.Request, d time.Duration) {
	q.AddWithOpts(addition{After: d}, key)
}

func (q *queue) AddRateLimited(key reconcile.Request) {
	q.AddWithOpts(addition{RateLimited: true}, key)
}

func (q *queue) AddWithOpts(o addition, keys ...reconcile.Request) {
	c := q.controller
	c.Gate.Lock()
	defer c.Gate.Unlock()
	for _, key := range keys {
		why := c.Gate.Turn.Reason
		c.postLocked(gate.Actor{Group: c.group, Key: c.state(key).name}, func() { q.admit(key, o, why) })
	}
}

func (q *queue) GetWithPriority() (key reconcile.Request, priority int, shutdown bool) {
	if q.ranked != nil {
		return q.ranked.GetWithPriority()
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
func (q *queue) admit(key reconcile.Request, o addition, why record.Reason) {
	c := q.controller
	c.Gate.Wake(gate.Actor{Group: c.group}, func() { q.add(key, o) })
	if c.recorder.On() {
		cause := c.kernel.Cause()
		c.kernel.Waive()
		// By then the limiter has been asked, and a worker may have taken the key, but has yet to begin.
		c.kernel.NewTimer(func() {
			c.kernel.SetCause(cause)
			q.note(key, o, why)
		}).First(c.kernel.Now(), 0)
	}
}

func (q *queue) add(key reconcile.Request, o addition) {
	switch {
	case q.ranked != nil:
		q.ranked.AddWithOpts(o, key)
	case o.RateLimited:
		q.realQueue.AddRateLimited(key)
	case o.After > 0:
		q.realQueue.AddAfter(key, o.After)
	default:
		q.realQueue.Add(key)
	}
}

func (q *queue) note(key reconcile.Request, o addition, why record.Reason) {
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
	e.Merged, e.Preempts = s.due != 0, e.Wait == 0 && s.timed != 0 && q.ranked != nil
	switch id := c.recorder.Emit(e); {
	case e.Merged && e.Wait == 0:
		s.merged = id
	case e.Merged:
	case e.Wait > 0:
		s.timed, s.timedFor = id, c.kernel.Now()+time.Duration(e.Wait)
	default:
		s.due, s.timed, s.merged = id, 0, 0
	}
	q.measure()
}

// measure tells of the queue's depth, if anyone is listening.
func (q *queue) measure() {
	if c := q.controller; c.recorder != nil {
		depth := q.Len()
		c.guest.AddQueueDepth(depth - q.depth)
		q.depth = depth
	}
}
