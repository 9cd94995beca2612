package traffic

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Part puts read load on the Pods.
var Part = &plant.Part{
	Name: api.TrafficPart, Keys: []string{"traffic", "sensors.cpu", "load.traffic"},
	Hint: "put load on it, as with traffic: {rate: 200/s}", Noun: "stateless Pods",
	Options: plant.Options{Top: topFields, Sensors: sensorFields}, Tunable: true,
	CheckAim: checkAim, Describe: describe, Build: build,
	Offer: offer, Sensors: []plant.Sensor{{Name: sensorName, Fail: failSensor}},
	Loads: []plant.Load{{
		Name: "traffic", Unit: decl.PerSecond, Most: 1e9, Doc: "The rate of read requests. A plain number is per second.",
		Option: "traffic.rate", Action: "changeTraffic", Start: func(c *plant.Config, rate float64) { plant.EditOptions[Options](c).Rate = rate },
	}},
	SetLoads: func(p *plant.Plant, samples []plant.LoadSample) {
		for _, key := range p.Clusters {
			of(p).byCluster[key].Change(samples[0].Value, 0)
		}
	},
	Freeze: func(p *plant.Plant, after time.Duration) {
		for _, key := range p.Clusters {
			p.Server.Kernel.After(after, of(p).byCluster[key].Hold)
		}
	},
	Actions: []plant.ActionType{
		{Name: "changeTraffic", New: plant.NewAction[changeTraffic], Example: "{rate: 500/s}", ExampleFor: exampleChange,
			Doc: "The read load steps, ramps or spikes."},
		{Name: "waveTraffic", New: plant.NewAction[waveTraffic], Example: "{peak: 800/s, period: 1h}", ExampleFor: exampleWave, Endless: true,
			Doc: "The read load follows a sine wave, from its current rate to a peak and back."},
	},
	Signals: signals, Metrics: metrics, Observe: observe,
}

// ScalingPart is present if some lane has an autoscaler. The setpoint is then the number of Pods that the traffic
// needs.
var ScalingPart = &plant.Part{
	Name: api.ScalingPart, Requires: api.TrafficPart, Hint: "add an autoscaler, such as hpa", Duty: "scales the Pods to the load",
	Output: "replicas", MainSensor: sensorName,
	ReviseSignal: func(s *decl.Signal) {
		if s.Name == "desired" || s.Setpoint == "desired" {
			s.Setpoint = NeededSignal
		}
	},
	Headlines: func(s decl.Signal) []string {
		if s.Setpoint != NeededSignal {
			return nil
		}
		return []string{"final", "peak", "reversals"} // the setpoint moves, and the count may rest a Pod off it
	},
}

const sensorName = "cpu"

const (
	traffic plant.Signal = iota
	needed
	utilization
	seenUtilization
	latency
	overloaded
)

var signals = []decl.Signal{
	traffic: {Name: "traffic", Summed: true, Smooth: true, Charted: true, Dial: 1, Unit: decl.PerSecond, Doc: "The rate of read requests."},
	needed: {Name: NeededSignal, Summed: true, Demand: true, Dial: 2, Unit: decl.Pods,
		Doc: "The smallest number of Pods that can serve the traffic at the autoscaler's target, and at least its minimum. With an autoscaler this is the setpoint, instead of desired."},
	utilization:     {Name: "utilization", Heading: "CPU usage", Label: "CPU", Control: "desired", Smooth: true, Charted: true, Dial: 3, Fleet: 4, Unit: decl.Percent, Belief: "seenUtilization", Doc: "The mean CPU of the Pods that serve, in percent of their request."},
	seenUtilization: {Name: "seenUtilization", Heading: "measured CPU", Smooth: true, Charted: true, Unit: decl.Percent, Doc: "The mean CPU in the sample that an autoscaler last read."},
	latency:         {Name: "latency", Smooth: true, Charted: true, Unit: decl.Seconds, Doc: "How long a request takes on average, up to its timeout."},
	overloaded:      {Name: OverloadedSignal, Label: "CPU", Trouble: "overloaded", Unit: decl.Share, Doc: "1 while requests arrive as fast as the Pods can serve them, or faster."},
}

func topFields(c *plant.Config) []decl.Field {
	return []decl.Field{decl.Section("traffic", decl.Mapping(plant.OptionsOf[Options](c).Fields), "Read load, which the Pods that serve share equally: stateless ones, or all of a database's instances.")}
}

func sensorFields(c *plant.Config) []decl.Field {
	o := plant.OptionsOf[Options](c)
	cpu := func() []decl.Field {
		return []decl.Field{
			decl.Option("period", decl.Period(&o.CPU.Period), "15s", "The time between samples."),
			decl.Option("delay", decl.Delay(&o.CPU.Delay), "0s", "How long a sample takes to reach the controller."),
			decl.Option("noise", decl.Number(&o.CPU.Noise, 0, 1000), "0", "The standard deviation of the Gaussian noise on each Pod's sample, in percent of its request."),
			decl.Option("window", decl.Duration(&o.CPU.Window), "15s", "Each sample is the mean over this period, or over the Pod's life if that is shorter."),
		}
	}
	return []decl.Field{decl.Section("cpu", decl.Mapping(cpu), "The metrics pipeline, which measures each Pod's CPU for an autoscaler.")}
}

func checkAim(c *plant.Config, aim api.Aim) (problem, warning *decl.Problem) {
	percent := func(distributeLoad float64) string { return record.Value(100 * distributeLoad).Format(decl.Percent) }
	if limit := plant.OptionsOf[Options](c).Limit; aim.Utilization*(1+aim.Tolerance) >= limit {
		warning = &decl.Problem{
			What: fmt.Sprintf("this autoscaler can never scale up: its target is %s, and no Pod can use more than %s", percent(aim.Utilization), percent(limit)),
			Hint: "lower its target, or raise traffic.limit to the Pods' CPU limit over their request",
		}
	}
	return nil, warning
}

func describe(c *plant.Config, by plant.Design, loop *record.Loop) {
	if !c.Has(api.DatabasePart) {
		loop.Plant = "Pods under load"
	}
	if o := plant.OptionsOf[Options](c); by.Feedback == api.ByCPU {
		loop.Actuator, loop.Sensor, loop.SensorDelay = "set the replicas", "CPU metrics", o.CPU.Describe()
		loop.Output, loop.Setpoint, loop.Measures, loop.Spec, loop.Hears = "utilization", "", []string{"utilization"}, "", ""
		loop.Guides = []record.Guide{{Signal: loop.Output, Value: record.Tidy(100 * by.Aim.Utilization), Label: "target", Aim: true}}
		loop.Inner = &record.InnerLoop{
			Setpoint: "desired", Output: "replicas", Effective: "serving",
			Outer: "autoscaler", Acts: "creates and deletes Pods", Sensor: "the Pods that exist", Stage: "kubelet", StageActs: "starts them",
		}
	}
}
