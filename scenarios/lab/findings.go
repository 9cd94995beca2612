package lab

import (
	"fmt"
	"math"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/internal/observe"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var partDuties = []struct {
	part api.Parts
	duty observe.Duty
}{
	{api.InCloud, observe.Cloud}, {api.Git, observe.Sync}, {api.Cron, observe.Backups}, {api.Access, observe.Access},
	{api.Reports, observe.Status}, {api.Finalizers, observe.Cleanup},
}

// dutiesOf returns what a controller looks after.
func (w *world) dutiesOf(c *spec.Controller) (duties []observe.Duty) {
	if w.lane.Plant.Analog {
		return []observe.Duty{observe.Control}
	}
	if _, scales := controllers.As[controllers.Autoscaler](c.Design); scales {
		return []observe.Duty{observe.Scaling}
	}
	var parts api.Parts
	if specialist, ok := controllers.As[controllers.Specialist](c.Design); ok {
		parts = specialist.Parts()
	} else {
		duties = append(duties, observe.Pods)
	}
	if bringer, ok := controllers.As[controllers.Bringer](c.Design); ok {
		parts |= bringer.Brings()
	}
	for _, p := range partDuties {
		if parts.Has(p.part) {
			duties = append(duties, p.duty)
		}
	}
	return duties
}

// assign tells the observer what a controller that has just been started looks after.
func (w *world) assign(c *spec.Controller, g *manager.Group, team *observe.Team) {
	g.UnderTest = len(w.controllers) == 0
	if w.server.Ledger != nil {
		g.Track()
	}
	if c.Restless {
		w.observer.Excuse(g)
	}
	for _, duty := range w.dutiesOf(c) {
		w.observer.Assign(duty, g, team)
	}
	for _, option := range c.Design.Loop().Tuning {
		option.Controller = c.Name
		w.observer.Suspect(option)
	}
}

// finishFindings comes once the lane has its violations and its metrics.
func (w *world) finishFindings() {
	ledger := w.server.Ledger
	if ledger == nil {
		return
	}
	if w.result.Stopped == "" {
		for _, g := range w.controllers {
			g.Publish(ledger)
		}
		w.judgeObjectives()
	}
	ledger.Finish(w.result)
}

func (w *world) judgeObjectives() {
	objectives, metrics := w.scenario.Objectives, w.scenario.Metrics()
	for i, result := range judge(objectives, metrics, w.result) {
		if result.OK {
			continue
		}
		x, got := &objectives[i], result.Got.Format(objectives[i].Unit)
		if got == record.Value(x.AtMost).Format(x.Unit) || got == record.Value(x.AtLeast).Format(x.Unit) {
			got = result.Got.Exact(x.Unit)
		}
		w.result.Findings = append(w.result.Findings, record.Finding{
			Code: record.Objective, Name: "missed objective", Severity: record.Degrading, Harm: record.Limit, Metrics: []string{x.Metric}, Count: 1,
			From: w.result.End, To: w.result.End, Size: min(float64(result.Got), math.MaxFloat64), Unit: x.Unit,
			Detail: fmt.Sprintf("%s is %s, and the objective is %s", x.Metric, got, result.Want),
		})
	}
}
