package client

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"time"

	"golang.org/x/time/rate"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/fault"
	"github.com/loopsim/loopsim/sim/record"
)

// Call describes one API call.
type Call struct {
	Verb kube.Verb
	Kind *kube.Kind
	Name string
	// Status means that the call is to the kind's status subresource.
	Status bool
	// Command is what a call with [kube.VerbExec] tells its target to do.
	Command string
	// Latency, if not nil, replaces the API server's latency for this call.
	Latency *time.Duration
	// The client sets the rest. Sent is when the call was sent, and Process is the sender's [Conn.Process].
	Sent    sim.Time
	Process int
	// Unchanged marks a write that succeeded, and left its object as it was.
	Unchanged bool
}

// Observer is notified of a controller's reads and writes as they happen.
type Observer interface {
	// Read receives the objects that a get or list returned.
	Read(kind *kube.Kind, sel kube.Selector, objects []*kube.Object)
	// Sensed receives a sensor's reading for an object.
	Sensed(of kube.UID, value float64)
	// Committed is called when a call has succeeded at the server, before the caller
	// gets the reply. Written is nil if the call changed nothing.
	Committed(call Call, written *kube.Object)
}

// Meter is notified when a call to the API server succeeds or fails.
type Meter interface {
	Requested(call Call, err error)
}

// Stats count a controller's calls, whether or not they succeeded.
type Stats struct {
	Reads, Writes, Conflicts int
	// Questions and Commands count the reads and writes that were sent to Postgres.
	Questions, Commands int
	// Throttled is how long calls waited for the rate limit, in all.
	Throttled time.Duration
}

// Conn is one controller's connection to the API server. It survives crashes.
type Conn struct {
	Name string
	// Process is the place of the connection's process among the controller's, from 0.
	Process  int
	Server   *kube.Server
	Observer Observer
	// Meter may be nil.
	Meter  Meter
	Faults *fault.Set
	// Role is nil for a controller that may do everything.
	Role *kube.Role
	// Scope, if not nil, selects the objects that the controller watches and lists.
	Scope func(*kube.Object) bool
	// CoversNamespace, if not nil, reports whether Scope can select any object in a namespace.
	CoversNamespace func(namespace string) bool
	Stats           Stats
	// OnMiss, if not nil, is called for each change whose event does not reach the
	// handlers.
	OnMiss func(Miss)

	role    string
	latency *rand.Rand
	written map[*kube.Kind]int64
	bucket  *rate.Limiter

	pausedUntil sim.Time
	// Until cutUntil, a network partition separates this controller from the API
	// server.
	cutUntil sim.Time
	cutCause sim.Cause
	// lastFault is the cause of the last fault that slowed or failed a call.
	lastFault sim.Cause
}

// NewConn connects a controller. Its random streams are named after its role
// and not its name, so that every lane's controller draws the same delays.
func NewConn(server *kube.Server, name, role string, observer Observer) *Conn {
	c := &Conn{Name: name, Server: server, Observer: observer, Faults: new(fault.Set), role: role}
	c.latency = c.Stream("latency")
	return c
}

// Stream returns one of the controller's random streams.
func (c *Conn) Stream(purpose string) *rand.Rand {
	return c.Server.Kernel.Stream(c.role + "/" + purpose)
}

// Cut disconnects the controller from the API server for d.
func (c *Conn) Cut(d time.Duration) {
	c.cutUntil, c.cutCause = max(c.cutUntil, c.Server.Kernel.Later(d)), c.Server.Kernel.Cause()
}

// Reconnect ends a Cut.
func (c *Conn) Reconnect() { c.cutUntil = 0 }

// Down reports whether the API server is out of this controller's reach.
func (c *Conn) Down() bool { return c.Server.Down() || c.Server.Kernel.Now() < c.cutUntil }

// CutCause returns the event that last cut the controller off.
func (c *Conn) CutCause() sim.Cause { return c.cutCause }

// LastFault returns the event behind the last fault that slowed or failed a call.
func (c *Conn) LastFault() sim.Cause { return c.lastFault }

// LastWrite returns the resourceVersion of the controller's last acknowledged
// write to a kind.
func (c *Conn) LastWrite(kind *kube.Kind) int64 { return c.written[kind] }

// ForgetWrites resets LastWrite for all kinds, as a crash does.
func (c *Conn) ForgetWrites() { clear(c.written) }

