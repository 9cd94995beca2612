package informer

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Event is a change, as a handler receives it.
type Event struct {
	Type kube.EventType
	// Object is the new version. Old is what the cache held before, if anything.
	Object, Old *kube.Object
	// Via is [record.Watched], [record.Listed] or [record.Relisted], or says that the
	// channel repeated or reordered the event.
	Via record.Reason
	// Tombstone marks a deletion that only a relist found. Object is then the last
	// version that the cache held, which may not be the object's final version.
	Tombstone bool

	// fault is the event that armed the fault, if any, that affected this event.
	fault sim.Cause
}

// Unchanged reports whether the event only says that an object exists.
func (e Event) Unchanged() bool {
	return e.Via == record.Listed || e.Type == kube.Modified && e.Old.ResourceVersion == e.Object.ResourceVersion
}

// Informer is a controller's cache of one kind. A crash empties the informer but
// does not destroy it, so that it can count the changes that the controller missed
// while it was down.
type Informer struct {
	Kind *kube.Kind
	// Unscoped makes the informer also list and watch objects outside the connection's
	// scope.
	Unscoped bool
	// Covered reports whether another copy of the controller is running. If so, a
	// stopped informer does not count changes as missed.
	Covered func() bool
	// Cached, if not nil, is called on each change to the cache, even if the event is
	// then dropped. Either object may be nil.
	Cached func(old, now *kube.Object)

	conn     *client.Conn
	kernel   *sim.Kernel
	recorder *record.Recorder

	running  bool
	cache    kube.Index
	version  int64 // the API server's resourceVersion that the cache has reached
	blocked  []*sim.Process
	handlers []func(Event)
	missed   int

	watch   watch
	lister  lister
	channel channel
	// lagChanged is called when BehindSince may have changed.
	lagChanged func()
}

// New returns an informer that is not yet running.
func New(conn *client.Conn, kind *kube.Kind, lagChanged func()) *Informer {
	inf := &Informer{Kind: kind, conn: conn, kernel: conn.Server.Kernel, recorder: conn.Server.Recorder, lagChanged: lagChanged}
	inf.initWatch()
	return inf
}

// Handle adds a handler, which lasts until the informer stops.
func (inf *Informer) Handle(handler func(Event)) { inf.handlers = append(inf.handlers, handler) }

// Warm starts the informer with a full cache, as if it had been running for a long
// time. It does not call the handlers.
func (inf *Informer) Warm() {
	inf.running, inf.version = true, inf.conn.Server.Version()
	inf.cache.Fill(inf.conn.Server.Index(inf.Kind), inf.conn.CoversNamespace, inf.conn.Scope)
	inf.watch.state = streaming
}

// Start lists from an API server that is staleBy behind, delivers each object to
// the handlers, calls synced, and then watches.
func (inf *Informer) Start(staleBy time.Duration, synced func()) {
	inf.running = true
	inf.list(0, listRequest{via: record.Listed, staleBy: staleBy, synced: synced})
}

// Stop discards the cache, the handlers, and every event in flight.
func (inf *Informer) Stop() {
	inf.watch.stopped = inf.kernel.Cause()
	inf.stopListing()
	inf.cut(record.Down)
	inf.missed = inf.Missed()
	if inf.channel.holding {
		inf.channel.timeout.Stop()
	}
	inf.running, inf.cache, inf.version = false, kube.Index{}, 0
	inf.handlers, inf.Cached, inf.blocked, inf.channel = nil, nil, nil, channel{}
	inf.watch.lostSince = sim.Never
	inf.lagChanged()
}

// Missed counts the changes that were never delivered to the handlers.
func (inf *Informer) Missed() int {
	if inf.channel.holding {
		return inf.missed + 1
	}
	return inf.missed
}

// Objects returns all that the cache holds, oldest first.
func (inf *Informer) Objects(list []*kube.Object) []*kube.Object {
	return inf.cache.Append(list, kube.Selector{})
}

// Cache returns what the informer holds, for reading only.
func (inf *Informer) Cache() *kube.Index { return &inf.cache }

// Version returns the resourceVersion that the cache has reached.
func (inf *Informer) Version() int64 { return inf.version }

// Resync delivers each cached object to the handlers again, as an update.
func (inf *Informer) Resync() {
	objects := inf.Objects(nil)
	inf.kernel.Scanned(len(objects))
	for _, o := range objects {
		inf.deliver(Event{Type: kube.Modified, Object: o, Old: o, Via: record.Synced})
	}
}

// Read answers a query from the cache, once that has reached a resourceVersion.
func (inf *Informer) Read(ctx *client.Context, q client.Query, atLeast int64) []*kube.Object {
	since := ctx.Now()
	inf.Await(ctx, atLeast)
	return ctx.ReadCache(&inf.cache, q, inf.BehindSince(), since)
}

// Await blocks a worker until the cache has reached a resourceVersion.
func (inf *Informer) Await(ctx *client.Context, version int64) {
	for inf.version < version {
		inf.blocked = append(inf.blocked, ctx.Process())
		ctx.AwaitingCache(inf.Kind)
		ctx.Process().Park()
		ctx.WaitWhilePaused()
	}
}

// Lag returns the age of the oldest change that the cache lacks.
func (inf *Informer) Lag() time.Duration { return max(inf.kernel.Now()-inf.BehindSince(), 0) }

// apply stores one change in the cache, and then sends its event to the handlers.
func (inf *Informer) apply(e Event, age time.Duration) {
	if e.Type == kube.Deleted {
		e.Old = inf.cache.Remove(e.Object.Key)
	} else {
		e.Old = inf.cache.Put(e.Object)
	}
	if inf.Cached != nil {
		inf.Cached(e.Old, inf.cache.Get(e.Object.Key))
	}
	if inf.recorder.On() {
		cached := inf.toRecord(record.Cache, e)
		cached.Wait = record.Time(age)
		inf.recorder.EmitCause(cached)
	}
	inf.send(e)
}

func (inf *Informer) setVersion(version int64) {
	inf.version = version
	for _, p := range inf.blocked {
		p.Wake()
	}
	inf.blocked = slices.Delete(inf.blocked, 0, len(inf.blocked))
	inf.lagChanged()
}

func (inf *Informer) toRecord(t record.Type, e Event) record.Event {
	return record.Event{
		Type: t, Actor: inf.conn.Name, Reason: e.Via, Fault: e.fault,
		Verb: string(e.Type), Kind: inf.Kind.Name, Name: e.Object.Name, Version: e.Object.ResourceVersion,
	}
}

func (inf *Informer) recordWatchState(t record.Type, why record.Reason, wait time.Duration) {
	id := inf.recorder.EmitCause(record.Event{Type: t, Actor: inf.conn.Name, Kind: inf.Kind.Name, Reason: why, Wait: record.Time(wait)})
	if t == record.WatchStop {
		inf.watch.stopped = id
	}
}
