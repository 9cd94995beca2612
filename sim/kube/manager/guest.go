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

// Guest is one run, from start to crash, of a controller that has its own queues
// and workers and starts informers on demand.
type Guest struct {
	Conn *client.Conn

	host      *Host
	startedAt sim.Time
	staleBy   time.Duration
}

// Guest gives control of the process to the caller. A setup function that calls it
// must not use the Manager for anything else.
func (m *Manager) Guest() *Guest {
	h := m.host
	m.hosting = true
	return &Guest{Conn: h.Conn, host: h, startedAt: h.kernel.Now(), staleBy: h.staleBy}
}

// NewGuest returns a process that is no controller's, such as a program in a Pod. Its start and its end are not
// recorded, and the faults of a controller do not reach it.
func NewGuest(server *kube.Server, name string, observer Observer) *Guest {
	h := &Host{
		Conn: client.NewConn(server, name, name, observer), kernel: server.Kernel, recorder: server.Recorder, observer: observer,
		covered: func() bool { return true },
	}
	return &Guest{Conn: h.Conn, host: h}
}

// Cut disconnects the process from the API server, until its connection is told to reconnect.
func (g *Guest) Cut() { g.host.Cut(sim.Never) }

// Close stops the informers of a process that NewGuest returned.
func (g *Guest) Close() {
	for _, inf := range g.host.informers {
		inf.Stop()
	}
}

// Inform starts the informer for a kind. Call it at most once per run for the
// scoped informer of a kind, and once for the unscoped informer.
func (g *Guest) Inform(kind *kube.Kind, unscoped bool, synced func()) *informer.Informer {
	inf := g.host.informerOf(kind, unscoped)
	if g.host.kernel.Now() > g.startedAt+staleWindow {
		g.staleBy = 0
	}
	inf.Start(g.staleBy, synced)
	return inf
}

// BeginReconcile counts and records the start of a reconcile, and returns its
// event.
func (g *Guest) BeginReconcile(ctx *client.Context, name string, cause sim.Cause) record.ID {
	return g.host.beginReconcile(ctx, name, cause)
}

// EndReconcile records the end of a reconcile, and counts its error.
func (g *Guest) EndReconcile(reconcileID record.ID, name string, err error) {
	g.host.endReconcile(reconcileID, name, err)
}

// AddQueueDepth changes the number of keys that wait for a worker.
func (g *Guest) AddQueueDepth(by int) { g.host.addQueueDepth(by) }

// Exit ends the process, as a fatal error does. It restarts after down.
func (g *Guest) Exit(down time.Duration) { g.host.Crash(down, 0) }

// WhenElected calls lead once the process holds the Lease, or at once if there is no election.
func (g *Guest) WhenElected(lead func()) {
	if e := g.host.elector; e != nil && !e.leads {
		e.elected = lead
	} else {
		lead()
	}
}
