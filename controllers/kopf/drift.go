package kopf

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// unconditional calls the handler whether or not the object has changed, and requeues after a
// delay.
type unconditional struct {
	*framework
	requeueAfter time.Duration
}

func (r unconditional) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	s, err := r.schedules.Get(ctx, key)
	if err != nil || s.Terminating() {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	if !r.seen[s.UID] { // the framework is about to call the handler, and both calls would create the child
		return manager.Result{RequeueAfter: r.requeueAfter}, nil
	}
	return manager.Result{RequeueAfter: r.requeueAfter}, r.handler(ctx, s)
}

// onTimer is @kopf.timer. It costs a call each period, and finds drift within one period.
func onTimer(m *manager.Manager, f *framework, o manager.Options, period time.Duration) {
	o.Predicates.Default = manager.GenerationChanged
	m.Reconcile(unconditional{f, period}, o).For(api.Backups.Kind)
}

// onChild is @kopf.on.event for CronJobs, mapped to their owners. It costs a watch, and finds
// drift at once.
func onChild(m *manager.Manager, f *framework, o manager.Options) {
	o.Predicates.Default = manager.GenerationChanged
	manager.Watches(m.Reconcile(unconditional{f, 0}, o), api.CronJobs, func(job api.CronJob) []kube.Key {
		if len(job.Owners) == 0 {
			return nil
		}
		return []kube.Key{job.OwnerKey()}
	})
}
