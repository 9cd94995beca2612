package process

import (
	"context"
	"time"

	ctrlclient "sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/access"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// deadConnection is how long client-go takes to give up on a connection that carries nothing: 30s until it sends a
// ping, and 15s for the answer.
const deadConnection = 45 * time.Second

// simulatedTransport carries an incarnation's calls, with latency and faults.
type simulatedTransport struct{ *incarnation }

func (l simulatedTransport) Unsupported(err error) { l.halt(err) }

// Do lets a call continue if its context ends first, so a write that timed out may still commit.
func (l simulatedTransport) Do(ctx context.Context, call access.Call) ([]ctrlclient.Object, error) {
	if l.inWebhook() {
		return l.doAtOnce(call)
	}
	var answer struct {
		objects []ctrlclient.Object
		err     error
	}
	if err := l.await(ctx, call.Kind.Name+" "+call.Key.Namespace+" "+call.Key.Name+" "+call.Verb.String(), func(by gate.Actor, done func()) {
		l.Seed()
		l.callers.send(by, func(worker *client.Context) {
			answer.objects, answer.err = l.perform(worker, call)
			done()
		})
	}); err != nil {
		return nil, err
	}
	return answer.objects, answer.err
}

func (l simulatedTransport) perform(worker *client.Context, call access.Call) ([]ctrlclient.Object, error) {
	conn, kind := l.guest.Conn, &call.Kind.Kind
	l.Server.NoteSent(call.Kind, call.Sent) // a fault may keep it from the server
	for sent := worker.Now(); l.program != nil && l.program.cut && worker.Now() < sent+deadConnection; {
		worker.Sleep(time.Second) // as TCP sends it again
	}
	var stored []*kube.Object
	if _, err := conn.Do(worker, client.Call{Verb: call.Verb, Kind: kind, Name: call.Key.Name}, func() (_ *kube.Object, err error) {
		stored, err = l.commit(call)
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

// doAtOnce makes a webhook's call, which takes no time and meets no fault.
func (l simulatedTransport) doAtOnce(call access.Call) ([]ctrlclient.Object, error) {
	l.Gate.Lock()
	defer l.Gate.Unlock()
	stored, err := l.commit(call)
	return l.Server.Objects(stored), err
}

func (l simulatedTransport) commit(call access.Call) ([]*kube.Object, error) {
	if err := l.policy.AuthorizeCall(l.Server, call); err != nil {
		return nil, l.noteRefusal(err)
	}
	return call.Commit(l.Server, l.guest.Conn.Name)
}

// callers is a pool of kernel processes. Each sleeps through one call at a time, on behalf of the goroutine that
// is waiting for it.
type callers struct {
	conn      *client.Conn
	all, idle []*caller
}

type caller struct {
	process     *sim.Process
	reconcileID record.ID
	call        func(*client.Context)
}

func (cs *callers) send(by gate.Actor, call func(*client.Context)) {
	if last := len(cs.idle) - 1; last >= 0 {
		c := cs.idle[last]
		cs.idle, c.reconcileID, c.call = cs.idle[:last], by.Reconcile, call
		c.process.Wake()
		return
	}
	c := &caller{reconcileID: by.Reconcile, call: call}
	cs.all = append(cs.all, c)
	c.process = cs.conn.Server.Kernel.Go(func(p *sim.Process) {
		for worker := cs.conn.NewContext(p); ; p.Park() {
			worker.BeginReconcile(c.reconcileID)
			c.call(worker)
			cs.idle = append(cs.idle, c)
		}
	})
}

func (cs *callers) kill() {
	for _, c := range cs.all {
		c.process.Kill()
	}
}
