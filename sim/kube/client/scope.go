package client

import (
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// This file has what holds a connection back: a scope, a rate limit, a pause.

// Sees reports whether an object is in the controller's scope.
func (c *Conn) Sees(o *kube.Object) bool { return c.Scope == nil || c.Scope(o) }

// Seen leaves out the objects that are not.
func (c *Conn) Seen(objects []*kube.Object) []*kube.Object {
	if c.Scope == nil {
		return objects
	}
	return slices.DeleteFunc(objects, func(o *kube.Object) bool { return !c.Scope(o) })
}

// Limit gives the connection a full bucket of tokens, of which each call to the
// API server takes one. A rate of zero is no limit.
func (c *Conn) Limit(perSecond float64, burst int) {
	c.bucket = nil
	if perSecond > 0 {
		c.bucket = rate.NewLimiter(rate.Limit(perSecond), burst)
	}
}

func (c *Conn) awaitToken(ctx *Context, call Call) {
	if c.bucket == nil || call.Kind.Outside || call.Kind.Housekeeping {
		return
	}
	now := time.Unix(0, int64(ctx.Now()))
	wait := c.bucket.ReserveN(now, 1).DelayFrom(now)
	if wait == 0 {
		return
	}
	c.Stats.Throttled += wait
	if c.Server.Recorder.On() {
		e := call.event(record.Throttle)
		e.Verb, e.Wait = call.Verb.String(), record.Time(wait)
		ctx.begin(e)
	}
	ctx.block(Block{On: OnRateLimit, Call: call, For: wait})
	ctx.Sleep(wait)
}

// Pause freezes the controller until a time. A call that it has sent goes on, and
// the reply waits.
func (c *Conn) Pause(until sim.Time) { c.pausedUntil = until }

// PausedUntil returns when the controller was last to go on.
func (c *Conn) PausedUntil() sim.Time { return c.pausedUntil }

// Sleep lets time pass, and holds the worker meanwhile.
func (ctx *Context) Sleep(d time.Duration) {
	ctx.process.Sleep(d)
	ctx.WaitWhilePaused()
}

// WaitWhilePaused waits out any pause.
func (ctx *Context) WaitWhilePaused() {
	for until := &ctx.conn.pausedUntil; ctx.Now() < *until; {
		if *until == sim.Never {
			ctx.process.Park()
		} else {
			ctx.process.Sleep(*until - ctx.Now())
		}
	}
}
