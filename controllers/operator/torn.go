package operator

import (
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// torn is a mistake: each step looks for itself, to have the freshest facts.
// A later step then sees what an earlier one has just done, and not why: the
// status that would say so is written last. Each is right about what it saw.
type torn struct{ *reconciler }

func (r torn) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	var done outcome
	report := func(ctx *client.Context, s snapshot) outcome { return r.status(ctx, s, done.notes) }
	for _, step := range []func(*client.Context, snapshot) outcome{r.config, r.database, r.volume, r.pod, r.role, report} {
		s, err := r.observe(ctx, key)
		if err != nil {
			return manager.Result{}, kube.IgnoreNotFound(err)
		}
		if s.isNew() {
			return manager.Result{}, r.adopt(ctx, s)
		}
		done.merge(step(ctx, s))
	}
	return manager.Result{RequeueAfter: done.again}, done.err
}
