package star

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"slices"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/controllers/internal/collector"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// process is one run of a script, from a start to the next crash.
type process struct {
	*Program
	manager *manager.Manager
	sensors api.Sensors
	// cache answers the reads that are not live. live says whether reads are live by default.
	cache        client.Source
	live         bool
	cached       []*kube.Kind
	disks        *collector.Disks
	healthEvents *manager.Channel
	random       *rand.Rand
	// checker is set if the process evaluates an invariant. It then has no manager and no sensors.
	checker *Checker

	ctx  *context
	idle []*task
	// busy counts the bytes that the running reconciles have allocated. kept is the last measured size of ctx.memory,
	// and unweighed counts the bytes allocated since then.
	busy, unweighed, kept int64
	logged                int
	// failed means that a reconcile has stopped the lane, so later reconciles do nothing.
	failed bool
}

// freeSteps is how many steps of a reconcile do not count against the event limit. Later steps count, or a slow
// script in a hot loop could run for hours on few events.
const freeSteps = 5000

var errStopped = manager.Terminal(errors.New("the script failed"))

// run calls a function of the script with ctx and one more argument, as one reconcile.
func (p *process) run(worker *client.Context, key kube.Key, f *starlark.Function, arg starlark.Value) (manager.Result, error) {
	if p.failed {
		return manager.Result{}, errStopped
	}
	m := &meter{shared: &p.busy}
	value, err := p.call(worker, key, m, f, starlark.Tuple{p.ctx, arg})
	p.busy -= m.bytes
	p.manager.Spend(int(max(m.steps-freeSteps, 0)))
	if err = cmp.Or(err, p.checkMemory(m.bytes)); err != nil {
		return p.stop(err, f)
	}
	switch value := value.(type) {
	case starlark.NoneType:
		return manager.Result{}, nil
	case requeue:
		return manager.Result{RequeueAfter: value.after}, nil
	case *callError:
		if value.final {
			return manager.Result{}, manager.Terminal(value.err)
		}
		return manager.Result{}, value.err
	case starlark.Tuple:
		return p.stop(newMistake("this call returns a result and an error: write `answer, err = ctx.…`, and return err", "%s returned a tuple", f.Name()), f)
	default:
		return p.stop(newMistake("return nothing, an error, or ctx.requeue(after)", "%s returned %s", f.Name(), aOrAn(value)), f)
	}
}

func (p *process) call(worker *client.Context, key kube.Key, m *meter, f starlark.Value, args starlark.Tuple) (starlark.Value, error) {
	var t *task
	if last := len(p.idle) - 1; last >= 0 {
		t, p.idle = p.idle[last], p.idle[:last]
	} else {
		t = newTask(p)
	}
	t.worker, t.key = worker, key
	t.begin(m)
	value, err := starlark.Call(&t.thread, f, args, nil)
	err = t.end(err)
	if err == nil {
		p.idle = append(p.idle, t)
	}
	return value, err
}

// checkMemory measures ctx.memory only when it could have grown by half, so measuring costs no more than
// allocating did.
func (p *process) checkMemory(made int64) error {
	p.unweighed += made
	if p.unweighed < max(p.kept/2, 1<<20) {
		return nil
	}
	p.unweighed, p.kept = 0, occupied(p.ctx.memory)
	if p.kept > maxBytes {
		return errKept
	}
	return nil
}

func (p *process) stop(err error, in *starlark.Function) (manager.Result, error) {
	p.failed = true
	p.manager.Halt(p.failure(err, in))
	return manager.Result{}, errStopped
}

// Reconcile calls the script's reconcile function for one key.
func (p *process) Reconcile(worker *client.Context, key kube.Key) (manager.Result, error) {
	return p.run(worker, key, p.reconcile, keyValue(key))
}

// rounds reconciles every object on each tick of a timer, for a script that polls.
type rounds struct{ *process }

func (r rounds) Reconcile(worker *client.Context, _ kube.Key) (manager.Result, error) {
	if r.sensors.Linear() != nil {
		result, err := r.process.Reconcile(worker, kube.Key{})
		return result, manager.Terminal(err)
	}
	var soonest manager.Result
	objects, err := client.Source(client.Live).List(worker, r.settings.primary, kube.Selector{})
	for _, o := range slices.Clone(objects) { // the worker's next read would overwrite them
		result, failed := r.process.Reconcile(worker, o.Key)
		err = errors.Join(err, failed)
		if result.RequeueAfter > 0 && (soonest.RequeueAfter == 0 || result.RequeueAfter < soonest.RequeueAfter) {
			soonest = result
		}
	}
	return soonest, manager.Terminal(err) // the next tick is the retry
}

// handle calls a handler for one event.
func (p *process) handle(worker *client.Context, f *starlark.Function, key kube.Key, event starlark.Value) error {
	result, err := p.run(worker, key, f, event)
	if result.RequeueAfter > 0 {
		_, err = p.stop(newMistake("an event is delivered only once: to check again later, write a reconcile function", "%s is a handler, and returned a requeue", f.Name()), f)
	}
	return err
}

// shutDown calls the script's shutdown handler. The process exits whatever that returns.
func (p *process) shutDown(worker *client.Context, deadline sim.Time) {
	f := p.settings.onShutdown
	result, err := p.run(worker, kube.Key{}, f, seconds(deadline))
	if result.RequeueAfter > 0 {
		_, _ = p.stop(newMistake("the process exits when it returns: to wait, use ctx.sleep", "%s is the shutdown handler, and returned a requeue", f.Name()), f) // it stops the lane
	}
	if err != nil {
		worker.Remark("", func() string { return "ends its shutdown handler with an error: " + shorten(err.Error()) })
	}
}
