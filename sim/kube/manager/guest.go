package manager

import (
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/record"
)

// staleWindow is for how long after a restart a guest's new informers reach the lagging server.
const staleWindow = time.Minute

// Guest is one life of a controller that brings its own queues and workers, and
// starts its informers as it needs them.
type Guest struct {
	Conn *client.Conn

	host    *Host
	born    sim.Time
	staleBy time.Duration
}

// Guest hands the life over. It takes the place of all else that a setup would do.
func (m *Manager) Guest() *Guest {
	h := m.host
	m.hosting = true
	return &Guest{Conn: h.Conn, host: h, born: h.kernel.Now(), staleBy: h.staleBy}
}

// Inform starts the informer of a kind, once in a life. A kind may have a second, which is unscoped.
func (g *Guest) Inform(kind *kube.Kind, unscoped bool, synced func()) *informer.Informer {
	inf := g.host.informerOf(kind, unscoped)
	if g.host.kernel.Now() > g.born+staleWindow {
		g.staleBy = 0
	}
	inf.Start(g.staleBy, synced)
	return inf
}

// BeginReconcile counts and records the start of a pass, and returns its event.
func (g *Guest) BeginReconcile(ctx *client.Context, name string, cause sim.Cause) record.ID {
	return g.host.beginPass(ctx, name, cause)
}

// EndReconcile does the same for its end.
func (g *Guest) EndReconcile(pass record.ID, name string, err error) { g.host.endPass(pass, name, err) }

// AddQueueDepth says that so many more keys wait for a worker.
func (g *Guest) AddQueueDepth(by int) { g.host.deepen(by) }

// Exit ends the life, as a process does on a fatal error. It is restarted after a time.
func (g *Guest) Exit(down time.Duration) { g.host.Crash(down, 0) }
