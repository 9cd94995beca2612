package cloud

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

// Part is a provider outside Kubernetes.
var Part = &plant.Part{
	Name: api.CloudPart, Keys: []string{"plant.cloud"}, Hint: "add a controller that calls the cloud, such as provisioner", Duty: "manages the cloud resources",
	Options: plant.Options{Plant: func(c *plant.Config) []decl.Field {
		return []decl.Field{decl.Section("cloud", decl.Mapping(plant.OptionsOf[Config](c).Fields), "A simulated provider outside Kubernetes, for a provisioner, a saga or a notifier to call.")}
	}},
	Describe: describe,
	Build: func(p *plant.Plant) {
		p.Add(New(p.Server, *plant.OptionsOf[Config](p.Config), p.Role.Cloud, p.Census.Observes))
	},
	Settle: func(p *plant.Plant, cluster *api.Cluster) { serviceOf(p).Settle(cluster) },
	Calls:  api.CloudCalls,
	Offer:  func(s *plant.ControllerView) any { return serviceOf(s.Plant).Client },
	Script: binding,
	Actions: []plant.ActionType{
		{Name: "resizeBalancer", New: plant.NewAction[resizeBalancer], Example: "{size: 1}",
			Doc: "Someone resizes a load balancer in the cloud's console. This sends no event."},
		{Name: "deleteResource", New: plant.NewAction[deleteResource], Example: "{type: balancer}", Offers: offerDelete,
			Doc: "Someone deletes a resource in the cloud's console. This sends no event."},
	},
	Signals: signals, Metrics: metrics, Observe: observe,
	Invariants: []decl.Invariant{
		{Name: NoLeaks, Doc: "At the end, every resource in the cloud is named in the status of a cluster that still exists."},
		{Name: NoDuplicates, Doc: "No cluster ever has two cloud resources of one type, and no generation of a spec is announced twice."},
	},
}

const (
	resources plant.Signal = iota
	unrecorded
	outOfSync
)

var signals = []decl.Signal{
	resources:  {Name: "resources", Heading: "cloud resources", Summed: true, Unit: decl.Resources, Doc: "The resources that exist in the cloud."},
	unrecorded: {Name: "unrecorded", Heading: "unrecorded resources", Summed: true, Unit: decl.Resources, Doc: "The cloud resources that no cluster's status names. Every resource is unrecorded for a moment after its creation; one that stays unrecorded is a leak."},
	outOfSync:  {Name: outOfSyncSignal, Heading: "clusters out of sync", Unit: decl.Clusters, Doc: "The clusters whose cloud state is incomplete: a resource is not recorded, not ready or the wrong size, the spec has not been announced, or a deleted cluster has not been cleaned up."},
}

func serviceOf(p *plant.Plant) *Service { return plant.Model[*Service](p) }

func describe(config *plant.Config, by plant.Design, loop *record.Loop) {
	if by.Feedback != api.ByCloud {
		return
	}
	c := plant.OptionsOf[Config](config)
	loop.Output, loop.Setpoint, loop.Measures, loop.Hears, loop.Guides = "outOfSync", "", nil, "", nil
	loop.Actuator, loop.ActuatorDelay = "call the cloud", decl.FormatDelay(c.Latency)+" a call"
	loop.Plant, loop.PlantDelay = "a cloud service", "ready "+decl.FormatDelay(c.ProvisionTime)+" after a create"
	loop.Sensor, loop.SensorDelay = "cloud reads", "no added lag"
	if c.ReadLag != (sim.Delay{}) {
		loop.SensorDelay = decl.FormatDelay(c.ReadLag) + " behind"
	}
}