// Do makes one call. It runs commit at the server, halfway through, unless the
// call fails first. Commit returns the object written, if any.
func (c *Conn) Do(ctx *Context, call Call, commit func() (*kube.Object, error)) (*kube.Object, error) {
	latency, failure := c.send(ctx, call)
	call.Sent, call.Process = ctx.Now(), c.Process
	ctx.process.Sleep(latency / 2)
	var ruling kube.Ruling
	if c.Server.HasGates() && !c.Down() && (failure == nil || failure.Applied) {
		ruling = c.passGates(ctx, call)
	}

	var result *kube.Object
	var err error
	reply := call.event(record.Reply)
	switch before := c.Server.Version(); {
	case c.Server.Down():
		err, reply.Reason, reply.Fault = kube.ErrUnavailable, record.Outage, c.Server.OutageCause()
	case c.Down():
		err, reply.Fault = kube.ErrTimeout, c.cutCause
	case failure != nil && !failure.Applied:
		err, reply.Fault = failure.Error, failure.Cause
	case ruling.Err != nil:
		err, reply.Fault = ruling.Err, ruling.Cause
	default:
		result, err = commit()
		if err == nil && c.Server.Version() > before {
			c.Observer.Committed(call, result)
		} else if err == nil {
			call.Unchanged = result != nil || call.Verb == kube.VerbDelete
			c.Observer.Committed(call, nil)
		}
		if failure != nil {
			if err == nil {
				reply.Reason = record.ReplyLost
			}
			result, err, reply.Fault = nil, failure.Error, failure.Cause
		}
	}

	ctx.Sleep(latency - latency/2)
	if c.Meter != nil {
		c.Meter.Requested(call, err)
	}
	c.receive(ctx, call, result, err, &reply)
	ctx.noteReply(call, err, reply.Fault)
	return result, err
}

// send counts and records a call. It returns the call's latency, and the fault
// that will fail it, if any.
func (c *Conn) send(ctx *Context, call Call) (sim.Time, *fault.Fault) {
	ctx.WaitWhilePaused()
	c.awaitToken(ctx, call)
	switch reads := call.Verb&kube.Reads != 0; {
	case call.Kind.CountsItsOwn:
	case call.Kind.Outside && reads:
		c.Stats.Questions++
	case call.Kind.Outside:
		c.Stats.Commands++
	case reads:
		c.Stats.Reads++
	default:
		c.Stats.Writes++
	}
	now := c.Server.Kernel.Now()
	var latency time.Duration
	if call.Latency != nil {
		latency = *call.Latency
	} else {
		latency = c.Server.Latency.Draw(c.latency)
	}
	e := call.event(record.Call)
	slow := c.Faults.OnCall(fault.Slow, call.Verb, call.Kind, fault.Subject{Name: call.Name}, now)
	if slow != nil {
		latency, e.Reason, e.Fault = max(latency, slow.Latency.Draw(slow.Random)), record.Stalled, slow.Cause
	}
	if c.Server.Recorder.On() && !call.Kind.Housekeeping {
		e.Verb, e.Wait = cmp.Or(call.Command, call.Verb.String()), record.Time(latency)
		ctx.begin(e)
	}
	ctx.block(Block{On: OnReply, Call: call, For: latency, Slowed: e.Reason == record.Stalled, Cause: e.Fault})
	failure := c.Faults.OnCall(fault.Fail, call.Verb, call.Kind, fault.Subject{Name: call.Name}, now)
	if failure != nil {
		e.Fault = failure.Cause
	}
	c.lastFault = cmp.Or(e.Fault, c.lastFault)
	return latency, failure
}

func (c *Conn) receive(ctx *Context, call Call, result *kube.Object, err error, e *record.Event) {
	if call.Kind.Housekeeping {
		return
	}
	if err != nil && errors.Is(err, kube.ErrConflict) {
		c.Stats.Conflicts++
	}
	if result != nil && c.Sees(result) {
		if c.written == nil {
			c.written = map[*kube.Kind]int64{}
		}
		c.written[call.Kind] = max(c.written[call.Kind], result.ResourceVersion)
	}
	if !c.Server.Recorder.On() || err == nil && call.Verb&kube.Reads != 0 {
		return // a successful read is recorded with what it read
	}
	e.Verb = call.Verb.String()
	if err != nil {
		e.Error = err.Error()
	} else if result != nil { // it is nil when a collection had nothing to delete
		e.Name, e.Version = result.Name, result.ResourceVersion
	}
	ctx.end(*e)
}

func (call Call) event(t record.Type) record.Event {
	e := record.Event{Type: t, Kind: call.Kind.Name, Name: call.Name}
	if call.Kind.Outside {
		e.Peer = cmp.Or(call.Kind.Peer, call.Name)
	}
	if t == record.Call && call.Kind.Counted != "" {
		e.Signal = call.Kind.Counted
		switch call.Verb {
		case kube.VerbCreate:
			e.Effect = +1
		case kube.VerbDelete:
			e.Effect = -1
		default:
		}
	}
	return e
}
