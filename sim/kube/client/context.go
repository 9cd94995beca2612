package client

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Context identifies the worker that makes a call. A controller only passes it
// along.
type Context struct {
	conn      *Conn
	process   *sim.Process
	origin    sim.Cause // the cause of each call: the reconcile, or else whatever started the worker
	reconcile record.ID
	listed    []*kube.Object // reused by each read
	// hidden means that the worker is busy with a cluster which the recording leaves out.
	hidden bool
	// ended counts the reconciles that the worker has finished.
	ended int
	// progress is nil unless the reconcile is tracked.
	progress *Progress
}

// NewContext returns the context of a worker that is running as p.
func (c *Conn) NewContext(p *sim.Process) *Context {
	if p != nil {
		p.Racing()
	}
	return &Context{conn: c, process: p, origin: c.Server.Kernel.Cause()}
}

// Now returns the time.
func (ctx *Context) Now() sim.Time { return ctx.conn.Server.Kernel.Now() }

// Process returns the worker, for a reader that must block it.
func (ctx *Context) Process() *sim.Process { return ctx.process }

// BeginReconcile marks the start of a reconcile, recorded as the event id.
func (ctx *Context) BeginReconcile(id record.ID) {
	ctx.reconcile, ctx.origin, ctx.hidden = id, id, id == 0 && ctx.conn.Server.Recorder.Narrowed()
}

// EndReconcile marks the end of a reconcile.
func (ctx *Context) EndReconcile() { ctx.ended++ }

// StillRunning returns a function that reports whether the current reconcile is
// still running, that is, has neither finished nor crashed.
func (ctx *Context) StillRunning() func() bool {
	ended := ctx.ended
	return func() bool { return ctx.ended == ended && ctx.process.Alive() }
}

// setSubject notes which cluster the following steps are about, if the name
// identifies one. One reconcile of a polling controller visits every cluster, and
// many of its steps have no name.
func (ctx *Context) setSubject(name string) {
	if visibility := ctx.conn.Server.Recorder.VisibilityOf(name); visibility != record.Shared {
		ctx.hidden = visibility == record.Hidden
	}
}

// shown returns the objects that the recording does not hide.
func (ctx *Context) shown(objects []*kube.Object) []*kube.Object {
	r := ctx.conn.Server.Recorder
	if !r.Narrowed() {
		return objects
	}
	return slices.DeleteFunc(slices.Clone(objects), func(o *kube.Object) bool { return r.Hides(o.Name) })
}

// begin records e as a step of the current reconcile.
func (ctx *Context) begin(e record.Event) {
	ctx.conn.Server.Kernel.SetCause(ctx.origin)
	ctx.end(e)
}

// end records e as the outcome of the step that was begun.
func (ctx *Context) end(e record.Event) {
	ctx.setSubject(e.Name)
	if ctx.hidden {
		ctx.conn.Server.Kernel.SetCause(0)
		return
	}
	e.Actor, e.Reconcile = ctx.conn.Name, ctx.reconcile
	ctx.conn.Server.Recorder.EmitCause(e)
}

// ReadCache answers a query from a cache, which takes no time. The cache has
// lagged the API server since behindSince, which is Never if it is current. The
// caller started to wait for the cache at since.
func (ctx *Context) ReadCache(cache *kube.Index, q Query, behindSince, since sim.Time) []*kube.Object {
	ctx.listed = q.run(ctx.listed[:0], cache)
	ctx.setSubject(q.Key.Name)
	if server := ctx.conn.Server; server.Recorder.On() && !ctx.hidden {
		truth, lag := ctx.listed, max(ctx.Now()-behindSince, 0)
		if behindSince != sim.Never {
			truth = ctx.conn.FilterScope(q.run(nil, server.Index(q.Kind)))
		}
		e := q.event(record.FromCache, ctx.shown(ctx.listed), ctx.shown(truth))
		e.Read.Age, e.Wait = record.Time(lag), record.Time(ctx.Now()-since)
		ctx.begin(e)
		if e.Read.Stale {
			ctx.misread(Misreading{Kind: q.Kind, Value: e.Read.Value, Truth: e.Read.Truth, Age: lag})
		}
	}
	ctx.block(Block{})
	return ctx.observeRead(q)
}

