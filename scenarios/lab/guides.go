package lab

import (
	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim/record"
)

// describeSignals says which signals a lane's loop holds and reads, and at what levels.
func describeSignals(loop *record.Loop, l *spec.Lane, design *controllers.Loop) {
	switch {
	case l.Plant.Analog:
		loop.Output, loop.Setpoint, loop.Transfer = "output", "target", new(l.Plant.Linear.Fraction())
		for _, limit := range []float64{l.Plant.Linear.Limits.Min, l.Plant.Linear.Limits.Max} {
			if limit != api.Unlimited.Min && limit != api.Unlimited.Max {
				loop.Guides = append(loop.Guides, record.Guide{Signal: "control", Value: limit, Label: "limit"})
			}
		}
	case design.Feedback == controllers.ByCPU && l.Plant.Loaded:
		loop.Output = "utilization"
		loop.Guides = []record.Guide{{Signal: loop.Output, Value: record.Tidy(100 * l.Aim.Utilization), Label: "target", Aim: true}}
		loop.Inner = &record.InnerLoop{
			Setpoint: "desired", Output: "replicas", Effective: "serving",
			Outer: "autoscaler", Acts: "creates and deletes Pods", Sensor: "the Pods that exist", Stage: "kubelet", StageActs: "starts them",
		}
	case design.Feedback == controllers.ByCloud:
		loop.Output, loop.Spec = "outOfSync", api.Clusters.Name
		return
	case l.Plant.Database:
		loop.Output, loop.Setpoint, loop.Spec, loop.Hears = "replicas", "desired", api.Clusters.Name, "failures and crossings"
		if design.MaxSize > 0 {
			loop.Guides = []record.Guide{{Signal: "diskSize", Value: float64(design.MaxSize), Label: "maxSize"}}
		}
		if loop.Trusting { // what it is told of is not a count
			return
		}
	default:
		loop.Output, loop.Setpoint, loop.Spec, loop.Hears = "replicas", "desired", api.Clusters.Name, "changes of Pods"
	}
	if design.Feedback != controllers.NoFeedback || loop.Spec != "" {
		loop.Measures = []string{loop.Output}
	}
}
