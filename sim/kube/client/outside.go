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

// SilenceError is what a call outside the API server ends in when nothing answers.
// The caller learns of it only when its timeout is up.
type SilenceError struct {
	// Cause is the event behind the silence, if one is known.
	Cause sim.Cause
}

func (SilenceError) Error() string { return "no answer" }

// Outside is a call to something other than the API server.
type Outside struct {
	Call
	Timeout time.Duration
	// What words the command or the question, and is asked only if the run is recorded.
	What fmt.Stringer
	// Serve runs at the far end, halfway through. For a question it returns
	// the answer.
	Serve func() (fmt.Stringer, error)
}

// Lagging is the cloud's answer to a question, which may be behind the truth.
type Lagging interface{ Stale() bool }

// CallOutside makes a call outside the API server. It takes as long as an API call,
// unless it has a Latency, and the faults that name its kind hit it. One that has not arrived by its
// timeout never does.
func (ctx *Context) CallOutside(call Outside) error {
	ctx.WaitWhilePaused()
	c, deadline := ctx.conn, ctx.Now()+call.Timeout
	latency, failure := c.send(ctx, call.Call)
	call.Sent = ctx.Now()
	if call.What != nil && c.Server.Recorder.On() {
		c.Server.Recorder.Reword(c.Server.Kernel.Cause(), call.What.String())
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
	ctx.answered(call.Call, err, reply.Fault)
	return err
}

// Remark keeps a controller's word on a turn that it has taken. The words are asked
// for only if the run is recorded.
func (ctx *Context) Remark(turn record.Reason, words func() string) {
	if ctx.conn.Server.Recorder.On() {
		ctx.begin(record.Event{Type: record.Remark, Reason: turn, Text: words()})
	}
}

// Avert is like Remark, for a turn that keeps harm from being done. A lane that ends well is summed up by its first.
func (ctx *Context) Avert(turn record.Reason, words func() string) {
	if ctx.conn.Server.Recorder.On() {
		ctx.begin(record.Event{Type: record.Remark, Reason: turn, Text: words(), Safeguard: true})
	}
}

// Recalled notes that the controller has read what a collector of its own
// gathered, age ago.
func (ctx *Context) Recalled(name string, what fmt.Stringer, age time.Duration) {
	if ctx.conn.Server.Recorder.On() && !ctx.hidden {
		ctx.begin(record.Event{
			Type: record.Read, Reason: record.FromCollector, Verb: kube.VerbGet.String(), Name: name,
			Text: what.String(), Read: &record.Reading{Age: record.Time(age)},
		})
	}
}
