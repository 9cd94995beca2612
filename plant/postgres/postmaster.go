package postgres

import (
	"time"

	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// startTime is how long a hosted Postgres takes to accept connections, when it has nothing to recover.
const startTime = 200 * time.Millisecond

// postmaster is the [host] of an instance that a program runs. Unlike a container, it is never restarted by itself.
type postmaster struct {
	*nodes.Container
	instance *instance
	// starting is pending while Postgres starts.
	starting *sim.Timer
	// crashUntil is the time until which Postgres dies at every start.
	crashUntil sim.Time
}

func (p *postmaster) Present() bool { return p.Container.Running() || p.instance.up }

func (p *postmaster) Running() bool {
	return p.instance.up || p.instance.recovering || p.starting.Due() != sim.Never
}

func (*postmaster) Retry()           {}
func (*postmaster) Reprobe()         {}
func (*postmaster) Recovering() bool { return false }

// Restart is called before a task that needs Postgres to be stopped. The program starts it again.
func (p *postmaster) Restart() { p.stop(true) }

func (p *postmaster) Crash(why string) {
	if in := p.instance; p.Running() {
		kernel := in.cluster.kernel
		kernel.SetCause(in.emit(record.Troubled, kernel.Cause(), why))
		p.stop(false)
	}
}

func (p *postmaster) stop(clean bool) {
	if p.Running() {
		p.starting.Stop()
		p.instance.Halt(clean)
	}
}

func (p *postmaster) finishStarting() {
	in := p.instance
	kernel, fatal := in.cluster.kernel, in.Fatal()
	switch {
	case fatal != "":
		in.emit(record.Troubled, kernel.Cause(), "Postgres cannot start, because "+fatal)
	case kernel.Now() < p.crashUntil:
		in.emit(record.Troubled, kernel.Cause(), "Postgres dies")
	default:
		kernel.SetCause(in.emit("", kernel.Cause(), "Postgres is up"))
		in.Boot()
	}
}

// hostedProcesses lets a fault kill Postgres, and leave its container running.
type hostedProcesses struct{ *Cluster }

func (c hostedProcesses) Running(pod kube.UID) bool {
	in := c.inPod(pod)
	return in != nil && in.running()
}

func (c hostedProcesses) Kill(pod kube.UID, d time.Duration) {
	p := c.inPod(pod).container.(*postmaster)
	p.crashUntil = max(p.crashUntil, c.kernel.Later(d))
	p.Crash("Postgres dies")
}
