package operator

import (
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// snapshotPerStep is a mistake: each step takes its own snapshot, to have the freshest data. A
// later step then sees what an earlier step has just done, but not why, because the status is
// written last. For example, the role step can take a deliberate restart for a failure.
type snapshotPerStep struct{ reconciler }

func (r snapshotPerStep) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	var done outcome
	last := func(ctx *client.Context, s snapshot) outcome {
		done.merge(r.backup(ctx, s))
		return r.status(ctx, s, done.edits)
	}
	for _, step := range []func(*client.Context, snapshot) outcome{r.config, r.database, r.volume, r.pod, r.roles, last} {
		s, err := r.observe(ctx, key)
		if err != nil {
			return manager.Result{}, kube.IgnoreNotFound(err)
		}
		if s.isNew() {
			return manager.Result{}, r.adopt(ctx, s)
		}
		result := step(ctx, s)
		done.merge(result)
	}
	return manager.Result{RequeueAfter: done.requeueAfter}, done.err
}

// roles runs the two steps that can change the primary on one snapshot.
func (r snapshotPerStep) roles(ctx *client.Context, s snapshot) outcome {
	done := r.role(ctx, s)
	done.merge(r.drain(ctx, s))
	return done
}
