package controllers

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// countOption is the option that selects which Pods a level-triggered controller counts.
type countOption struct{ ready bool }

func (o *countOption) field() decl.Field {
	counts := decl.OneOf(&o.ready, decl.Choice[bool]{Word: "existing"}, decl.Choice[bool]{Word: "ready", Value: true})
	return decl.Option("counts", counts, "existing", "Which Pods count: all that exist, or those that the ready sensor reports.")
}

func (o *countOption) counter(sensors api.Sensors) counter {
	if o.ready {
		return readyCounter{sensors.Ready(), map[kube.UID]int64{}}
	}
	return existingCounter{}
}

func (o *countOption) samples(sensors api.Sensors) manager.Feed {
	if o.ready {
		return sensors.Ready().Samples
	}
	return nil
}

func (o *countOption) feedback(otherwise api.Feedback) api.Feedback {
	if o.ready {
		return api.ByReadySensor
	}
	return otherwise
}

func (o *countOption) files() []string {
	if o.ready {
		return []string{"level.go", "ready.go"}
	}
	return []string{"level.go"}
}

// loopOptions are the options of the controllers that have a work queue.
type loopOptions struct {
	countOption
	manager.Options
	resync, requeueAfter              time.Duration
	writeStatus, owns, failOnNotFound bool
}

func (o *loopOptions) fields() []decl.Field {
	return slices.Concat([]decl.Field{
		o.field(),
		decl.Option("resync", decl.DurationOrOff(&o.resync), "1m", "A timer that queues every key, bypassing backoff and predicates. It runs from the controller's start."),
		decl.Option("requeueAfter", decl.DurationOrOff(&o.requeueAfter), "off", "Each successful reconcile requeues the key after this long."),
	}, o.Fields(api.Clusters.Kind, api.Pods.Kind), []decl.Field{
		decl.Option("writeStatus", decl.Bool(&o.writeStatus), "true", "Whether a reconcile ends by writing the status. That write causes an event too."),
		decl.Option("ownerReferences", decl.Bool(&o.owns), "true", "Whether its Pods have an owner reference to their cluster. Otherwise it finds them by a label."),
		decl.Option("onNotFound", decl.OneOf(&o.failOnNotFound, decl.Choice[bool]{Word: "done"}, decl.Choice[bool]{Word: "error", Value: true}), "done", "What a reconcile returns when its cluster no longer exists."),
	})
}

func (o *loopOptions) reconciler(reads client.Source, sensors api.Sensors) *level {
	r := newLevel(reads, o.counter(sensors))
	r.requeueAfter = o.requeueAfter
	r.writeStatus = o.writeStatus
	if !o.owns {
		r.children = unowned{}
	}
	return r
}

func (o *loopOptions) run(m *manager.Manager, sensors api.Sensors, r *level) {
	var reconciler manager.Reconciler = r
	if o.failOnNotFound {
		reconciler = failOnNotFound{r}
	}
	c := m.Reconcile(reconciler, o.Options).For(api.Clusters.Kind)
	if o.owns {
		c.Owns(api.Pods.Kind)
	} else {
		manager.Watches(c, api.Pods, unowned{}.clusterOf)
	}
	c.Resync(o.resync).WakeOn(o.samples(sensors))
}

func (o *loopOptions) loop(reads api.Feedback) Loop {
	wakes := []string{"on events"}
	if o.Coalesce > 0 {
		wakes[0] = decl.FormatDuration(o.Coalesce) + " after an event"
	}
	if o.ready {
		wakes = append(wakes, "on samples")
	}
	if o.requeueAfter > 0 {
		wakes = append(wakes, decl.FormatDuration(o.requeueAfter)+" after a reconcile")
	}
	if o.resync > 0 {
		wakes = append(wakes, "every "+decl.FormatDuration(o.resync))
	}
	files := o.files()
	if !o.owns {
		files = append([]string{"unowned.go"}, files...)
	}
	if o.failOnNotFound {
		files = append([]string{"notfound.go"}, files...)
	}
	return Loop{Wakes: decl.And(wakes), Decides: "closes the gap", Feedback: o.feedback(reads), Period: o.resync, Files: files}
}

// Role says what the controller needs and what it looks after.
func (*loopOptions) Role() api.Role { return api.LookingAfter(api.PodsPart) }
