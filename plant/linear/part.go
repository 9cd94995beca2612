package linear

import (
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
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
	Offer:   offer,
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
	seenOutput: {Name: "seenOutput", Heading: "measured output", Smooth: true, Charted: true, Doc: "The output as a controller last read it. With a filter, this is the estimate."},
}

func plantFields(c *plant.Config) []decl.Field {
	return []decl.Field{decl.Option("linear", plant.OptionsOf[Options](c).Type(), "", "A transfer function or a state-space model, with dead time, in place of the cluster. Its target starts at 0.")}
}

func sensorFields(c *plant.Config) []decl.Field {
	return []decl.Field{decl.Section("output", plant.OptionsOf[Options](c).sensorType(), "Measures a linear plant's output. In an outage it keeps its last value.")}
}

func check(c *plant.Config) *decl.Problem {
	o := plant.OptionsOf[Options](c)
	if len(o.Den) == 0 && !o.InStateSpace() {
		return &decl.Problem{What: "this lane has no transfer function, and another has", Hint: "give the scenario a plant.linear, for lanes to override"}
	}
	return o.checkFilter()
}

func wiringOf(p *plant.Plant) *Wiring { return plant.Model[*Wiring](p) }

func build(p *plant.Plant) {
	o := plant.OptionsOf[Options](p.Config)
	config := o.Config
	if o.Noiseless {
		config.Noise = ProcessNoise{}
	}
	p.Add(Wire(New(p.Server.Kernel, &config, p.Length), o))
}

func offer(s *plant.ControllerView) any {
	w := wiringOf(s.Plant)
	if w.probe.Tap != nil {
		return tapped{w.probe.Tap(w), w}
	}
	return w
}

// tapped is an [api.Linear] whose sensor and actuator are wrapped.
type tapped struct {
	api.Process
	api.Setpoint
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
		loop.Sensor, loop.SensorDelay = "output sensor", o.describeSensor()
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
