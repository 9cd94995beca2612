package linear

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Part puts a transfer function in place of the cluster.
var Part = &plant.Part{
	Name: api.LinearPart, Keys: []string{"plant.linear", "sensors.output"},
	Standalone: &plant.Standalone{
		Key:            "plant.linear",
		ControllerHint: "use pid, on-off or open-loop",
		ScriptHint:     `if it can drive one, say controller(linear = True, poll = "1s") in the script`,
		ActionHint:     "use set, disturb, sensorOutage, crashController or pauseController",
		SetTarget:      func(p *plant.Plant, target float64) { wiringOf(p).plant.SetTarget(target) },
	},
	Hint: "make it one, as with plant: {linear: {num: [2], den: [30, 1]}}", Duty: "drives the plant",
	Noun: "a transfer function", Output: OutputSignal, MainSensor: SensorName,
	Options: plant.Options{Plant: plantFields, Sensors: sensorFields}, Tunable: true,
	Check: check, Describe: describe, Build: build,
	Offer:   func(s *plant.ControllerView) any { return wiringOf(s.Plant) },
	Script:  binding,
	Sensors: []plant.Sensor{{Name: SensorName, Fail: failSensor}},
	Actions: []plant.ActionType{
		{Name: "disturb", New: plant.NewAction[disturb], Example: "{by: -0.5}", ExampleFor: exampleDisturbance,
			Doc: "Adds a disturbance to a linear plant's input. The controller is not told."},
	},
	Signals: signals, Observe: observe,
	Headlines: func(decl.Signal) []string { return []string{"final", "overshoot", "riseTime", "settlingTime", "iae"} },
}

const (
	target plant.Signal = iota
	output
	control
	seenOutput
)

var signals = []decl.Signal{
	target:     {Name: TargetSignal, Smooth: true, Dial: 1, Doc: "What a linear plant's output should be: the setpoint."},
	output:     {Name: OutputSignal, Control: ControlSignal, Smooth: true, Charted: true, Dial: 2, Setpoint: TargetSignal, Belief: "seenOutput", Doc: "A linear plant's output."},
	control:    {Name: ControlSignal, Smooth: true, Charted: true, Dial: 3, Doc: "The actuator's position, within its limits."},
	seenOutput: {Name: "seenOutput", Heading: "measured output", Smooth: true, Charted: true, Doc: "The output as a controller last read it."},
}

// Options holds the options of the transfer function and of its sensor.
type Options struct {
	Config
	Output sensor.Config
}

func plantFields(c *plant.Config) []decl.Field {
	return []decl.Field{decl.Option("linear", plant.OptionsOf[Options](c).Type(), "", "A transfer function with dead time, in place of the cluster. It starts at rest, with a target of 0.")}
}

func sensorFields(c *plant.Config) []decl.Field {
	o := plant.OptionsOf[Options](c)
	output := decl.Mapping(o.Output.Fields).Checked(func() *decl.Problem {
		if o.Output.Period == 0 && o.Output.Delay != sim.Fixed(o.Output.Delay.Min) {
			return &decl.Problem{Key: "delay", What: "a varying delay needs a sensor that takes samples", Hint: "give the sensor a period, or a fixed delay"}
		}
		return nil
	})
	return []decl.Field{decl.Section("output", output, "Measures a linear plant's output. In an outage it keeps its last value.")}
}

func check(c *plant.Config) *decl.Problem {
	if len(plant.OptionsOf[Options](c).Den) == 0 {
		return &decl.Problem{What: "this lane has no transfer function, and another has", Hint: "give the scenario a plant.linear, for lanes to override"}
	}
	return nil
}

func wiringOf(p *plant.Plant) *Wiring { return plant.Model[*Wiring](p) }

func build(p *plant.Plant) {
	o := plant.OptionsOf[Options](p.Config)
	p.Add(Wire(New(p.Server.Kernel, &o.Config, p.Length), o.Output))
}

func failSensor(s *plant.ControllerView, _ bool, d time.Duration) bool {
	wiringOf(s.Plant).Fail(d)
	return true
}

func describe(c *plant.Config, by plant.Design, loop *record.Loop) {
	o := plant.OptionsOf[Options](c)
	loop.Actuator, loop.ActuatorDelay, loop.Plant, loop.PlantDelay = "hold the control", describeLimits(o.Limits), o.String(), "no dead time"
	if o.Delay > 0 {
		loop.PlantDelay = decl.FormatDuration(o.Delay) + " dead time"
	}
	for _, limit := range []float64{o.Limits.Min, o.Limits.Max} {
		if limit != api.Unlimited.Min && limit != api.Unlimited.Max {
			loop.Guides = append(loop.Guides, record.Guide{Signal: ControlSignal, Value: limit, Label: "limit"})
		}
	}
	loop.Output, loop.Setpoint, loop.Transfer = OutputSignal, TargetSignal, new(o.Fraction())
	if by.Feedback != api.NoFeedback {
		loop.Measures = []string{loop.Output}
	}
	if by.Feedback == api.ByOutput {
		loop.Sensor, loop.SensorDelay = "output sensor", o.Output.Describe()
	}
}

func describeLimits(l api.Limits) string {
	switch {
	case l == api.Unlimited:
		return "no limits"
	case l.Min == api.Unlimited.Min:
		return "at most " + record.Number(l.Max)
	case l.Max == api.Unlimited.Max:
		return "at least " + record.Number(l.Min)
	default:
		return "from " + record.Number(l.Min) + " to " + record.Number(l.Max)
	}
}
