package client

import (
	"fmt"
	"math"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Progress describes one running or finished reconcile. The client fills it in,
// and the manager reads it to explain why a repair is delayed.
type Progress struct {
	// Blocked is what the worker is waiting for, or last waited for.
	Blocked Block
	// Refused is the last failed write or API call, and Refusals counts those
	// failures.
	Refused  Refusal
	Refusals int
	// Misled is the last read that differed from the true state.
	Misled Misreading
	// Restraint is the reason that the controller gave for not doing more.
	Restraint record.Hold
	Wrote     bool
	// Reread means that the worker has read something since a call failed.
	Reread bool
}

// Block is a worker's wait.
type Block struct {
	On    BlockedOn
	Call  Call
	Until sim.Time
	For   time.Duration
	// Slowed means that a fault has made the call slow, and Cause is that fault.
	Slowed bool
	Cause  sim.Cause
	// By names the step of the admission chain that is slow, if one is.
	By string
}

// BlockedOn is what a worker can wait for.
type BlockedOn int

// What a worker can be blocked on.
const (
	OnNothing BlockedOn = iota
	OnReply
	OnRateLimit
	OnCache
)

// Refusal is a call that failed.
type Refusal struct {
	Call  Call
	Err   error
	Cause sim.Cause
}

// Misreading is a value read from a cache or a sensor, together with the true
// value.
type Misreading struct {
	// Exactly one of Kind (for a cache) and Sensor (a sensor's name) is set.
	Kind         *kube.Kind
	Sensor       string
	Unit         record.Unit
	Value, Truth float64
	Age          time.Duration
	Cause        sim.Cause
}

// misreadShare is the relative error above which a gauge reading counts as wrong.
const misreadShare = 0.1

// Track records the worker's later steps in p. Passing nil stops tracking.
func (ctx *Context) Track(p *Progress) { ctx.progress = p }

// HoldBack gives the controller's reason for not correcting a difference in this
// reconcile. A nil reason is ignored. The text is printed after the controller's
// name, as in "waited for …".
func (ctx *Context) HoldBack(why *record.Hold) {
	if ctx.progress != nil && why != nil {
		ctx.progress.Restraint = *why
	}
}

// Decline is like HoldBack, for a reason that has to be formatted. It calls
// describe only if the text can be shown.
func (ctx *Context) Decline(code string, describe func() string) {
	if ctx.progress != nil && ctx.conn.Server.Ledger.Sampling() {
		ctx.progress.Restraint = record.Hold{Code: code, Text: describe()}
	}
}

// AwaitingCache notes that the worker is about to wait for the cache of a kind.
func (ctx *Context) AwaitingCache(kind *kube.Kind) {
	ctx.block(Block{On: OnCache, Call: Call{Kind: kind}, For: sim.Never})
}

func (ctx *Context) block(b Block) {
	if ctx.progress != nil && (b.Call.Kind == nil || !b.Call.Kind.Housekeeping) {
		b.Until = ctx.conn.Server.Kernel.Later(b.For)
		ctx.progress.Blocked = b
	}
}

// noteReply must be called after the reply has been recorded. Queries to targets
// other than the API server often go unanswered, so that does not count as a
// refusal.
func (ctx *Context) noteReply(call Call, err error, fault sim.Cause) {
	p := ctx.progress
	switch {
	case p == nil || call.Kind.Housekeeping:
	case err == nil:
		p.Wrote = p.Wrote || call.Verb&kube.Reads == 0
	case call.Verb&kube.Reads == 0 || !call.Kind.Outside || fault != 0:
		cause := ctx.conn.Server.Kernel.Cause()
		if cause == 0 {
			cause = fault
		}
		p.Refused = Refusal{call, err, cause}
		p.Refusals++
	}
}

func (ctx *Context) misread(m Misreading) {
	if ctx.progress != nil {
		m.Cause = ctx.conn.Server.Kernel.Cause()
		ctx.progress.Misled = m
	}
}

func isMisread(value, truth float64) bool {
	return math.Abs(value-truth) > misreadShare*math.Abs(truth)
}

// String names a call in a sentence: "Pod create call", "promote command".
func (call Call) String() string {
	if call.Command != "" && call.Verb == kube.VerbExec {
		return call.Command + " command"
	}
	verb := call.Command
	if verb == "" {
		verb = call.Verb.String()
	}
	return fmt.Sprintf("%s %s call", call.Kind.Name, verb)
}

// Miss is a change whose event did not reach the controller's handlers.
type Miss struct {
	// What names the change without its object or its time: "deletion".
	What, Kind, Name string
	// Version is zero for an event that the controller made itself.
	Version int64
	At      sim.Time
	// How and Reason are the type and the reason of the event that records the miss.
	How    record.Type
	Reason record.Reason
	Cause  sim.Cause
}

// Missed reports a change that the controller missed to OnMiss, if that is set.
func (c *Conn) Missed(change kube.EventType, old, now *kube.Object, how record.Type, why record.Reason, cause sim.Cause) {
	if c.OnMiss == nil {
		return
	}
	what := "update"
	switch {
	case change == kube.Added:
		what = "creation"
	case change == kube.Deleted || now.Terminating() && (old == nil || !old.Terminating()):
		what = "deletion"
	}
	c.OnMiss(Miss{what, now.Kind.Name, now.Name, now.ResourceVersion, c.Server.Kernel.Now(), how, why, cause})
}
