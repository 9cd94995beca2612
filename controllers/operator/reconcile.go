package operator

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// reconciler runs the steps in order.
type reconciler struct{ steps }

// Reconcile takes one snapshot, runs each step, and writes the status. A step that fails does
// not block the others: a refused resize must not delay a failover.
func (r reconciler) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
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
	done.merge(r.drain(ctx, s))
	done.merge(r.backup(ctx, s))
	done.merge(r.status(ctx, s, done.edits))
	return manager.Result{RequeueAfter: done.requeueAfter}, done.err
}

// database upgrades Postgres if the spec asks for a newer version, and otherwise applies the
// spec's parameters.
func (r reconciler) database(ctx *client.Context, s snapshot) outcome {
	if s.needsUpgrade() && !s.Spec.Follower {
		return r.upgrade(ctx, s)
	}
	done := r.parameters(ctx, s)
	if done.primaryNeedsRestart {
		done.merge(r.restartPrimary(ctx, s))
	}
	return done
}

// steps are the parts of a reconcile. [operator] implements them all correctly. A broken
// variant embeds the correct steps, and replaces one of them.
type steps interface {
	observe(ctx *client.Context, key kube.Key) (snapshot, error)
	adopt(ctx *client.Context, s snapshot) error
	config(ctx *client.Context, s snapshot) outcome
	upgrade(ctx *client.Context, s snapshot) outcome
	parameters(ctx *client.Context, s snapshot) outcome
	restartPrimary(ctx *client.Context, s snapshot) outcome
	volume(ctx *client.Context, s snapshot) outcome
	pod(ctx *client.Context, s snapshot) outcome
	role(ctx *client.Context, s snapshot) outcome
	drain(ctx *client.Context, s snapshot) outcome
	backup(ctx *client.Context, s snapshot) outcome
	status(ctx *client.Context, s snapshot, edits []statusEdit) outcome
}

// outcome is the result of a step. The zero value means that there was nothing to do.
type outcome struct {
	err error
	// requeueAfter is when to reconcile again, unless it is zero.
	requeueAfter time.Duration
	// edits are changes for the status step to write. No other step reads them.
	edits []statusEdit
	// primaryNeedsRestart is set by the parameters step when it is the primary's turn to restart.
	primaryNeedsRestart bool
}

type statusEdit func(*api.ClusterStatus)

// merge keeps every error and status edit, and the shorter requeueAfter.
func (o *outcome) merge(other outcome) {
	o.err, o.edits = errors.Join(o.err, other.err), append(o.edits, other.edits...)
	o.primaryNeedsRestart = o.primaryNeedsRestart || other.primaryNeedsRestart
	if other.requeueAfter > 0 && (o.requeueAfter == 0 || other.requeueAfter < o.requeueAfter) {
		o.requeueAfter = other.requeueAfter
	}
}

// These are the delays before a slow operation is checked again. A step requeues and never
// sleeps, because a sleep would block the worker and be lost in a crash.
const (
	atOnce = 100 * time.Millisecond
	soon   = time.Second
	later  = 10 * time.Second
)

func result(err error) outcome { return outcome{err: err} }

func wait(d time.Duration) outcome { return outcome{requeueAfter: d} }

func editStatus(n statusEdit) outcome { return outcome{edits: []statusEdit{n}} }
