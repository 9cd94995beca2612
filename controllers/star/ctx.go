package star

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/client"
)

const memoryName = "memory"

// members declares all that ctx has.
func (w *vocabulary) members() []member {
	return slices.Concat(objectMembers(), []member{
		{name: "requeue", params: "after", returns: "result", call: newRequeue, doc: "Return it to request another reconcile after a delay. An event can still trigger one sooner."},
		{name: "error", params: "cause, retry = True", returns: anError, call: newError,
			doc: "Makes an error to return, from a message or another error. The key is retried with backoff, unless retry is False."},
		{name: "ignore", params: "err, *reasons", returns: anError, call: ignore, doc: `None if the error has one of the reasons, and otherwise the error: ctx.ignore(err, "NotFound").`},
		{name: memoryName, doc: "A dict that persists between reconciles, and is lost in a crash. Each copy of the controller has its own. Globals are frozen."},
		{name: "now", returns: "seconds", call: func(r *request) (starlark.Value, error) { return seconds(r.worker.Now()), nil }, doc: "The virtual time since the run began."},
		{name: "sleep", params: "time", call: sleep, slow: true, doc: "Blocks the worker, and does not survive a crash. To wait for something, return a requeue."},
		{name: "together", params: "functions", returns: "list", call: together, slow: true, doc: "Calls functions with no arguments concurrently, like goroutines, and returns their results."},
		{name: "random", returns: "number", call: random, doc: "A random number from 0 up to 1, determined by the seed. Use it for jitter."},
		{name: "log", params: "*values", call: log, doc: "Adds a line to the trace and the stepper, as print does."},
	}, w.plantMembers())
}

func newRequeue(r *request) (starlark.Value, error) {
	if x, isNumber := starlark.AsFloat(r.value("after")); isNumber && x <= 0 { // a deadline that has just passed
		return requeue{after: soonest}, nil
	}
	return requeue{after: max(r.duration("after"), soonest)}, r.err
}

// soonest is the shortest requeue delay. The manager takes a zero delay to mean no requeue.
const soonest = time.Millisecond

func newError(r *request) (starlark.Value, error) {
	e := &callError{final: !r.flag("retry")}
	if cause, ok := r.value("cause").(*callError); ok {
		e.err = cause.err
	} else {
		e.err = errors.New(r.text("cause"))
	}
	return e, r.err
}

func ignore(r *request) (starlark.Value, error) {
	v := r.value("err")
	failed, isError := v.(*callError)
	if len(r.all) < 2 || !isError && v != starlark.None {
		return nil, r.misuse("needs an error or None, and then a reason")
	}
	for _, reason := range r.all[1:] {
		i, err := asWord("reason", reason, reasons)
		if err != nil {
			return nil, err
		}
		if isError && failed.reason() == reasons[i] {
			v = starlark.None
		}
	}
	return v, nil
}

func sleep(r *request) (starlark.Value, error) {
	if d := r.duration("time"); r.err == nil {
		r.worker.Sleep(d)
	}
	return starlark.None, r.err
}

func together(r *request) (starlark.Value, error) {
	list, ok := r.value("functions").(*starlark.List)
	if !ok {
		return nil, r.misuse("needs a list of functions")
	}
	r.meter.calls += int64(list.Len())
	if r.meter.calls > maxCalls {
		return nil, errCalls
	}
	results := slices.Collect(list.Elements())
	errs := r.worker.Together(len(results), func(worker *client.Context, i int) (err error) {
		results[i], err = r.process.call(worker, r.key, r.meter, results[i], nil)
		return err
	})
	return starlark.NewList(results), cmp.Or(errs...)
}

func random(r *request) (starlark.Value, error) {
	p := r.process
	if p.random == nil {
		p.random = p.manager.Stream("script")
	}
	return starlark.Float(p.random.Float64()), nil
}

func log(r *request) (starlark.Value, error) {
	if err := r.meter.format(1, r.all...); err != nil {
		return nil, err
	}
	r.log(strings.Join(decl.Names(r.all, text), " "))
	return starlark.None, nil
}
