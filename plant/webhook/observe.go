package webhook

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "webhookRefusals", Whole: true, Headline: true, Doc: "Writes that failed because the webhook did not answer, under failurePolicy: Fail."},
		func(w *webhook, _ *manager.Group) float64 { return float64(w.refusals) }),
	plant.MetricOf(decl.Metric{Name: "webhookSkips", Whole: true, Headline: true, Doc: "Writes that went ahead unchecked because the webhook did not answer, under failurePolicy: Ignore."},
		func(w *webhook, _ *manager.Group) float64 { return float64(w.skips) }),
}

var entityKind = record.EntityKind{Name: "webhook", Noun: "webhook", Display: record.AsRows, Order: 75}

func observe(o *plant.Observer) any {
	w := plant.Model[*webhook](o.Plant)
	if w.InController {
		w.host = func() *manager.Group { return o.Subject }
		o.Acting = func(*plant.Team) {
			w.hostCause = o.Kernel.Cause()
			w.show()
		}
	}
	w.refusedUser = func(what string, event sim.Cause) {
		o.Ledger.Add(record.Finding{
			Code: "refused-edit", Name: "refused edit", Harm: record.Hazard, Severity: record.Degrading, Unit: "writes", Size: 1, Metrics: []string{"webhookRefusals"},
			Because: "the webhook did not answer, and its failurePolicy was Fail", Suspects: []record.Option{{Path: "webhook.failurePolicy", Try: string(api.FailOpen)}},
		}, event, func(f *record.Finding) { f.Detail = fmt.Sprintf("had %s refused at %s", what, o.When(f.From)) })
	}
	w.show()
	return w
}

func (w *webhook) show() {
	r := w.server.Recorder
	if !r.Showing() || w.Resources == nil {
		return
	}
	c := record.Condition{State: "answers"}
	switch f := w.worstFault(); {
	case !w.answers(f) && w.FailurePolicy == api.FailClosed:
		c = record.Condition{State: "down, so writes fail", Short: "down", Phase: record.Halted, Health: record.Critical}
	case !w.answers(f):
		c = record.Condition{State: "down, and ignored", Short: "down", Phase: record.Halted, Health: record.Warning}
	case f.latency > 0:
		c = record.Condition{State: "answers in " + record.Time(f.latency).String(), Short: "slow", Health: record.Warning}
	}
	r.Show(&entityKind, entityKind.Name, c)
}