// NoteRead records a read that the caller answered itself, together with the true
// result. If the read came from the API server, it is recorded as the outcome of
// the preceding call.
func (ctx *Context) NoteRead(q Query, from record.Reason, got, truth []*kube.Object, lag time.Duration) {
	e := q.event(from, got, truth)
	for i := 0; e.Read.Stale && i < len(truth); i++ {
		e.Read.Held = append(e.Read.Held, truth[i].ResourceVersion)
	}
	e.Read.Age = record.Time(lag)
	if from == record.FromServer {
		ctx.end(e)
	} else {
		ctx.begin(e)
	}
}

func (ctx *Context) observeRead(q Query) []*kube.Object {
	ctx.conn.Server.Kernel.Scanned(len(ctx.listed))
	if p := ctx.progress; p != nil {
		p.Reread = p.Refusals > 0
	}
	ctx.conn.Observer.Read(q.Kind, q.Selector, ctx.listed)
	return ctx.listed
}

// Sensed notes that the controller has read a sensor. The reading was taken
// age ago, and a perfect sensor would now show truth.
func (ctx *Context) Sensed(sensor string, of kube.UID, value, truth float64, age time.Duration) {
	if ctx.conn.Server.Recorder.On() {
		reading := &record.Reading{Value: value, Truth: truth, Stale: value != truth, Age: record.Time(age)}
		ctx.begin(record.Event{Type: record.Read, Reason: record.FromSensor, Name: sensor, Read: reading})
	}
	if value != truth {
		ctx.misread(Misreading{Sensor: sensor, Value: value, Truth: truth, Age: age})
	}
	ctx.conn.Observer.Sensed(of, value)
}

// Gauged is like Sensed, for a signal that is not a count.
func (ctx *Context) Gauged(sensor, signal string, g record.Reading) {
	if r := ctx.conn.Server.Recorder; r.On() {
		reading := g
		reading.Value, reading.Truth = record.Tidy(g.Value), record.Tidy(g.Truth)
		ctx.begin(record.Event{Type: record.Read, Reason: record.FromGauge, Name: sensor, Signal: signal, Read: &reading})
	}
	if isMisread(g.Value, g.Truth) {
		ctx.misread(Misreading{Sensor: sensor, Unit: g.Unit, Value: g.Value, Truth: g.Truth, Age: time.Duration(g.Age)})
	}
}

// Log records a controller's explanation of a decision, and the limit that
// restrained it, if any. It calls describe only if the run is recorded.
func (ctx *Context) Log(restraint record.Reason, terms record.DecisionTerms, describe func() string) {
	if r := ctx.conn.Server.Recorder; r.On() {
		ctx.begin(record.Event{Type: record.Decide, Reason: restraint, Text: describe(), DecisionTerms: new(terms)})
	}
}

// Query is a get, if it has a Key, and otherwise a list.
type Query struct {
	Kind     *kube.Kind
	Key      kube.Key
	Selector kube.Selector
}

func (q Query) verb() kube.Verb {
	if q.Key == (kube.Key{}) {
		return kube.VerbList
	}
	return kube.VerbGet
}

func (q Query) run(list []*kube.Object, index *kube.Index) []*kube.Object {
	if q.verb() == kube.VerbList {
		return index.Append(list, q.Selector)
	}
	if o := index.Get(q.Key); o != nil {
		return append(list, o)
	}
	return list
}

func (q Query) event(from record.Reason, got, truth []*kube.Object) record.Event {
	reading := &record.Reading{Value: float64(kube.Active(got)), Truth: float64(kube.Active(truth)), Stale: !slices.Equal(got, truth)}
	reading.Versions = slices.Grow(reading.Versions, len(got))
	for _, o := range got {
		reading.Versions = append(reading.Versions, o.ResourceVersion)
	}
	return record.Event{Type: record.Read, Reason: from, Verb: q.verb().String(), Kind: q.Kind.Name, Name: q.Key.Name, Read: reading}
}
