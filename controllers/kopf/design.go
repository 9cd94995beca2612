package kopf

import (
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/kube/workqueue"
)

// Design is the operator, with the decorators that its handler has.
type Design struct {
	retry, timer time.Duration
	children     bool
}

// Fields declares the options.
func (d *Design) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("retry", decl.Period(&d.retry), "1m", "The wait after a handler has failed. It does not increase."),
		decl.Option("timer", decl.DurationOrOff(&d.timer), "off", "Calls the handler this often, whether or not anything has changed."),
		decl.Option("watchChildren", decl.Bool(&d.children), "false", "Calls the handler when a CronJob is edited or deleted."),
	}
}

// Setup registers the handler.
func (d *Design) Setup(m *manager.Manager, _ api.Sensors) {
	f := &framework{
		schedules: client.For(api.Backups, m.CacheAfterWrites), handler: ensureCronJob, retry: d.retry,
		seen: map[kube.UID]bool{}, failed: map[kube.UID]sim.Time{},
	}
	options := manager.Options{Workers: 20, Backoff: workqueue.Backoff{Base: d.retry, Max: d.retry}}
	m.Reconcile(f, options).For(api.Backups.Kind)
	if d.timer > 0 {
		onTimer(m, f, options, d.timer)
	}
	if d.children {
		onChild(m, f, options)
	}
}

// Role says what the controller needs and what it looks after.
func (*Design) Role() api.Role { return api.LookingAfter(api.CronPart) }

// Loop describes the controller.
func (d *Design) Loop() controllers.Loop {
	wakes, files := []string{"on create, update and resume"}, []string{"kopf/backup.go", "kopf/framework.go"}
	if d.children {
		wakes = append(wakes, "on its children's events")
	}
	if d.timer > 0 {
		wakes = append(wakes, "every "+decl.FormatDuration(d.timer))
	}
	if len(wakes) > 1 {
		files = append(files, "kopf/drift.go")
	}
	return controllers.Loop{
		Wakes: decl.And(wakes), Decides: "ensures the CronJob", Feedback: api.ByLiveReads, Acts: "write the CronJob", Period: d.timer, Files: files,
		Aims: "the spec", Holds: "the CronJob",
	}
}
