package controllers

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/controllers/runbook"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// watchdog is the shell script: every few seconds, look at everything and fix
// what is wrong. It has no events to lose. It is late by up to a period, and
// pays for every look whether or not anything has changed.
type watchdog struct{ *level }

func (w watchdog) Reconcile(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	clusters, err := w.clusters.List(ctx, kube.Selector{})
	for _, cluster := range clusters {
		err = errors.Join(err, w.converge(ctx, cluster))
	}
	return manager.Result{}, manager.Terminal(err) // the next round is the retry
}

// Watchdog is the design of the polling controller.
type Watchdog struct {
	period time.Duration
	counting
	script runbook.Options
}

// Fields declares the options.
func (d *Watchdog) Fields() []decl.Field {
	return append([]decl.Field{decl.Option("period", decl.Period(&d.period), "5s", "The time between rounds."), d.field()}, d.script.WatchdogFields()...)
}

// Setup runs the reconciler on a timer.
func (d *Watchdog) Setup(m *manager.Manager, sensors api.Sensors) {
	if db := sensors.Database(); db != nil {
		m.Reconcile(runbook.NewWatchdog(db, d.script), manager.Options{}).Poll(d.period)
		return
	}
	w := watchdog{newLevel(client.Live, d.counter(sensors))}
	m.Reconcile(w, manager.Options{}).Poll(d.period).WakeOn(d.samples(sensors))
}

// Role says what the controller needs and what it looks after.
func (*Watchdog) Role() api.Role { return api.LookingAfter(api.PodsPart) }

// Loop describes the controller.
func (d *Watchdog) Loop() Loop {
	loop := Loop{
		Wakes: "every " + decl.FormatDuration(d.period), Decides: "closes the gap", Feedback: d.feedback(api.ByLiveReads),
		Period: d.period, Files: append([]string{"watchdog.go"}, d.files()...),
	}
	db := loop
	db.Decides, db.Feedback, db.Files = "fixes what it finds", api.ByProbes, []string{"runbook/watchdog.go", "runbook/hands.go"}
	db.Acts, db.MaxSize = CommandsPostgres, d.script.MaxSize()
	loop.On = map[api.Part]Loop{api.DatabasePart: db}
	return loop
}
