package manager

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/record"
)

// Observer is notified of what happens inside a controller.
type Observer interface {
	client.Observer
	// Handling receives the event that an edge-triggered handler is about to handle.
	Handling(e informer.Event)
	// Acting is called when the process starts, stops, pauses or resumes its
	// controllers.
	Acting(running, paused bool)
	// QueueDepth receives the number of keys or events that wait for a worker.
	QueueDepth(n int)
	// CacheBehind receives the time of the oldest change that a cache lacks, or Never.
	CacheBehind(since sim.Time)
	// Meter is called once. It returns nil if the process is not measured.
	Meter() Meter
}

// Host is one process of a controller, seen from outside. It starts, and can pause
// or crash.
type Host struct {
	Conn *client.Conn
	// Reconciles counts all reconciles, and Errors counts the failed ones.
	Reconciles, Errors int
	// Workers is how many reconciles it can run at once. It is zero until the process first starts.
	Workers int

	kernel   *sim.Kernel
	recorder *record.Recorder
	observer Observer
	meter    Meter
	setup    func(*Manager)
	config   *Config
	// elector is nil without an election, and covered reports whether any copy is running.
	elector *elector
	covered func() bool
	// depth is the total depth of the process's queues.
	depth     int
	informers []*informer.Informer
	current   *Manager // nil while the controller is down
	restart   *sim.Timer
	staleBy   time.Duration // how stale the API server is at the next restart

	// exitReason is the reason of the event in which the process last exited.
	exitReason record.Reason

	commanded bool // the controller takes commands
	// missed counts the commands and channel events that the process never received.
	missed int
	// tracker is nil unless the lane has findings.
	tracker *tracker
}

// Running reports whether the controller is up and, with leader election, is the
// leader.
func (h *Host) Running() bool { return h.current != nil && (h.elector == nil || h.elector.leads) }

func (h *Host) paused() bool { return h.kernel.Now() < h.Conn.PausedUntil() }

// alive is like Running, but is also true of a process that waits for the Lease.
func (h *Host) alive() bool { return h.current != nil || h.elector != nil && h.elector.process != nil }

func (h *Host) startWarm() {
	m := h.boot()
	if slices.ContainsFunc(h.informers, func(inf *informer.Informer) bool { return !inf.Permitted() }) {
		h.fillCaches(m) // they could not have been kept full before time zero
		return
	}
	for _, inf := range h.informers {
		inf.Warm()
	}
	h.meterCaches()
	m.run()
}

// launch restarts the process.
func (h *Host) launch() {
	h.reportAlive(true)
	h.Conn.Limit(h.config.QPS, h.config.Burst)
	if h.elector == nil || h.elector.RunsOnStandby {
		h.startCold()
	}
	if h.elector != nil {
		h.elector.start()
	}
}

func (h *Host) boot() *Manager {
	start := record.Event{Type: record.Start, Actor: h.Conn.Name}
	if h.elector != nil && !h.elector.leads {
		start.Reason = record.Standby
	}
	h.recorder.EmitCause(start)
	h.current = &Manager{host: h, startedAt: h.kernel.Now()}
	h.setup(h.current)
	h.Workers = 0
	for _, c := range h.current.controllers {
		h.Workers += c.workers.size
	}
	h.current.meterLoops()
	h.current.resyncInformers()
	h.observer.Acting(true, false)
	return h.current
}

// startCold starts the controller with empty caches. Its workers wait until every
// cache has synced. Otherwise they would conclude that no objects exist.
func (h *Host) startCold() { h.fillCaches(h.boot()) }

func (h *Host) fillCaches(m *Manager) {
	m.cold = true
	defer func() { h.staleBy = 0 }()
	unsynced := len(h.informers)
	if unsynced == 0 || m.hosting {
		m.run()
		return
	}
	for _, inf := range h.informers {
		inf.Start(h.staleBy, func() {
			unsynced--
			if unsynced == 0 {
				m.run()
			}
		})
	}
}

// Crash kills the controller, and restarts it after a time on an API server
// that is staleBy behind.
func (h *Host) Crash(down, staleBy time.Duration) { h.exit("", down, staleBy) }

func (h *Host) exit(why record.Reason, down, staleBy time.Duration) {
	at := h.kernel.Later(down)
	if !h.alive() {
		at = max(at, h.restart.Due())
	}
	wait := record.Never
	if at != sim.Never {
		wait = record.Time(at - h.kernel.Now())
	}
	h.recorder.EmitCause(record.Event{Type: record.Crash, Actor: h.Conn.Name, Reason: why, Wait: wait})
	h.exitReason = why
	h.exited(true)
	if h.current != nil {
		h.current.stop()
		h.current = nil
		for _, inf := range h.informers {
			inf.Stop()
			if h.paused() {
				inf.Release()
			}
		}
		h.Conn.ForgetWrites()
		h.addQueueDepth(-h.depth)
	}
	if h.elector != nil {
		h.elector.stop()
	}
	h.Conn.Pause(0)
	h.reportAlive(false)
	h.observer.Acting(false, false)
	h.staleBy = staleBy
	h.restart.At(at)
}

