package manager

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/workqueue"
	"github.com/loopsim/loopsim/sim/record"
)

// Reconciler is level-triggered code. It receives the key of an object, but not
// what happened to the object.
type Reconciler interface {
	Reconcile(ctx *client.Context, key kube.Key) (Result, error)
}

// Result says when to reconcile again if no event arrives. It is ignored if the
// reconcile failed, because the key then backs off.
type Result struct{ RequeueAfter time.Duration }

// Terminal marks an error as not worth a retry.
func Terminal(err error) error {
	if err == nil {
		return nil
	}
	return terminalError{err}
}

type terminalError struct{ error }

func (e terminalError) Unwrap() error { return e.error }

// QueueType picks a work queue, and the rate limiter that comes with it.
type QueueType string

// The queues.
const (
	PriorityQueue QueueType = "priority"
	ClassicQueue  QueueType = "classic"
)

// Options say how a reconciler is run. The zero value is one worker on the
// priority queue.
type Options struct {
	Workers int
	Queue   QueueType
	Backoff workqueue.Backoff
	// Coalesce delays the reconcile that an event triggers, so that later events
	// within that time share the reconcile.
	Coalesce time.Duration
	// Predicates pick the events that queue a key.
	Predicates Predicates
}

// Fields declares the options of a reconciler that can watch the given kinds.
func (o *Options) Fields(kinds ...*kube.Kind) []decl.Field {
	return o.FieldsUpTo(workqueue.LongestBackoff, kinds...)
}

// FieldsUpTo is like Fields, with another default for the longest backoff.
func (o *Options) FieldsUpTo(longest string, kinds ...*kube.Kind) []decl.Field {
	return []decl.Field{
		decl.Option("coalesce", decl.DurationOrOff(&o.Coalesce), "0s", "Delays the reconcile after an event by this long, so that later events share the same reconcile."),
		decl.Option("workers", decl.Count(&o.Workers, 1, 1000), "1", "How many reconciles may run at once. One key is never reconciled by two workers at once."),
		decl.Option("queue", decl.Word(&o.Queue, PriorityQueue, ClassicQueue), "priority",
			"The work queue: controller-runtime's, where an event cancels a key's pending timer, or client-go's, where the timer remains."),
		decl.Section("backoff", o.Backoff.TypeUpTo(longest), "The wait after a failed reconcile, which doubles with each consecutive failure."),
		decl.Section("predicate", o.Predicates.Type(kinds), "With generation, updates that change only a status do not trigger a reconcile. A single value applies to every watched kind."),
	}
}

// Controller is a reconciler with its queue and its workers. Its methods say
// what queues a key.
type Controller struct {
	manager    *Manager
	host       *Host
	reconciler Reconciler
	options    Options
	queue      workqueue.Queue[kube.Key]
	limiter    *workqueue.Limiter[kube.Key]
	workers    *pool
	primary    *kube.Kind
	depth      int
	timing     *timing
	// These fields are set only if the process is tracked. filledBy is why a key was
	// queued when the queue was last empty, and filledAt is when.
	tasks    map[kube.Key]*task
	busy     []*task
	filledBy record.Reason
	filledAt time.Duration
}

// Reconcile returns a controller that runs r on each queued key.
func (m *Manager) Reconcile(r Reconciler, o Options) *Controller {
	c := &Controller{manager: m, host: m.host, reconciler: r, options: o}
	if k := m.host.kernel; o.Queue == ClassicQueue {
		c.queue, c.limiter = workqueue.NewClassic[kube.Key](k, c.queueChanged), workqueue.NewClassicLimiter[kube.Key](o.Backoff)
	} else {
		c.queue, c.limiter = workqueue.NewPriority[kube.Key](k, c.queueChanged), workqueue.NewLimiter[kube.Key](o.Backoff)
	}
	c.workers = m.newPool(max(o.Workers, 1), c.next)
	m.controllers = append(m.controllers, c)
	m.onRun = append(m.onRun, c.queueChanged)
	m.onStop = append(m.onStop, c.queue.Stop)
	return c
}

func (c *Controller) queueChanged() {
	c.host.addQueueDepth(c.queue.Depth() - c.depth)
	c.depth = c.queue.Depth()
	c.workers.wakeWorkers(c.queue.Available())
}

// next reconciles one key, if one is due, and requeues it according to the result.
func (c *Controller) next(ctx *client.Context) bool {
	item, ok := c.queue.Get()
	if !ok {
		return false
	}
	key := item.Key
	reconcileID := c.host.beginReconcile(ctx, key.Name, item.Cause)
	began := c.timing.begin()
	t := c.host.task(&c.tasks, c, key)
	c.track(ctx, t)
	result, err := c.reconciler.Reconcile(ctx, key)
	c.timing.end(began, result, err)
	ctx.EndReconcile()
	c.host.endReconcile(reconcileID, key.Name, err)
	c.untrack(t, err)

	if err == nil {
		c.limiter.Forget(key)
		if result.RequeueAfter > 0 {
			c.enqueue(key, result.RequeueAfter, item.Priority, record.Requeue)
		}
	} else if !errors.As(err, new(terminalError)) {
		c.enqueue(key, c.limiter.When(key, ctx.Now()), item.Priority, record.Backoff)
	}
	c.queue.Done(key)
	return true
}

func (c *Controller) enqueue(key kube.Key, after time.Duration, p workqueue.Priority, why record.Reason) {
	h := c.host
	if h.recorder == nil {
		c.queue.Add(key, after, p)
		return
	}
	cause := h.kernel.Cause()
	id := h.recorder.EmitCause(record.Event{Type: record.Enqueue, Actor: h.Conn.Name, Name: key.Name, Reason: why, Wait: record.Time(after)})
	timed := c.queue.Timed(key)
	if c.depth <= 1 && after == 0 {
		c.filledBy, c.filledAt = why, h.kernel.Now()
	}
	changed := c.queue.Add(key, after, p)
	if changed {
		h.task(&c.tasks, c, key).enqueued(after, why)
	}
	h.recorder.Queued(id, !changed, timed && !c.queue.Timed(key))
	h.kernel.SetCause(cause)
}
