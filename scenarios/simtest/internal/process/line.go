package process

import (
	"context"

	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// line is a life's way to the API server.
type line struct{ *life }

func (l line) Unsupported(err error) { l.halt(err) }

// Do leaves a call to go on if its context ends first, so a write that timed out may yet land.
func (l line) Do(ctx context.Context, call access.Call) ([]ctrlclient.Object, error) {
	var answer struct {
		objects []ctrlclient.Object
		err     error
	}
	if err := l.await(ctx, call.Kind.Name+" "+call.Key.Namespace+" "+call.Key.Name+" "+call.Verb.String(), func(by gate.Actor, done func()) {
		l.couriers.send(by, func(worker *client.Context) {
			answer.objects, answer.err = l.carry(worker, call)
			done()
		})
	}); err != nil {
		return nil, err
	}
	return answer.objects, answer.err
}

func (l line) carry(worker *client.Context, call access.Call) ([]ctrlclient.Object, error) {
	conn, kind := l.guest.Conn, &call.Kind.Kind
	l.Server.NoteSent(call.Kind, call.Sent) // a fault may keep it from the server
	var stored []*kube.Object
	if _, err := conn.Do(worker, client.Call{Verb: call.Verb, Kind: kind, Name: call.Key.Name}, func() (_ *kube.Object, err error) {
		stored, err = call.Commit(l.Server, conn.Name)
		if len(stored) == 0 || call.Verb&kube.Reads != 0 {
			return nil, err
		}
		return stored[0], err
	}); err != nil {
		return nil, err
	}
	if call.Verb&kube.Reads != 0 && l.recorder.On() && !kind.Housekeeping {
		worker.NoteRead(client.Query{Kind: kind, Key: call.Key}, record.FromServer, stored, stored, 0)
	}
	return l.Server.Objects(stored), nil
}

// couriers are the kernel's processes that sleep through calls, on behalf of the goroutines that wait.
type couriers struct {
	conn      *client.Conn
	all, idle []*courier
}

type courier struct {
	process *sim.Process
	pass    record.ID
	errand  func(*client.Context)
}

func (cs *couriers) send(by gate.Actor, errand func(*client.Context)) {
	if last := len(cs.idle) - 1; last >= 0 {
		c := cs.idle[last]
		cs.idle, c.pass, c.errand = cs.idle[:last], by.Pass, errand
		c.process.Wake()
		return
	}
	c := &courier{pass: by.Pass, errand: errand}
	cs.all = append(cs.all, c)
	c.process = cs.conn.Server.Kernel.Go(func(p *sim.Process) {
		for worker := cs.conn.NewContext(p); ; p.Park() {
			worker.BeginReconcile(c.pass)
			c.errand(worker)
			cs.idle = append(cs.idle, c)
		}
	})
}

func (cs *couriers) kill() {
	for _, c := range cs.all {
		c.process.Kill()
	}
}
