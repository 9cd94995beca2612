package process

import (
	"context"
	"fmt"
	"net"
	"time"

	"k8s.io/client-go/rest"
	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/podnet"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Program is one run of a test's function in a Pod. Unless its comment says otherwise, a method is for the
// program's own goroutines.
type Program struct {
	incarnation *incarnation
	pod         *kube.Object
	client      *access.Client
	// ctx is given to the program. terminate cancels it, and leaves the program running.
	ctx       context.Context
	terminate func()
	cut       bool
	// exec may be nil.
	exec ExecHandler
}

// ProgramSpec says what to run, and where.
type ProgramSpec struct {
	// Name is the actor's in a recording.
	Name     string
	Pod      *kube.Object
	Node, IP string
	Observer manager.Observer
	// Delay is how long the program takes to load.
	Delay time.Duration
	Run   func(context.Context, *Program) error
	// Exited is called on the kernel's goroutine when Run returns, unless the program has been killed.
	Exited func(error)
}

// StartProgram starts a program, on the kernel's goroutine.
func (c *Cluster) StartProgram(spec ProgramSpec) *Program {
	l := newIncarnation(c.newProcess(new(Deployment)), manager.NewGuest(c.Server.Server, spec.Name, spec.Observer))
	l.joinNetwork(&podnet.Process{Place: spec.Node, Namespace: spec.Pod.Namespace, IP: spec.IP})
	p := &Program{incarnation: l, pod: spec.Pod, client: &access.Client{Transport: simulatedTransport{l}, Kinds: c.Server.Registry, Manager: fieldManager}}
	self := gate.Actor{Group: l.firstGroup}
	p.ctx, p.terminate = context.WithCancel(withActor(l.userContext(l.ctx), &self))
	l.program = p
	c.Gate.Wake(self, func() {
		go func() {
			err := fmt.Errorf("it %w", ErrGoexit)
			defer func() { l.post(self, func() { p.exited(spec, err) }) }()
			defer l.catch("the " + spec.Name)
			c.Gate.Lock()
			c.families[gate.StartFamily(spec.Name)] = l
			c.Gate.Unlock()
			select {
			case <-time.After(spec.Delay):
				err = spec.Run(p.ctx, p)
			case <-p.ctx.Done():
				err = p.ctx.Err()
			}
		}()
	})
	return p
}

func (p *Program) exited(spec ProgramSpec, err error) {
	if err != nil && p.ctx.Err() == nil {
		p.incarnation.programError = fmt.Sprintf("The %s failed: %v", spec.Name, err)
	}
	spec.Exited(err)
}

// Terminate cancels the program's context, as SIGTERM would. It is for the kernel's goroutine.
func (p *Program) Terminate() {
	l := p.incarnation
	l.Gate.Wake(gate.Actor{Group: l.firstGroup}, p.terminate)
}

// Kill ends the program. It is for the kernel's goroutine.
func (p *Program) Kill() {
	if l := p.incarnation; !l.dead {
		l.guest.Close()
		l.die()
	}
}

// SetCut says whether the program's node is cut off from the API server. It is for the kernel's goroutine.
func (p *Program) SetCut(cut bool) {
	guest := p.incarnation.guest
	if cut && !p.cut {
		guest.Cut()
	} else if !cut {
		guest.Conn.Reconnect()
	}
	p.cut = cut
}

// Client returns the program's client, which reads from the API server.
func (p *Program) Client() ctrlclient.Client { return p.client }

// Config returns a config for further clients of the program's.
func (p *Program) Config() *rest.Config {
	p.incarnation.Guard.ExpectRequests()
	return p.incarnation.config(p.client)
}

// Listen accepts connections to a port of the Pod.
func (p *Program) Listen(port int) (net.Listener, error) { return p.incarnation.sockets.Listen(port) }

// Post has the kernel do something for the program, and does not wait for that.
func (p *Program) Post(run func()) {
	l := p.incarnation
	l.post(gate.Actor{Group: l.firstGroup}, run)
}

// Do has the kernel do something for the program, and waits until that calls done or the context ends. If does is
// not "", it is recorded as what the program does.
func (p *Program) Do(ctx context.Context, does string, run func(done func(error))) error {
	l := p.incarnation
	var result error
	if err := l.await(ctx, "program "+does, func(_ gate.Actor, done func()) {
		if does != "" {
			l.recorder.EmitCause(record.Event{Type: record.Remark, Actor: l.guest.Conn.Name, Text: does})
		}
		kernel := l.Server.Kernel
		command := kernel.Cause()
		run(func(err error) {
			latest := kernel.Cause()
			if does != "" { // what the program does next follows from its own command, whatever else has happened
				kernel.SetCause(command)
			}
			result = err
			done()
			kernel.SetCause(latest)
		})
	}); err != nil {
		return err
	}
	return result
}