// Pause freezes the process for a time, as a long garbage collection or a stalled
// machine would. It keeps its memory, and then goes on from where it was.
func (h *Host) Pause(d time.Duration) {
	until := max(h.kernel.Later(d), h.Conn.PausedUntil())
	h.recorder.EmitCause(record.Event{Type: record.Pause, Actor: h.Conn.Name, Wait: record.Time(d)})
	h.exited(false)
	h.Conn.Pause(until)
	for _, inf := range h.informers {
		inf.Hold(d)
	}
	h.observer.Acting(h.Running(), true)
	h.kernel.NewTimer(func() {
		if h.Conn.PausedUntil() == until {
			h.recorder.Emit(record.Event{Type: record.Resume, Actor: h.Conn.Name})
			h.observer.Acting(h.Running(), false)
		}
	}).At(until)
}

func (h *Host) addQueueDepth(by int) {
	h.depth += by
	h.observer.QueueDepth(h.depth)
}

// Cut disconnects the controller from the API server for d.
func (h *Host) Cut(d time.Duration) {
	h.Conn.Cut(d)
	for _, inf := range h.informers {
		inf.Disconnect()
	}
}

// Command notifies the controller directly of a change that a person has made. It
// does nothing unless the controller called [HandleCommands].
func (h *Host) Command(before, after *kube.Object) {
	if !h.commanded {
		return
	}
	event := record.Event{
		Type: record.Deliver, Actor: h.Conn.Name, Reason: record.Commanded,
		Verb: record.Modified, Kind: after.Kind.Name, Name: after.Name, Version: after.ResourceVersion,
	}
	if h.current == nil {
		h.missed++
		event.Type, event.Reason = record.Lose, record.Down
		h.Conn.Missed(kube.Modified, before, after, record.Lose, record.Down, h.recorder.Emit(event))
		return
	}
	cause := h.kernel.Cause()
	h.recorder.EmitCause(event)
	h.current.command(informer.Event{Type: kube.Modified, Old: before, Object: after, Via: record.Commanded})
	h.kernel.SetCause(cause)
}

// Informers returns the controller's informers for a kind, or for all kinds if
// kind is nil.
func (h *Host) Informers(kind *kube.Kind) []*informer.Informer {
	var matching []*informer.Informer
	for _, inf := range h.informers {
		if kind == nil || inf.Kind == kind {
			matching = append(matching, inf)
		}
	}
	return matching
}

// Missed counts the changes that were never delivered to the controller.
func (h *Host) Missed() int {
	n := h.missed
	for _, inf := range h.informers {
		n += inf.Missed()
	}
	return n
}

func (h *Host) informer(kind *kube.Kind) *informer.Informer { return h.informerOf(kind, false) }

func (h *Host) informerOf(kind *kube.Kind, unscoped bool) *informer.Informer {
	for _, inf := range h.informers {
		if inf.Kind == kind && inf.Unscoped == unscoped {
			return inf
		}
	}
	inf := informer.New(h.Conn, kind, h.lagChanged)
	inf.Covered, inf.Unscoped, h.informers = h.covered, unscoped, append(h.informers, inf)
	return inf
}

func (h *Host) lagChanged() {
	since := sim.Never
	for _, inf := range h.informers {
		since = min(since, inf.BehindSince())
	}
	h.observer.CacheBehind(since)
	h.meterCaches()
}

// beginReconcile counts and records the start of a reconcile.
func (h *Host) beginReconcile(ctx *client.Context, name string, cause sim.Cause) record.ID {
	h.Reconciles++
	var id record.ID
	if h.recorder != nil {
		h.kernel.SetCause(cause)
		id = h.recorder.EmitCause(record.Event{Type: record.Reconcile, Actor: h.Conn.Name, Name: name})
	}
	ctx.BeginReconcile(id)
	return id
}

func (h *Host) endReconcile(reconcileID record.ID, name string, err error) {
	if err != nil {
		h.Errors++
	}
	if h.recorder == nil {
		return
	}
	done := record.Event{Type: record.Done, Actor: h.Conn.Name, Reconcile: reconcileID, Name: name}
	if err != nil {
		done.Error = err.Error()
	}
	h.kernel.SetCause(reconcileID)
	h.recorder.EmitCause(done)
}
