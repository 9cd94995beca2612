package manager

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Election configures leader election among the copies of a controller.
type Election struct {
	On                                        bool
	LeaseDuration, RenewDeadline, RetryPeriod time.Duration
	// RunsOnStandby starts a [Guest] before its process holds the Lease. It then waits with [Guest.WhenElected].
	RunsOnStandby bool
}

// jitter is the most that is added to a candidate's wait, in retry periods.
const jitter = 1.2

func (e *Election) declare() decl.Type {
	timings := []decl.Field{
		decl.Option("leaseDuration", decl.Period(&e.LeaseDuration), "15s", "How long a candidate must see the Lease unchanged before it takes it."),
		decl.Option("renewDeadline", decl.Period(&e.RenewDeadline), "10s", "How long the leader tries to renew before it exits."),
		decl.Option("retryPeriod", decl.Period(&e.RetryPeriod), "2s", "The time between renewals. A candidate waits up to 2.2 times as long between checks."),
	}
	t := decl.Bool(&e.On).OnSet(func() { decl.SetDefaults(timings) })
	t.Name, t.Fields = "true, false or timings", func() []decl.Field {
		e.On = true
		return timings
	}
	return t.Checked(e.Check)
}

// Check returns what is wrong with the timings, or nil.
func (e *Election) Check() *decl.Problem {
	switch {
	case e.LeaseDuration <= e.RenewDeadline:
		return &decl.Problem{Key: "leaseDuration", What: "the Lease would expire before its holder stopped", Hint: "make leaseDuration longer than renewDeadline"}
	case float64(e.RenewDeadline) <= jitter*float64(e.RetryPeriod):
		return &decl.Problem{Key: "retryPeriod", What: "the leader would have no time for a second attempt", Hint: "make renewDeadline over 1.2 times retryPeriod"}
	}
	return nil
}

type leaseSpec struct {
	// Holder and Life identify one run of one process, so a leader that restarts does
	// not recognize its old Lease as its own.
	Holder  string
	Life    int
	Renewed sim.Time
}

type lease = kube.Resource[leaseSpec, struct{}]

var leases = kube.Define("LeaderLease", kube.Traits[leaseSpec, struct{}]{Housekeeping: true})

// LeaderLease is the kind that a fault names to affect leader election calls.
var LeaderLease = leases.Kind

// elector follows client-go's leader election. It does no fencing: it only exits
// its own process after failing to renew for RenewDeadline.
type elector struct {
	Election
	host   *Host
	key    kube.Key
	leases client.Client[leaseSpec, struct{}]
	random *rand.Rand

	// leads means that this run of the process has been elected. elected, unless nil, is called when it is.
	leads   bool
	elected func()

	life     int
	process  *sim.Process
	deadline *sim.Timer
	// seen is the Lease as last read, and seenAt is when this process first saw that
	// version. Expiry is measured from seenAt, because the clocks of different
	// machines do not agree.
	seen   lease
	seenAt sim.Time
}

func newElector(h *Host, key kube.Key) *elector {
	e := &elector{Election: h.config.Election, host: h, key: key, leases: client.For(leases, client.Live), random: h.Conn.Stream("election")}
	e.deadline = h.kernel.NewTimer(e.giveUp)
	return e
}

// seed makes the process the holder of the Lease at the start of the run.
func (e *elector) seed() {
	e.leads = true
	e.seen = leases.View(e.host.Conn.Server.Seed(leases.Object(lease{Meta: kube.Meta{Key: e.key}, Spec: e.ownSpec()})))
}

func (e *elector) ownSpec() leaseSpec {
	return leaseSpec{e.host.Conn.Name, e.life, e.host.kernel.Now()}
}

func (e *elector) holds() bool {
	return e.seen.Spec.Holder == e.host.Conn.Name && e.seen.Spec.Life == e.life
}

func (e *elector) start() {
	e.process = e.host.kernel.Go(func(p *sim.Process) {
		ctx := e.host.Conn.NewContext(p)
		if !e.holds() {
			e.campaign(ctx)
		}
		for {
			ctx.Sleep(e.RetryPeriod)
			e.deadline.After(e.RenewDeadline)
			for !e.renew(ctx) {
				ctx.Sleep(e.RetryPeriod)
			}
			e.deadline.Stop()
		}
	})
}

func (e *elector) stop() {
	if e.process != nil {
		e.process.Kill()
	}
	e.deadline.Stop()
	e.process, e.seen, e.life = nil, lease{}, e.life+1
	e.leads, e.elected = false, nil
}

func (e *elector) campaign(ctx *client.Context) {
	h, last := e.host, leaseSpec{}
	for !e.acquire(ctx) {
		last = e.seen.Spec
		ctx.Sleep(e.RetryPeriod + time.Duration(jitter*e.random.Float64()*float64(e.RetryPeriod)))
	}
	h.kernel.SetCause(0)
	h.recorder.EmitCause(record.Event{
		Type: record.Elect, Actor: h.Conn.Name, Reason: record.Acquired, Name: last.Holder, Wait: record.Time(ctx.Now() - last.Renewed),
		Text: fmt.Sprintf("takes the Lease, which %s last renewed %s ago", last.Holder, record.Time(ctx.Now()-last.Renewed)),
	})
	e.leads = true
	if e.RunsOnStandby {
		e.elected()
	} else {
		h.startCold()
	}
}

func (e *elector) renew(ctx *client.Context) bool { return e.holds() && e.write(ctx) || e.acquire(ctx) }

func (e *elector) acquire(ctx *client.Context) bool {
	current, err := e.leases.Get(ctx, e.key)
	if err != nil {
		return false
	}
	if current.Spec != e.seen.Spec {
		e.seenAt = ctx.Now()
	}
	e.seen = current
	return (e.holds() || ctx.Now() >= e.seenAt+e.LeaseDuration) && e.write(ctx)
}

func (e *elector) write(ctx *client.Context) bool {
	next := e.seen
	next.Spec = e.ownSpec()
	written, err := e.leases.Update(ctx, next)
	if err == nil {
		e.seen, e.seenAt = written, ctx.Now()
	}
	return err == nil
}

func (e *elector) giveUp() {
	h := e.host
	if h.paused() {
		e.deadline.At(h.Conn.PausedUntil())
		return
	}
	h.recorder.EmitCause(record.Event{Type: record.Elect, Actor: h.Conn.Name, Reason: record.Lost, Text: fmt.Sprintf("has failed to renew the Lease for %s, and exits", record.Time(e.RenewDeadline))})
	h.Crash(0, 0)
}
