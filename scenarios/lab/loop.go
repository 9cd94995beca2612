package lab

import (
	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// describeLoop describes a lane as a control loop, part by part, for a block diagram.
func describeLoop(l *spec.Lane) record.Loop {
	design := controllers.ForPlant(l.Design, l.Plant.Has).Loop()
	for _, p := range l.Plant.Parts {
		if other, differs := design.On[p.Name]; differs {
			design = other
		}
	}
	latency := decl.FormatDelay(l.API.Latency)
	loop := record.Loop{
		Wakes: design.Wakes, Decides: design.Decides, Period: record.Time(design.Period), Source: design.Files,
		Script: design.Script, ScriptFile: design.ScriptFile,
		Copies: l.Deployed.Names(l.Name)[1:], Elects: l.Deployed.Election.On,
		EdgeTriggered: design.Feedback == api.NoFeedback || design.Feedback == api.ByEvents,
		Actuator:      design.Acts, ActuatorDelay: latency + " a call", Aims: design.Aims, Holds: design.Holds,
	}
	for _, other := range l.Alongside {
		loop.Alongside = append(loop.Alongside, other.Name)
	}
	lag := "no added lag"
	watched := []*kube.Kind{api.Pods.Kind}
	if l.Plant.NoCluster {
		watched = l.Plant.Kinds
	}
	for _, kind := range watched {
		if d := l.API.WatchDelayOf(kind); d != (sim.Delay{}) {
			lag = decl.FormatDelay(d) + " behind"
		}
	}
	switch design.Feedback {
	case api.ByEvents:
		loop.Sensor, loop.SensorDelay = "watch events", lag
	case api.ByCache:
		loop.Sensor, loop.SensorDelay, loop.Cached = "informer cache", lag, true
	case api.ByLiveReads:
		loop.Sensor, loop.SensorDelay = "live list", latency+" a call"
	default: // a part describes its own sensor
	}
	for _, p := range l.Plant.Parts {
		if p.Describe != nil {
			p.Describe(&l.Plant, plant.Design{Feedback: design.Feedback, Aim: l.Aim, MaxSize: design.MaxSize}, &loop)
		}
	}
	return loop
}
