package manager

import (
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// OnShutdown sets the function that the process runs when it is told to stop. It is killed at the deadline if it
// has not returned. A crash does not call it.
func (m *Manager) OnShutdown(handler func(ctx *client.Context, deadline sim.Time)) {
	m.onShutdown = handler
}

// Shutdown stops the process as SIGTERM does, and starts a new one once it has been down for a time. The reconciles
// under way are cancelled. The shutdown handler then has up to grace to finish, with the caches and any Lease kept.
func (h *Host) Shutdown(grace, down time.Duration) {
	m := h.current
	switch {
	case m != nil && m.shuttingDown:
		return
	case m == nil || !m.running || m.onShutdown == nil:
		h.exit(record.Terminated, down, 0)
		return
	}
	h.recorder.EmitCause(record.Event{Type: record.Remark, Actor: h.Conn.Name, Text: "is told to stop, and runs its shutdown handler"})
	m.running, m.shuttingDown, m.shutdownCause = false, true, h.kernel.Cause()
	for _, p := range m.pools {
		p.kill()
	}
	finished, deadline := false, h.kernel.Later(grace)
	exit := h.kernel.After(grace, func() {
		if !finished {
			h.recorder.EmitCause(record.Event{Type: record.Remark, Actor: h.Conn.Name, Text: "is killed, because its shutdown handler has used up its grace period of " + record.Time(grace).String()})
		}
		h.exit(record.Terminated, down, 0)
	})
	handler := h.kernel.Go(func(p *sim.Process) {
		ctx := h.Conn.NewContext(p)
		ctx.WaitWhilePaused()
		m.onShutdown(ctx, deadline)
		finished = true
		exit.After(0) // a process cannot kill itself
	})
	m.OnStop(handler.Kill)
	m.OnStop(exit.Stop)
}
