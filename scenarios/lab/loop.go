package lab

import (
	"cmp"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// describeLoop words a lane as a control loop, part by part, for a block diagram.
func describeLoop(l *spec.Lane) record.Loop {
	design := l.Design.Loop()
	if keeper, ok := controllers.As[controllers.Keeper](l.Design); ok && l.Plant.Database {
		design = keeper.DatabaseLoop()
	}
	if regulator, ok := controllers.As[controllers.Regulator](l.Design); ok && l.Plant.Analog {
		design = regulator.LinearLoop()
	}
	latency := decl.FormatDelay(l.API.Latency)
	loop := record.Loop{
		Wakes: design.Wakes, Decides: design.Decides, Period: record.Time(design.Period), MaxSize: design.MaxSize, Source: design.Files,
		Script: design.Script, ScriptFile: design.ScriptFile,
		Copies: l.Deployed.Names(l.Name)[1:], Elects: l.Deployed.Election.On,
		Trusting: design.Feedback == controllers.NoFeedback || design.Feedback == controllers.ByEvents,
		Actuator: cmp.Or(design.Acts, "create and delete Pods"), ActuatorDelay: latency + " a call",
		Plant: "Postgres Pods", PlantDelay: "ready " + decl.FormatDelay(l.Plant.Nodes.PodStart) + " after start",
	}
	if _, scales := controllers.As[controllers.Autoscaler](l.Design); scales && l.Plant.Loaded {
		loop.CPUTarget = record.Tidy(100 * l.Aim.Utilization)
	}
	for _, other := range l.Alongside {
		loop.Alongside = append(loop.Alongside, other.Name)
	}
	if describePlant(&loop, &l.Plant); design.Commands {
		loop.Actuator = "write objects, command Postgres"
	}
	describeSignals(&loop, l, &design)
	lag := "no added lag"
	if d := l.API.WatchDelayOf(api.Pods.Kind); d != (sim.Delay{}) {
		lag = decl.FormatDelay(d) + " behind"
	}
	switch design.Feedback {
	case controllers.ByEvents:
		loop.Sensor, loop.SensorDelay = "watch events", lag
	case controllers.ByCache:
		loop.Sensor, loop.SensorDelay, loop.Cached = "informer cache", lag, true
	case controllers.ByLiveReads:
		loop.Sensor, loop.SensorDelay = "live list", latency+" a call"
	case controllers.ByReadySensor:
		loop.Sensor, loop.SensorDelay = record.ReadySensor, describeSensor(l.Plant.Ready)
	case controllers.BySnapshot:
		loop.Sensor, loop.SensorDelay, loop.Cached = "cache, probes and collector", "disks "+describeSensor(l.Plant.Disk), true
	case controllers.ByProbes:
		loop.Sensor, loop.SensorDelay = "live list and probes", latency+" a call"
	case controllers.ByCPU:
		loop.Actuator, loop.Sensor, loop.SensorDelay = "set the replicas", "CPU metrics", describeSensor(l.Plant.CPU)
		loop.Noise, loop.Burst = l.Plant.CPU.Noise, record.Time(l.Plant.Traffic.BurstFor)
	case controllers.ByOutput:
		loop.Sensor, loop.SensorDelay, loop.Noise = "output sensor", describeSensor(l.Plant.Output), l.Plant.Output.Noise
	case controllers.ByCloud:
		describeCloud(&loop, l.Plant.Cloud)
	case controllers.NoFeedback:
	}
	return loop
}

func describePlant(loop *record.Loop, c *plant.Config) {
	switch {
	case c.Analog:
		loop.Actuator, loop.ActuatorDelay, loop.Plant, loop.PlantDelay = "hold the control", describeLimits(c.Linear.Limits), c.Linear.String(), "no dead time"
		if c.Linear.Delay > 0 {
			loop.PlantDelay = decl.FormatDuration(c.Linear.Delay) + " dead time"
		}
		for _, limit := range []float64{c.Linear.Limits.Min, c.Linear.Limits.Max} {
			if limit != api.Unlimited.Min && limit != api.Unlimited.Max {
				loop.Limits = append(loop.Limits, limit)
			}
		}
		return
	case c.Database:
		loop.Plant = "Postgres, its disks and its clients"
	case c.Loaded:
		loop.Plant = "Pods under load"
	}
	if c.Nodes.NoScheduler {
		loop.PlantDelay = "never scheduled"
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

func describeSensor(c sensor.Config) string {
	words := "on demand"
	if c.Period > 0 {
		words = "every " + decl.FormatDuration(c.Period)
	}
	if c.Window > 0 {
		words += ", mean of " + decl.FormatDuration(c.Window)
	}
	if c.Delay != (sim.Delay{}) {
		words += ", " + decl.FormatDelay(c.Delay) + " late"
	}
	return words
}
