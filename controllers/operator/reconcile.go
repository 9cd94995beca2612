package operator

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Reconcile looks once, takes each step, and reports. A step that fails does
// not hold up the others: a refused resize must not delay a failover.
func (r *reconciler) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	s, err := r.observe(ctx, key)
	if err != nil {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	if s.isNew() {
		return manager.Result{}, r.adopt(ctx, s)
	}
	var done outcome
	done.merge(r.config(ctx, s))
	done.merge(r.database(ctx, s))
	done.merge(r.volume(ctx, s))
	done.merge(r.pod(ctx, s))
	done.merge(r.role(ctx, s))
	done.merge(r.status(ctx, s, done.notes))
	return manager.Result{RequeueAfter: done.again}, done.err
}

// outcome is what came of a step. The zero value is "nothing to do".
type outcome struct {
	err error
	// again is when to look again, unless it is zero.
	again time.Duration
	// notes are for the status. No step reads another's.
	notes []note
}

type note func(*api.ClusterStatus)

// merge keeps every error and note, and the sooner wish to look again.
func (o *outcome) merge(other outcome) {
	o.err, o.notes = errors.Join(o.err, other.err), append(o.notes, other.notes...)
	if other.again > 0 && (o.again == 0 || other.again < o.again) {
		o.again = other.again
	}
}

// How soon to look again at something that is slow, by how slow it is. A wait
// is never a sleep, which would hold the worker and be lost in a crash.
const (
	atOnce = 100 * time.Millisecond
	soon   = time.Second
	later  = 10 * time.Second
)

func result(err error) outcome { return outcome{err: err} }

func wait(d time.Duration) outcome { return outcome{again: d} }

func noting(n note) outcome { return outcome{notes: []note{n}} }
