package lab

import (
	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/cloud"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// withTenancy adds what each of a lane's controllers undertakes in the cloud.
func withTenancy(needs api.Needs, lane *spec.Lane) api.Needs {
	for _, c := range append([]spec.Controller{lane.Controller}, lane.Alongside...) {
		if tenant, ok := controllers.As[controllers.Tenant](c.Design); ok {
			tenant.Tenant(&needs.Cloud)
		}
	}
	return needs
}

func describeCloud(loop *record.Loop, c cloud.Config) {
	loop.Actuator, loop.ActuatorDelay = record.CloudActuator, decl.FormatDelay(c.Latency)+" a call"
	loop.Plant, loop.PlantDelay = "a cloud service", "ready "+decl.FormatDelay(c.ProvisionTime)+" after a create"
	if loop.Sensor, loop.SensorDelay = "cloud reads", "no added lag"; c.ReadLag != (sim.Delay{}) {
		loop.SensorDelay = decl.FormatDelay(c.ReadLag) + " behind"
	}
}
