package manager

import (
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/fault"
	"github.com/loopsim/loopsim/sim/kube/workqueue"
	"github.com/loopsim/loopsim/sim/record"
)

// Channel carries events that the controller makes itself, in the background,
// as controller-runtime's source.Channel does. Like a watch's events, they can
// be dropped or repeated on the way.
type Channel struct {
	manager  *Manager
	kind     *kube.Kind
	handlers []func(Notification)
}

// Notification says that something has happened to one part of an object.
type Notification struct {
	Key kube.Key
	// Part names the part, and What is the text after that name, such as "db-0" and
	// "crossed 80%".
	Part, What string
}

// Channel returns a new channel. Faults for the given kind apply to its events.
func (m *Manager) Channel(kind *kube.Kind) *Channel { return &Channel{manager: m, kind: kind} }

// Send delivers an event to the channel's handlers.
func (ch *Channel) Send(n Notification) {
	h := ch.manager.host
	defer h.kernel.SetCause(h.kernel.Cause())
	e := record.Event{Type: record.Deliver, Actor: h.Conn.Name, Reason: record.Collected, Kind: ch.kind.Name, Name: n.Part, Verb: n.What}
	f := h.Conn.Faults.OnEvent(fault.Drop, ch.kind, fault.Subject{Name: n.Part}, h.kernel.Now())
	if f != nil {
		h.missed++
		e.Type, e.Fault = record.Drop, f.Cause
		drop := h.recorder.Emit(e)
		if h.Conn.OnMiss != nil {
			h.Conn.OnMiss(client.Miss{What: n.What, Name: n.Part, At: h.kernel.Now(), How: record.Drop, Cause: drop})
		}
		return
	}
	ch.deliver(n, e)
	f = h.Conn.Faults.OnEvent(fault.Duplicate, ch.kind, fault.Subject{Name: n.Part}, h.kernel.Now())
	if f != nil {
		e.Reason, e.Fault = record.Repeated, f.Cause
		ch.deliver(n, e)
	}
}

func (ch *Channel) deliver(n Notification, e record.Event) {
	h := ch.manager.host
	defer h.kernel.SetCause(h.kernel.Cause())
	delivery := h.recorder.Emit(e)
	for _, handler := range ch.handlers {
		h.kernel.SetCause(delivery)
		handler(n)
	}
}

// Handle runs edge-triggered code on each event. It shares a worker with the
// controller's other handlers.
func (ch *Channel) Handle(handle func(*client.Context, Notification) error) {
	loop := ch.manager.eventLoop()
	ch.handlers = append(ch.handlers, func(n Notification) {
		loop.push(n.Key.Name, func(ctx *client.Context) error { return handle(ctx, n) })
	})
}

// Listen queues the key of each of a channel's events.
func (c *Controller) Listen(ch *Channel) *Controller {
	ch.handlers = append(ch.handlers, func(n Notification) { c.enqueue(n.Key, c.options.Coalesce, workqueue.Normal, record.Collected) })
	return c
}
