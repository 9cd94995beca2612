package process

import (
	"fmt"
	"time"

	ctrl "sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// restartAfter is a kubelet's first wait before it restarts a container that has exited.
const restartAfter = 10 * time.Second

// Process is the user's manager, across its crashes and restarts. Its methods are for the kernel's goroutine.
type Process struct {
	Gate    *gate.Gate
	Guard   *guard.Guard
	Server  *apiserver.Server
	Setup   func(ctrl.Manager) error
	Options ctrl.Options
	// Exited is called with the error of a manager that exits. The manager is then restarted.
	Exited func(error)

	incarnation *incarnation
}

// PanicError is a panic in the user's code.
type PanicError struct {
	// In says what was running: "the reconcile of default/web".
	In    string
	Value string
	gate.Goroutine
}

func (e *PanicError) Error() string { return e.In + " panicked: " + e.Value }

// Recovered returns a PanicError. Call it from the deferred function that recovered, so that it has the panic's
// stack.
func Recovered(in string, value any) *PanicError {
	return &PanicError{In: in, Value: fmt.Sprint(value), Goroutine: gate.Caller()}
}

// Boot begins an incarnation. It is the setup to give [manager.Launch].
func (p *Process) Boot(m *manager.Manager) {
	l := newIncarnation(p, m.Guest())
	p.incarnation = l
	m.OnStop(l.die)
	p.Gate.Wake(gate.Actor{}, func() { go l.run() })
}

// Stop has the manager shut down, as the gate closes.
func (p *Process) Stop() {
	if p.incarnation != nil {
		p.incarnation.cancel()
	}
}

// RequeueAll queues every key that this incarnation has reconciled.
func (p *Process) RequeueAll() {
	for _, c := range p.incarnation.controllers {
		c.requeueAll()
	}
}

// Unfinished says why the process is not at rest, or returns "": it is down, a key's last reconcile
// failed, or one has been running for the longest time that a reconcile may take.
func (p *Process) Unfinished(longest time.Duration) string {
	if l := p.incarnation; l.dead && l.exit != nil {
		return "the manager keeps exiting: " + p.Server.Mask.Text(l.exit.Error())
	} else if l.dead {
		return "the manager is still down"
	}
	for _, c := range p.incarnation.controllers {
		if s := c.hung(c.kernel.Now() - longest); s != nil {
			return fmt.Sprintf("the reconcile of %s has not returned in %s", s.name, decl.FormatDuration((c.kernel.Now() - s.began).Round(time.Second)))
		}
		if key, err := c.failing(); err != nil {
			return fmt.Sprintf("the reconcile of %s still fails: %s", key, p.Server.Mask.Text(err.Error()))
		}
	}
	return ""
}
