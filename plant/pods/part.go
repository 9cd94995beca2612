package pods

import (
	"cmp"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Part is the Pods and their nodes.
var Part = &plant.Part{
	Name: api.PodsPart, Always: true, Duty: "creates the Pods",
	Noun: "Pods alone", Output: "replicas", PodMaker: []string{"name", "replicaset", "type", "cached", "guard", "expectations", "resync", "off"},
	Options: plant.Options{
		Plant: func(c *plant.Config) []decl.Field {
			return append(plant.OptionsOf[Options](c).Nodes.Fields(), c.OtherPodsField())
		},
		Sensors: func(c *plant.Config) []decl.Field {
			return []decl.Field{decl.Section("ready", decl.Mapping(plant.OptionsOf[Options](c).Ready.Fields), "Counts the cluster's ready Pods, for a controller with counts: ready.")}
		},
	},
	Check: check, Describe: describe, Build: build, Seed: seed,
	Offer: offer, Sensors: []plant.Sensor{{Name: sensorName, Fail: failSensor}},
	Script: binding,
	Actions: []plant.ActionType{
		{Name: "deletePod", New: plant.NewAction[deletePod], Example: "{target: random}", Offers: offerDelete,
			Doc: "Deletes Pods, as kubectl would."},
		{Name: "killPostgres", New: plant.NewAction[killPostgres], Example: "{target: primary}", Offers: offerKill,
			Doc: "Kills the Postgres process in Pods. The kubelet restarts it."},
		{Name: "crashPod", New: plant.NewAction[crashPod], Example: "{target: random, for: 1m}",
			Doc: "Kills the containers of Pods, and the kubelet restarts them. In a scenario it is the same as killPostgres. In simtest, that spares the program which runs Postgres."},
		{Name: "failNode", New: plant.NewAction[failNode], Example: "{target: random, for: 10m}", Offers: offerFailNode,
			Doc: "Kills a node, or the nodes that Pods run on."},
	},
	Faults: []plant.FaultClass{
		{Name: "delete-pod", Action: "deletePod", Doc: "deleted Pods", Length: plant.NeverLasts, Draw: drawTarget},
		{Name: "kill-postgres", Action: "killPostgres", Doc: "killed Postgres", Length: plant.MayLast, Draw: drawTarget},
		{Name: "crash-pod", Action: "crashPod", Doc: "crashing Pods", Length: plant.MayLast, SameAs: "kill-postgres", Draw: drawTarget},
		{Name: "fail-node", Action: "failNode", Doc: "failed nodes", Draw: drawTarget},
	},
	Signals: signals, Observe: observe,
	Counters: []plant.Metric{
		plant.MetricOf(decl.Metric{Name: "creates", Heading: "Pods created", Summed: true, Doc: "Pods that the controller created."},
			func(w *Watcher, _ *manager.Group) float64 { return float64(w.creates) }),
		plant.MetricOf(decl.Metric{Name: "deletes", Heading: "Pods deleted", Summed: true, Doc: "Pods that the controller deleted."},
			func(w *Watcher, _ *manager.Group) float64 { return float64(w.deletes) }),
		plant.MetricOf(decl.Metric{Name: "doubleCreates", Summed: true, Doc: "Creates that raised the Pod count above the spec that the controller had last read."},
			func(w *Watcher, _ *manager.Group) float64 { return float64(w.doubleCreates) }),
	},
	Invariants: []decl.Invariant{
		{Name: NoDoubleCreate, Doc: "No create raises the Pod count above the owner's spec, as the creating controller last read it."},
	},
}

const (
	desired plant.Signal = iota
	replicas
	ready
	serving
	seen
	queueDepth
	cacheLag
)

var signals = []decl.Signal{
	desired:    {Name: "desired", Summed: true, Unit: decl.Pods, Doc: "The replicas that the spec asks for: the setpoint."},
	replicas:   {Name: "replicas", Heading: "Pods", Summed: true, Charted: true, Unit: decl.Pods, Setpoint: "desired", Doc: "The cluster's Pods in the API server that are not terminating."},
	ready:      {Name: "ready", Heading: "ready Pods", Summed: true, Label: "Pods", Phrase: "ready", Fleet: 2, Unit: decl.Pods, Setpoint: "desired", Doc: "The Pods that the API server lists as ready, as kubectl would show."},
	serving:    {Name: "serving", Heading: "serving Pods", Summed: true, TakenFrom: "replicas", Charted: true, Unit: decl.Pods, Setpoint: "desired", Doc: "The Pods in which Postgres is actually running. A dead node affects this at once, but affects ready only after its grace period."},
	seen:       {Name: "seen", Heading: "Pods the controller saw", Summed: true, Unit: decl.Pods, Setpoint: "desired", Doc: "The Pod count as the controller last saw it: what it last listed or measured or, if it is edge-triggered, the last spec that it acted on."},
	queueDepth: {Name: "queueDepth", Heading: "keys in the queue", Label: "queue", Phrase: "due", Fleet: 5, Unit: decl.Keys, Doc: "The keys that are waiting for a worker or, for an edge-triggered controller, the events."},
	cacheLag:   {Name: "cacheLag", CacheAge: true, Unit: decl.Seconds, Doc: "The age of the oldest change that has not reached the controller's caches; 0 when they are up to date."},
}

func describe(c *plant.Config, by plant.Design, loop *record.Loop) {
	o := plant.OptionsOf[Options](c)
	loop.Actuator = cmp.Or(loop.Actuator, "create and delete Pods")
	loop.Plant, loop.PlantDelay = "Postgres Pods", "ready "+decl.FormatDelay(o.Nodes.PodStart)+" after start"
	if o.Nodes.NoScheduler {
		loop.PlantDelay = "never scheduled"
	}
	loop.Output, loop.Setpoint, loop.Measures = "replicas", "desired", []string{"replicas"}
	loop.Spec, loop.Hears = api.Clusters.Name, "changes of Pods"
	if by.Feedback == api.ByReadySensor {
		loop.Sensor, loop.SensorDelay = "ready sensor", o.Ready.Describe()
	}
}
