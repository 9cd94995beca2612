package kopf

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// framework calls a handler when an object differs from what was last handled. It checks
// nothing else, so a change to a child does not cause a call.
type framework struct {
	schedules client.Client[api.BackupSpec, struct{}]
	handler   func(*client.Context, schedule) error
	retry     time.Duration
	// seen holds the objects that were handled since the process started. failed holds the retry
	// time of each object whose handler has failed.
	seen   map[kube.UID]bool
	failed map[kube.UID]sim.Time
}

func (f *framework) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	s, err := f.schedules.Get(ctx, key)
	if err != nil || s.Terminating() {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	cause := f.cause(s)
	if wait := f.failed[s.UID] - ctx.Now(); cause == "" || wait > 0 {
		return manager.Result{RequeueAfter: wait}, nil
	}
	ctx.Remark("handled", func() string { return "runs its " + cause + " handler" })
	err = f.handle(ctx, s)
	if err != nil {
		f.failed[s.UID] = ctx.Now() + f.retry
		return manager.Result{}, err
	}
	f.seen[s.UID] = true
	return manager.Result{}, nil
}

// cause returns which handler is due, or "". All edits made while the operator was down count
// as one update.
func (f *framework) cause(s schedule) string {
	switch last, handled := s.Annotations[api.LastHandled]; {
	case !handled:
		return "create"
	case last != s.Spec.Schedule:
		return "update"
	case !f.seen[s.UID]:
		return "resume"
	default:
		return ""
	}
}

// handle writes the annotation last, so that a crash in between repeats the handler.
func (f *framework) handle(ctx *client.Context, s schedule) error {
	if err := f.handler(ctx, s); err != nil || s.Annotations[api.LastHandled] == s.Spec.Schedule {
		return err
	}
	marked := s
	marked.Annotations = s.Annotations.With(api.LastHandled, s.Spec.Schedule)
	_, err := f.schedules.Merge(ctx, s, marked, client.Unlocked)
	return err
}
