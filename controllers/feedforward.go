package controllers

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// feedforward is the open loop for a linear plant. It sets the control to the value that
// should produce the target, and never measures the result.
type feedforward struct {
	plant api.Linear
	gain  float64
}

func (c feedforward) Reconcile(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	control := c.gain * c.plant.Target()
	ctx.Log("", record.DecisionTerms{Wanted: control}, func() string { return "sets the control to " + record.Number(control) })
	return manager.Result{}, c.plant.Drive(ctx, control)
}

// Feedforward is the design of the open-loop controller for a linear plant.
type Feedforward struct{ gain float64 }

// Fields declares the options.
func (d *Feedforward) Fields() []decl.Field {
	return []decl.Field{decl.Option("gain", decl.Number(&d.gain, -api.MaxLevel, api.MaxLevel), "1", "On a linear plant, the control output is the target multiplied by this.")}
}

// Setup runs the controller each time that the user changes the target.
func (d *Feedforward) Setup(m *manager.Manager, sensors api.Sensors) {
	plant := sensors.Linear()
	m.Reconcile(feedforward{plant, d.gain}, manager.Options{}).WakeOnCommands(plant.Edits)
}

// Role says what the controller needs and what it looks after.
func (*Feedforward) Role() api.Role { return new(OpenLoop).Role() }

// Loop describes the controller.
func (d *Feedforward) Loop() Loop {
	return Loop{Wakes: "on command", Decides: "target × " + record.Number(d.gain) + ", never checks", Files: []string{"feedforward.go"}}
}
