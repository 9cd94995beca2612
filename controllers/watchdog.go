package controllers

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// watchdog works like a shell script: every few seconds, it checks everything and fixes what
// is wrong. It has no events to lose. It reacts up to one period late, and each check costs
// API calls even when nothing has changed.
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
	// Period is the time between rounds.
	Period time.Duration
	countOption
}

// Fields declares the options.
func (d *Watchdog) Fields() []decl.Field {
	return []decl.Field{decl.Option("period", decl.Period(&d.Period), "5s", "The time between checks."), d.field()}
}

// Setup runs the reconciler on a timer.
func (d *Watchdog) Setup(m *manager.Manager, sensors api.Sensors) {
	w := watchdog{newLevel(client.Live, d.counter(sensors))}
	m.Reconcile(w, manager.Options{}).Poll(d.Period).WakeOn(d.samples(sensors))
}

// Role says what the controller needs and what it looks after.
func (*Watchdog) Role() api.Role { return api.LookingAfter(api.PodsPart) }

// Loop describes the controller.
func (d *Watchdog) Loop() Loop {
	return Loop{
		Wakes: "every " + decl.FormatDuration(d.Period), Decides: "closes the gap", Feedback: d.feedback(api.ByLiveReads),
		Period: d.Period, Files: append([]string{"watchdog.go"}, d.files()...),
	}
}
