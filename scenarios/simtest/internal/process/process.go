package process

import (
	"cmp"
	"fmt"
	"time"

	ctrl "sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/podnet"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/rbac"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// restartAfter is a kubelet's first wait before it restarts a container that has exited.
const restartAfter = 10 * time.Second

// Deployment is a manager as the test gives it.
type Deployment struct {
	Name    string
	Setup   func(ctrl.Manager) error
	Options ctrl.Options
}

// Cluster is what the processes of a trial share.
type Cluster struct {
	Gate   *gate.Gate
	Guard  *guard.Guard
	Server *apiserver.Server
	// Policy may be nil.
	Policy   *rbac.Policy
	Webhooks *Webhooks
	// Seed stores the test's objects, unless they are there. WhenSeeded calls a function once they are.
	Seed       func()
	WhenSeeded func(func())
	// Exited is called with the error of a manager that exits. The manager is then restarted.
	Exited func(error)
	// Forbidden is the first call that Policy refused, or nil.
	Forbidden error

	// Network is nil unless the test has programs.
	Network *podnet.Network

	// processes are the managers. all has the programs too, in order of their groups.
	processes, all []*Process
	// programError describes the last error that a program returned.
	programError string
	// families has the program of each family of goroutines.
	families map[gate.Family]*incarnation
}

// Process is one copy of a manager, across its crashes and restarts. Its methods are for the kernel's goroutine.
type Process struct {
	*Cluster
	*Deployment
	// firstGroup comes before the numbers of its runnables, which no other process has.
	firstGroup  int
	incarnation *incarnation
	// policy is nil if the process may do anything.
	policy *rbac.Policy
}

func (c *Cluster) newProcess(d *Deployment) *Process {
	p := &Process{Cluster: c, Deployment: d, firstGroup: len(c.all) * groupsEach}
	c.all = append(c.all, p)
	return p
}

// groupsEach is more than a process has runnables.
const groupsEach = 1 << 16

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

// Connect gives the API server the test's roles and webhook configurations.
func (c *Cluster) Connect() {
	if c.Policy != nil {
		c.Server.Authorize = func(r apiserver.Request) error {
			if r.Resource == "events" { // a recorder tells nobody
				return c.noteRefusal(c.Policy.Authorize(r))
			}
			return c.Policy.Authorize(r)
		}
	}
	if len(c.Webhooks.Configured) > 0 {
		c.serveWebhooks()
	}
}

// noteRefusal keeps the first error of the policy, and returns the given one, which may be nil.
func (c *Cluster) noteRefusal(err error) error {
	c.Forbidden = cmp.Or(c.Forbidden, err)
	return err
}

// Launch starts each deployment, twice if it elects a leader, and returns them as one group.
func (c *Cluster) Launch(deployments []Deployment, observe func(name string) manager.Observer) *manager.Group {
	var all *manager.Group
	for i := range deployments {
		d, copies := &deployments[i], map[string]*Process{}
		role := d.Name
		if i == 0 {
			role = "controller"
		}
		group := manager.Launch(c.Server.Server, d.Name, role, d.config(), observe, func(m *manager.Manager) {
			guest := m.Guest()
			p := copies[guest.Conn.Name]
			if p == nil {
				p = c.newProcess(d)
				p.policy = c.Policy
				copies[guest.Conn.Name], c.processes = p, append(c.processes, p)
			}
			l := newIncarnation(p, guest)
			l.joinNetwork(&podnet.Process{Place: network.Controller})
			m.OnStop(l.die)
			c.Gate.Wake(gate.Actor{Group: p.firstGroup}, func() { go l.run() })
		})
		if all == nil {
			all = group
		} else {
			all.Join(group)
		}
	}
	return all
}

// Stop has the processes shut down, as the gate closes.
func (c *Cluster) Stop() {
	for _, p := range c.all {
		p.incarnation.cancel()
	}
}

func (c *Cluster) controllers() (all []*controller) {
	for _, p := range c.processes {
		all = append(all, p.incarnation.controllers...)
	}
	return all
}

// RequeueAll queues every key that a live incarnation has reconciled.
func (c *Cluster) RequeueAll() {
	for _, each := range c.controllers() {
		each.requeueAll()
	}
}

// Unfinished says why the processes are not at rest, or returns "": one is down, a key's last reconcile
// failed, or one has been running for the longest time that a reconcile may take.
func (c *Cluster) Unfinished(longest time.Duration) string {
	for _, p := range c.processes {
		if l := p.incarnation; l.dead && l.exit != nil {
			return "the manager keeps exiting: " + c.Server.Mask.Text(l.exit.Error())
		} else if l.dead && !p.Options.LeaderElection {
			return "the manager is still down"
		}
	}
	now := c.Server.Kernel.Now()
	for _, each := range c.controllers() {
		if s := each.hung(now - longest); s != nil {
			return fmt.Sprintf("the reconcile of %s has not returned in %s", s.name, decl.FormatDuration((now - s.began).Round(time.Second)))
		}
		if key, err := each.failing(false); err != nil {
			return fmt.Sprintf("the reconcile of %s still fails: %s", key, c.Server.Mask.Text(err.Error()))
		}
	}
	return ""
}

// StandingError describes the error with which some key's last reconcile ended, or else the last error that a
// program returned, or that was given to utilruntime.HandleError. It returns "" if there is none.
func (c *Cluster) StandingError() string {
	for _, each := range c.controllers() {
		if key, err := each.failing(true); err != nil {
			return fmt.Sprintf("The last reconcile of %s failed: %s", key, c.Server.Mask.Text(err.Error()))
		}
	}
	if c.programError != "" {
		return c.Server.Mask.Text(c.programError)
	}
	if text, at := c.Guard.LastError(); text != "" {
		return fmt.Sprintf("HandleError was last called at %s: %s", decl.FormatDuration(at.Round(time.Millisecond)), c.Server.Mask.Text(text))
	}
	return ""
}
