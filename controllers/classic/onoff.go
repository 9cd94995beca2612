package classic

import (
	"fmt"
	"math"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// onOff is a thermostat: fully on when it is too cold, and fully off when it is too warm. It
// can never rest at the target, so it cycles around it. Hysteresis makes the cycle wider and
// slower, so the actuator switches less often.
type onOff struct {
	process    api.Process
	limits     api.Limits
	hysteresis float64
}

func (c *onOff) Reconcile(ctx *client.Context, _ kube.Key) (manager.Result, error) {
	m, err := c.process.Sense(ctx)
	if err != nil {
		return manager.Result{}, manager.Terminal(err) // the next tick is the retry
	}
	control, restraint, choice := m.Control, record.Tolerated, "does not switch"
	if m.Value < m.Target-c.hysteresis {
		control, restraint, choice = c.limits.Max, "", "is on"
	} else if m.Value > m.Target+c.hysteresis {
		control, restraint, choice = c.limits.Min, "", "is off"
	}
	terms := record.DecisionTerms{Error: m.Target - m.Value, Wanted: control}
	ctx.Log(restraint, terms, func() string {
		return fmt.Sprintf("measures an error of %s, and %s", formatRounded(terms.Error), choice)
	})
	return manager.Result{}, manager.Terminal(c.process.Drive(ctx, control))
}

// OnOff is the design of the two-position controller.
type OnOff struct {
	wiring
	hysteresis float64
}

// Fields declares the options.
func (d *OnOff) Fields() []decl.Field {
	return append([]decl.Field{
		decl.Option("hysteresis", decl.Number(&d.hysteresis, 0, api.MaxLevel), "0", "How far the measurement must pass the target, in either direction, before the controller switches."),
	}, d.fields("The control outputs for off and on. By default they are 0 and 1 or, for a count of Pods, 1 and 10.")...)
}

func (d *OnOff) positions(byDefault api.Limits) api.Limits {
	if !math.IsInf(d.Limits.Min, 0) {
		byDefault.Min = d.Limits.Min
	}
	if !math.IsInf(d.Limits.Max, 0) {
		byDefault.Max = d.Limits.Max
	}
	return api.Limits{Min: min(byDefault.Min, byDefault.Max), Max: max(byDefault.Min, byDefault.Max)}
}

var defaultPodLimits = api.Limits{Min: 1, Max: 10}

// Setup runs the controller on a timer.
func (d *OnOff) Setup(m *manager.Manager, sensors api.Sensors) {
	limits := d.positions(defaultPodLimits)
	if sensors.Linear() != nil {
		limits = d.positions(api.Limits{Max: 1})
	}
	d.run(m, sensors, func(p api.Process) manager.Reconciler { return &onOff{p, limits, d.hysteresis} })
}

// Role says what the controller needs and what it looks after.
func (d *OnOff) Role() api.Role { return d.role(d.positions(defaultPodLimits), d.hysteresis) }

// Loop describes the controller.
func (d *OnOff) Loop() controllers.Loop {
	decides := "on or off"
	if d.hysteresis > 0 {
		decides += ", " + formatRounded(d.hysteresis) + " past the target"
	}
	return onPods(d.loop(decides, "classic/onoff.go"))
}
