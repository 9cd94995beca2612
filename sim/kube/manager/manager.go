package manager

import (
	"math/rand/v2"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
)

// Manager is one run of a controller, from a start to the next crash. It offers
// caches and watches, but no direct access to the true state.
type Manager struct {
	host *Host
	// cold is set if this run began with empty caches.
	cold bool
	// hosting is set if a [Guest] controls this run.
	hosting   bool
	running   bool
	startedAt sim.Time
	// tick is the resync timer or, for a polling controller, the poll timer. It may be
	// nil.
	tick   *sim.Timer
	period time.Duration
	polls  bool
	// wakesOn are the kinds whose events queue work.
	wakesOn []*kube.Kind
	onRun   []func()
	onStop  []func()
	pools   []*pool
	// onShutdown may be nil. shuttingDown means that it is running, since the event shutdownCause.
	onShutdown    func(*client.Context, sim.Time)
	shuttingDown  bool
	shutdownCause sim.Cause

	controllers []*Controller
	events      *eventLoop
	command     func(informer.Event)
}

// Cache is the [client.Source] that reads the informers' caches, as
// controller-runtime's default client does. It is free, and may be stale.
func (m *Manager) Cache(ctx *client.Context, q client.Query) ([]*kube.Object, error) {
	return m.host.informer(q.Kind).Read(ctx, q, 0), nil
}

// CacheAfterWrites is like Cache, but blocks until the cache holds the
// controller's own last write to the kind.
func (m *Manager) CacheAfterWrites(ctx *client.Context, q client.Query) ([]*kube.Object, error) {
	return m.host.informer(q.Kind).Read(ctx, q, m.host.Conn.LastWrite(q.Kind)), nil
}

// Peek lists from a cache outside any reconcile. It is for functions that map
// events to keys.
func Peek[Spec, Status comparable](m *Manager, t kube.Type[Spec, Status], sel kube.Selector) (list []kube.Resource[Spec, Status]) {
	for _, o := range m.host.informer(t.Kind).Cache().Append(nil, sel) {
		list = append(list, t.View(o))
	}
	m.host.kernel.Scanned(len(list))
	return list
}

func (m *Manager) resyncInformers() {
	h := m.host
	if h.config.SyncPeriod == 0 {
		return
	}
	random := h.Conn.Stream("syncPeriod")
	for _, inf := range h.informers {
		period := time.Duration((0.9 + 0.2*random.Float64()) * float64(h.config.SyncPeriod))
		m.OnStop(h.kernel.Every(max(period, 1), inf.Resync).Stop)
	}
}

// Stream returns one of the controller's random streams.
func (m *Manager) Stream(purpose string) *rand.Rand { return m.host.Conn.Stream(purpose) }

// Now returns the time, for code that runs outside a reconcile.
func (m *Manager) Now() sim.Time { return m.host.kernel.Now() }

// Halt stops the lane, for a controller whose own code has failed.
func (m *Manager) Halt(err error) { m.host.kernel.Halt(err) }

// Admit adds a step to the API server's admission chain, which judges the writes of this process alone.
func (m *Manager) Admit(admit kube.Admitter) {
	conn := m.host.Conn
	conn.Server.SetAdmitter("writes of "+conn.Name, func(r kube.Request) error {
		if r.User != conn.Name {
			return nil
		}
		return admit(r)
	})
}

// Spend counts the steps of an interpreted controller against the event limit, at
// ten steps per event.
func (m *Manager) Spend(steps int) { m.host.kernel.Scanned(steps) }

// OnStop calls stop when the controller crashes. Use it to end background work.
func (m *Manager) OnStop(stop func()) { m.onStop = append(m.onStop, stop) }

func (m *Manager) run() {
	m.running = true
	for _, start := range m.onRun {
		start()
	}
}

func (m *Manager) stop() {
	m.running = false
	for _, stop := range m.onStop {
		stop()
	}
}

// pool is a bounded set of workers. Each worker starts when it is first needed.
type pool struct {
	manager *Manager
	size    int
	// work does one piece of work, and reports false if there was none.
	work func(*client.Context) bool

	all, idle []*sim.Process
	// waking counts workers that have been woken and have yet to look for work.
	waking int
}

func (m *Manager) newPool(size int, work func(*client.Context) bool) *pool {
	p := &pool{manager: m, size: size, work: work}
	m.pools, m.onStop = append(m.pools, p), append(m.onStop, p.kill)
	return p
}

func (p *pool) kill() {
	for _, worker := range p.all {
		worker.Kill()
	}
}

// wakeWorkers wakes or starts workers until there is one for each of n waiting
// items, or the pool is full.
func (p *pool) wakeWorkers(n int) {
	for ; p.manager.running && p.waking < n; p.waking++ {
		if last := len(p.idle) - 1; last >= 0 {
			p.idle[last].Wake()
			p.idle = p.idle[:last]
		} else if len(p.all) < p.size {
			p.all = append(p.all, p.manager.host.kernel.Go(p.serve))
		} else {
			return
		}
	}
}

func (p *pool) serve(worker *sim.Process) {
	ctx := p.manager.host.Conn.NewContext(worker)
	for {
		ctx.WaitWhilePaused()
		p.waking--
		for p.work(ctx) {
			// Yielding lets other events of this instant fire. It also counts as an event, so
			// an endless loop of reconciles that take no time reaches the event limit.
			ctx.Sleep(0)
		}
		p.idle = append(p.idle, worker)
		worker.Park()
	}
}
