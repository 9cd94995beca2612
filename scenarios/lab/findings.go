package lab

import (
	"fmt"
	"math"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// assign tells the observer which parts a newly started controller manages.
func (w *world) assign(c *spec.Controller, g *manager.Group, role *api.Role) {
	g.UnderTest = len(w.controllers) == 0
	if c.Restless {
		w.observer.ExemptFromQuiet(g)
	}
	w.observer.Assign(role, g)
	if w.server.Ledger == nil {
		return
	}
	g.Track()
	for _, option := range c.Design.Loop().Tuning {
		option.Controller = c.Name
		w.observer.Tuning = append(w.observer.Tuning, option)
	}
}

// finishFindings must be called after the lane's violations and metrics are known.
func (w *world) finishFindings() {
	ledger := w.server.Ledger
	if ledger == nil {
		return
	}
	if w.result.Stopped == "" {
		for _, g := range w.controllers {
			g.Publish(ledger)
		}
		w.checkObjectives()
	}
	ledger.Finish(w.result)
}

func (w *world) checkObjectives() {
	objectives, metrics := w.scenario.Objectives, w.scenario.Metrics()
	for i, result := range checkExpectations(objectives, metrics, w.result) {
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
