package controllers

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// openLoop is a person with a runbook: told of a change, it runs the commands
// and walks away. It reads nothing, so it is right only for as long as every
// command works and nothing else happens.
type openLoop struct{ pods api.PodClient }

func (c openLoop) scale(ctx *client.Context, e clusterEvent) error {
	for i := e.Old.Spec.Replicas; i < e.New.Spec.Replicas; i++ {
		if err := c.pods.Create(ctx, api.NumberedPod(e.New, i)); err != nil {
			return err
		}
	}
	for i := e.Old.Spec.Replicas - 1; i >= e.New.Spec.Replicas; i-- {
		if err := c.pods.Delete(ctx, api.NumberedPod(e.New, i).Key); kube.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}

// dial is the same person before a linear plant, who turns the knob to where it
// ought to give the target.
type dial struct {
	plant api.Linear
	gain  float64
}

func (c dial) Reconcile(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	control := c.gain * c.plant.Target()
	ctx.Log("", record.DecisionTerms{Wanted: control}, func() string { return "sets the control to " + record.Number(control) })
	return manager.Result{}, c.plant.Drive(ctx, control)
}

// OpenLoop is the design of the open-loop controller.
type OpenLoop struct{ gain float64 }

// Fields declares the options.
func (d *OpenLoop) Fields() []decl.Field {
	return []decl.Field{decl.Option("gain", decl.Number(&d.gain, -api.MaxLevel, api.MaxLevel), "1", "On a linear plant, the control is the target times this.")}
}

// Setup has the controller take commands.
func (d *OpenLoop) Setup(m *manager.Manager, sensors api.Sensors) {
	if plant := sensors.Linear(); plant != nil {
		m.Reconcile(dial{plant, d.gain}, manager.Options{}).WakeOnCommands(plant.Edits)
		return
	}
	manager.HandleCommands(m, api.Clusters, openLoop{client.For(api.Pods, client.Live)}.scale)
}

// Role says what the controller needs and what it looks after.
func (*OpenLoop) Role() api.Role { return api.LookingAfter(api.PodsPart, api.LinearPart) }

// Loop describes the controller.
func (d *OpenLoop) Loop() Loop {
	loop := Loop{Wakes: "when told", Decides: "runs the commands, never checks", Files: []string{"openloop.go"}}
	linear := loop
	linear.Decides = "target × " + record.Number(d.gain) + ", never checks"
	loop.On = map[api.Part]Loop{api.LinearPart: linear}
	return loop
}
