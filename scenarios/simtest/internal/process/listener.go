package process

import (
	"context"
	"slices"
	"time"

	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/record"
)

// latch is a channel that is closed when something has happened.
type latch chan struct{}

func (latch) Name() string            { return "informer" }
func (m latch) Done() <-chan struct{} { return m }

func (m latch) reached() bool {
	select {
	case <-m:
		return true
	default:
		return false
	}
}

// informerHandle is one runnable's view of a store.
type informerHandle struct {
	store *store
	form  client.Object
	actor gate.Actor
}

func (h *informerHandle) HasSynced() bool                          { return h.store.synced.reached() }
func (h *informerHandle) HasSyncedChecker() toolscache.DoneChecker { return h.store.synced }
func (h *informerHandle) IsStopped() bool                          { return h.store.cache.ctx.Err() != nil }

func (h *informerHandle) AddIndexers(toolscache.Indexers) error {
	err := apiserver.Unsupported("AddIndexers: use IndexField")
	h.store.cache.halt(err)
	return err
}

func (h *informerHandle) AddEventHandler(handler toolscache.ResourceEventHandler) (toolscache.ResourceEventHandlerRegistration, error) {
	return h.AddEventHandlerWithOptions(handler, toolscache.HandlerOptions{})
}

func (h *informerHandle) AddEventHandlerWithResyncPeriod(handler toolscache.ResourceEventHandler, period time.Duration) (toolscache.ResourceEventHandlerRegistration, error) {
	return h.AddEventHandlerWithOptions(handler, toolscache.HandlerOptions{ResyncPeriod: &period})
}

func (h *informerHandle) AddEventHandlerWithOptions(handler toolscache.ResourceEventHandler, o toolscache.HandlerOptions) (toolscache.ResourceEventHandlerRegistration, error) {
	s := h.store
	l := &listener{informerHandle: h, handler: handler, wakeup: make(chan struct{}, 1), caughtUp: make(latch)}
	go l.run()
	return l, s.cache.await(withActor(context.Background(), &h.actor), "listen "+s.kind.GVK.String(), func(_ gate.Actor, done func()) {
		s.listeners = append(s.listeners, l)
		if s.synced.reached() {
			l.replay(kube.Added, record.Listed)
		}
		if o.ResyncPeriod != nil && *o.ResyncPeriod > 0 {
			s.cache.every(max(*o.ResyncPeriod, time.Second), func() { l.replay(kube.Modified, record.Synced) })
		}
		done()
	})
}

func (h *informerHandle) RemoveEventHandler(registration toolscache.ResourceEventHandlerRegistration) error {
	s := h.store
	s.cache.Gate.Lock()
	defer s.cache.Gate.Unlock()
	s.listeners = slices.DeleteFunc(s.listeners, func(l *listener) bool { return registration == toolscache.ResourceEventHandlerRegistration(l) })
	return nil
}

// listener hands events to one handler, in order, on a goroutine of its own: a handler may block on a call.
type listener struct {
	*informerHandle
	handler  toolscache.ResourceEventHandler
	events   sim.FIFO[delivery]
	wakeup   chan struct{}
	woken    bool
	caughtUp latch
}

type delivery struct {
	informer.Event
	cause sim.Cause
}

func (l *listener) HasSynced() bool                          { return l.caughtUp.reached() }
func (l *listener) HasSyncedChecker() toolscache.DoneChecker { return l.caughtUp }

// replay delivers an event for each cached object.
func (l *listener) replay(as kube.EventType, via record.Reason) {
	if inf := l.store.informer; inf != nil && slices.Contains(l.store.listeners, l) {
		for _, o := range inf.Objects(nil) {
			l.push(informer.Event{Type: as, Object: o, Old: o, Via: via})
		}
	}
	l.wake()
}

func (l *listener) push(e informer.Event) {
	l.events.Push(delivery{e, l.store.cache.kernel.Cause()})
	l.wake()
}

func (l *listener) wake() {
	if l.woken {
		return
	}
	l.woken = true
	if kernel := l.store.cache.kernel; kernel.Shuffling() {
		kernel.NewTimer(l.wakeNow).Racing().After(0)
	} else {
		l.wakeNow()
	}
}

func (l *listener) wakeNow() { l.store.cache.Gate.Wake(l.actor, func() { l.wakeup <- struct{}{} }) }

func (l *listener) run() {
	c := l.store.cache
	defer c.catch("a handler or predicate of " + l.store.kind.Name + " events")
	for {
		select {
		case <-l.wakeup:
		case <-c.ctx.Done():
			return
		}
		for e, old, now := l.next(); now != nil; e, old, now = l.next() {
			switch {
			case e.Type == kube.Added:
				l.handler.OnAdd(now, e.Via == record.Listed)
			case e.Type == kube.Modified:
				l.handler.OnUpdate(old, now)
			case e.Tombstone:
				l.handler.OnDelete(toolscache.DeletedFinalStateUnknown{Key: toolscache.MetaObjectToName(now).String(), Obj: now})
			default:
				l.handler.OnDelete(now)
			}
		}
	}
}

// next returns an event with its objects, which are nil if there is none.
func (l *listener) next() (e informer.Event, old, now client.Object) {
	s := l.store
	g := s.cache.Gate
	g.Lock()
	defer g.Unlock()
	if l.events.Len() == 0 || s.cache.dead {
		l.woken = false
		if s.synced.reached() && !l.caughtUp.reached() {
			close(l.caughtUp)
		}
		return e, nil, nil
	}
	d := l.events.Pop()
	g.Turn = (gate.Turn{Actor: l.actor, Cause: d.cause, Reason: d.Via})
	if d.Type == kube.Modified {
		old = s.view(d.Old, l.form)
	}
	return d.Event, old, s.view(d.Object, l.form)
}
