package client

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// SilenceError is the result of a call outside the API server that gets no answer.
// The caller receives it only when its timeout expires.
type SilenceError struct {
	// Cause is the event that prevented an answer, if it is known.
	Cause sim.Cause
}

func (SilenceError) Error() string { return "no answer" }

// Outside is a call to something other than the API server.
type Outside struct {
	Call
	Timeout time.Duration
	// What describes the command or query. It is used only if the run is recorded.
	What fmt.Stringer
	// Serve runs at the target, halfway through the call. For a query it returns the
	// answer.
	Serve func() (fmt.Stringer, error)
}

// Lagging is an answer from the cloud that may be out of date.
type Lagging interface{ Stale() bool }

// CallOutside makes a call outside the API server. It takes as long as an API
// call, unless it has a Latency, and faults for its kind apply to it. A call that
// has not reached its target by the timeout never does.
func (ctx *Context) CallOutside(call Outside) error {
	ctx.WaitWhilePaused()
	c, deadline := ctx.conn, ctx.Now()+call.Timeout
	latency, failure := c.send(ctx, call.Call)
	call.Sent, call.Process = ctx.Now(), c.Process
	if call.What != nil && c.Server.Recorder.On() {
		c.Server.Recorder.SetText(c.Server.Kernel.Cause(), call.What.String())
	}
	ctx.process.Sleep(min(latency/2, call.Timeout))

	var answer fmt.Stringer
	var err error
	reply := call.event(record.Reply)
	switch sent := c.Server.Kernel.Cause(); {
	case latency/2 > call.Timeout:
	case failure != nil && !failure.Applied:
		err, reply.Fault = failure.Error, failure.Cause
	default:
		answer, err = call.Serve()
		c.Server.Kernel.SetCause(sent)
		if err == nil {
			c.Observer.Committed(call.Call, nil)
		}
		if err == nil && failure != nil {
			err, reply.Reason, reply.Fault = failure.Error, record.ReplyLost, failure.Cause
		}
	}
	if silence, silent := errors.AsType[SilenceError](err); silent || latency > call.Timeout {
		ctx.Sleep(deadline - ctx.Now())
		err, reply.Fault = fmt.Errorf("%w in %s", silence, record.Time(call.Timeout)), silence.Cause
	} else {
		ctx.Sleep(latency - latency/2)
	}

	if c.Server.Recorder.On() && !ctx.hidden {
		reply.Verb = cmp.Or(call.Command, call.Verb.String())
		if err != nil {
			reply.Error = err.Error()
		} else if call.Verb&kube.Reads != 0 {
			reply.Type, reply.Reason, reply.Text, reply.Read = record.Read, record.FromPeer, answer.String(), new(record.Reading)
			if lagging, ok := answer.(Lagging); ok {
				reply.Read.Stale = lagging.Stale()
			}
		}
		ctx.end(reply)
	}
	ctx.noteReply(call.Call, err, reply.Fault)
	return err
}

// Remark records a controller's note on a choice that it made. It calls describe
// only if the run is recorded.
func (ctx *Context) Remark(reason record.Reason, describe func() string) {
	if ctx.conn.Server.Recorder.On() {
		ctx.begin(record.Event{Type: record.Remark, Reason: reason, Text: describe()})
	}
}

// RemarkSafeguard is like Remark, for a choice that prevents harm. The summary of a lane
// that ends well quotes the first such remark.
func (ctx *Context) RemarkSafeguard(reason record.Reason, describe func() string) {
	if ctx.conn.Server.Recorder.On() {
		ctx.begin(record.Event{Type: record.Remark, Reason: reason, Text: describe(), Safeguard: true})
	}
}

// ReadCollector records that the controller read a value that its own collector
// gathered age ago.
func (ctx *Context) ReadCollector(name string, what fmt.Stringer, age time.Duration) {
	if ctx.conn.Server.Recorder.On() && !ctx.hidden {
		ctx.begin(record.Event{
			Type: record.Read, Reason: record.FromCollector, Verb: kube.VerbGet.String(), Name: name,
			Text: what.String(), Read: &record.Reading{Age: record.Time(age)},
		})
	}
}
