package client

import (
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// This file holds the limits on a connection: its scope, its rate limit and
// pauses.

// Sees reports whether an object is in the controller's scope.
func (c *Conn) Sees(o *kube.Object) bool { return c.Scope == nil || c.Scope(o) }

// FilterScope removes the objects that are outside the controller's scope. It modifies
// the slice in place.
func (c *Conn) FilterScope(objects []*kube.Object) []*kube.Object {
	if c.Scope == nil {
		return objects
	}
	return slices.DeleteFunc(objects, func(o *kube.Object) bool { return !c.Scope(o) })
}

// Limit sets a client-side rate limit, starting with a full token bucket. Each
// call to the API server takes one token. A rate of zero means no limit.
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

// Pause freezes the controller until a time. A call that was already sent still
// reaches the server, but the reply waits.
func (c *Conn) Pause(until sim.Time) { c.pausedUntil = until }

// PausedUntil returns when the latest pause ends or ended.
func (c *Conn) PausedUntil() sim.Time { return c.pausedUntil }

// Sleep blocks the worker for d, and then for as long as the controller is paused.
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
