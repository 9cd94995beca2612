package manager

import (
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
)

// Event is a change to an object, typed. Old is zero if the object was added.
type Event[Spec, Status comparable] struct {
	Type     kube.EventType
	Old, New kube.Resource[Spec, Status]
}

// Handler is edge-triggered code. If it fails, the event is not retried.
type Handler[Spec, Status comparable] func(*client.Context, Event[Spec, Status]) error

// Handle runs a handler on each event of a kind that keep lets through. A
// controller's handlers share one worker, and take their events in order.
func Handle[Spec, Status comparable](m *Manager, t kube.Type[Spec, Status], keep Predicate, h Handler[Spec, Status]) {
	m.wakeOn(t.Kind, keep, queued(m, t, h))
}

// HandleCommands runs a handler on each [Host.Command], and watches nothing.
func HandleCommands[Spec, Status comparable](m *Manager, t kube.Type[Spec, Status], h Handler[Spec, Status]) {
	m.host.commanded, m.command = true, queued(m, t, h)
}

// Notice calls a function synchronously on each event of a kind. The function is
// for bookkeeping, and cannot make API calls.
func Notice[Spec, Status comparable](m *Manager, t kube.Type[Spec, Status], notice func(Event[Spec, Status])) {
	m.watch(t.Kind, nil, func(e informer.Event) { notice(typed(t, e)) })
}

func typed[Spec, Status comparable](t kube.Type[Spec, Status], e informer.Event) Event[Spec, Status] {
	return Event[Spec, Status]{Type: e.Type, Old: t.View(e.Old), New: t.View(e.Object)}
}

// eventLoop is the buffer of events in front of the handlers' worker.
type eventLoop struct {
	host    *Host
	waiting sim.FIFO[job]
	worker  *pool
	depth   int
	timing  *timing
	tasks   map[kube.Key]*task
}

type job struct {
	name   string
	task   *task
	cause  sim.Cause
	since  sim.Time
	handle func(*client.Context) error
}

// queued returns a function that queues an event for a handler.
func queued[Spec, Status comparable](m *Manager, t kube.Type[Spec, Status], h Handler[Spec, Status]) func(informer.Event) {
	loop := m.eventLoop()
	return func(e informer.Event) {
		loop.push(e.Object.Name, func(ctx *client.Context) error {
			m.host.observer.Handling(e)
			return h(ctx, typed(t, e))
		})
	}
}

func (m *Manager) eventLoop() *eventLoop {
	if m.events == nil {
		m.events = &eventLoop{host: m.host}
		m.events.worker = m.newPool(1, m.events.next)
		m.onRun = append(m.onRun, m.events.changed)
	}
	return m.events
}

func (l *eventLoop) push(name string, handle func(*client.Context) error) {
	t := l.host.task(&l.tasks, nil, kube.Key{Name: l.host.Conn.Server.SubjectOf(name)})
	if t != nil {
		t.waiting++
	}
	l.waiting.Push(job{name, t, l.host.kernel.Cause(), l.host.kernel.Now(), handle})
	if l.timing != nil {
		l.timing.Added()
	}
	l.changed()
}

func (l *eventLoop) changed() {
	l.host.addQueueDepth(l.waiting.Len() - l.depth)
	l.depth = l.waiting.Len()
	l.worker.wakeWorkers(l.waiting.Len())
}

func (l *eventLoop) next(ctx *client.Context) bool {
	if l.waiting.Len() == 0 {
		return false
	}
	j := l.waiting.Pop()
	l.changed()
	reconcileID := l.host.beginReconcile(ctx, j.name, j.cause)
	began := l.timing.begin()
	if l.timing != nil {
		l.timing.Taken(began - j.since)
	}
	if j.task != nil {
		j.task.waiting--
	}
	j.task.begin(ctx)
	err := j.handle(ctx)
	l.timing.end(began, Result{}, err)
	ctx.EndReconcile()
	l.host.endReconcile(reconcileID, j.name, err)
	j.task.end(l.host.kernel, err)
	return true
}
