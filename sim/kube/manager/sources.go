package manager

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/kube/workqueue"
	"github.com/loopsim/loopsim/sim/record"
)

// watch calls handler on the events of a kind that a predicate lets through.
func (m *Manager) watch(kind *kube.Kind, keep Predicate, handler func(informer.Event)) {
	h := m.host
	h.informer(kind).Handle(func(e informer.Event) {
		if keep == nil || keep(e) {
			handler(e)
			return
		}
		filtered := h.recorder.Emit(record.Event{
			Type: record.Filter, Actor: h.Conn.Name, Reason: e.Via,
			Verb: string(e.Type), Kind: kind.Name, Name: e.Object.Name, Version: e.Object.ResourceVersion,
		})
		h.Conn.Missed(e.Type, e.Old, e.Object, record.Filter, e.Via, filtered)
	})
}

// wakeOn is watch, for a handler that queues work.
func (m *Manager) wakeOn(kind *kube.Kind, keep Predicate, handler func(informer.Event)) {
	m.wakesOn = append(m.wakesOn, kind)
	m.watch(kind, keep, handler)
}

// Inform keeps a cache of a kind, without queueing anything on its events.
func (m *Manager) Inform(kind *kube.Kind) { m.watch(kind, nil, func(informer.Event) {}) }

// For queues an object of a kind whenever it changes, and each one at the start.
func (c *Controller) For(kind *kube.Kind) *Controller {
	c.primary = kind
	c.manager.wakeOn(kind, c.options.Predicates.of(kind), func(e informer.Event) { c.enqueueForEvent(e, e.Object.Key) })
	c.manager.onRun = append(c.manager.onRun, func() {
		if !c.manager.cold { // after a cold start, the initial list has already queued every key
			c.enqueueAll(workqueue.Low, record.Listed)
		}
	})
	return c
}

// Owns queues the owner of an object of a kind whenever that object changes. Call
// it after For.
func (c *Controller) Owns(kind *kube.Kind) *Controller {
	c.manager.wakeOn(kind, c.options.Predicates.of(kind), func(e informer.Event) {
		if e.Object.Controller().Kind == c.primary.Name {
			c.enqueueForEvent(e, e.Object.OwnerKey())
		}
		if e.Old != nil && e.Old.Controller().Kind == c.primary.Name && e.Old.OwnerKey() != e.Object.OwnerKey() {
			c.enqueueForEvent(e, e.Old.OwnerKey())
		}
	})
	return c
}

// Watches queues the keys that an object of another kind maps to, before and after
// each change to it.
func Watches[Spec, Status comparable](c *Controller, t kube.Type[Spec, Status], keys func(kube.Resource[Spec, Status]) []kube.Key) {
	c.manager.wakeOn(t.Kind, c.options.Predicates.of(t.Kind), func(e informer.Event) {
		mapped := keys(t.View(e.Object))
		var before []kube.Key
		if e.Old != nil && e.Old != e.Object {
			before = keys(t.View(e.Old))
		}
		if !slices.Equal(before, mapped) {
			mapped = append(before, mapped...)
		}
		for _, key := range mapped {
			c.enqueueForEvent(e, key)
		}
	})
}

func (c *Controller) enqueueForEvent(e informer.Event, key kube.Key) {
	if e.Unchanged() {
		c.enqueue(key, 0, workqueue.Low, e.Via)
	} else {
		c.enqueue(key, c.options.Coalesce, workqueue.Normal, e.Via)
	}
}

// Resync queues every object once per period, bypassing predicates and backoff. A
// period of zero disables it. Call it after For.
func (c *Controller) Resync(period time.Duration) *Controller {
	if period > 0 {
		c.every(period, func() { c.enqueueAll(workqueue.Normal, record.Resync) })
	}
	return c
}

// Poll queues the zero key at the start and then once a period, for a
// reconciler that watches nothing.
func (c *Controller) Poll(period time.Duration) *Controller {
	tick := func() { c.enqueue(kube.Key{}, 0, workqueue.Normal, record.Tick) }
	c.manager.onRun = append(c.manager.onRun, tick)
	c.every(period, tick)
	c.manager.polls = true
	return c
}

// Feed is a source of keys to reconcile, other than a watch. It calls wake until
// the function that it returns is called.
type Feed func(wake func(kube.Key)) (stop func())

// WakeOn queues the keys from a feed, or the zero key if the controller has no
// For. A nil feed is ignored.
func (c *Controller) WakeOn(feed Feed) *Controller { return c.wakeOn(feed, record.Sampled) }

// WakeOnCommands is like WakeOn, for a feed of what a person has asked for.
func (c *Controller) WakeOnCommands(feed Feed) *Controller { return c.wakeOn(feed, record.Commanded) }

func (c *Controller) wakeOn(feed Feed, why record.Reason) *Controller {
	if feed == nil {
		return c
	}
	stop := feed(func(key kube.Key) {
		if c.primary == nil {
			key = kube.Key{}
		}
		c.enqueue(key, 0, workqueue.Normal, why)
	})
	c.manager.onStop = append(c.manager.onStop, stop)
	return c
}

func (c *Controller) every(period time.Duration, tick func()) {
	m := c.manager
	m.tick, m.period = c.host.kernel.Every(period, tick), period
	m.onStop = append(m.onStop, m.tick.Stop)
}

func (c *Controller) enqueueAll(p workqueue.Priority, why record.Reason) {
	objects := c.host.informer(c.primary).Objects(nil)
	c.host.kernel.Scanned(len(objects))
	for _, o := range objects {
		c.enqueue(o.Key, 0, p, why)
	}
}
