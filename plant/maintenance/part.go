package maintenance

import (
	"math/rand/v2"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// NoFailedDrain is the name of the part's invariant.
const NoFailedDrain = "no-failed-drain"

// Part is cordons, drains and PodDisruptionBudgets.
var Part = &plant.Part{
	Name: api.MaintenancePart, Keys: []string{"plant.maintenance", "plant.volumeScope", "plant.zones", "cluster.spread"},
	Hint:    "add plant.maintenance, which may be {}, or plant.zones",
	Options: plant.Options{Plant: plantFields}, Check: checkMaintenance,
	Build: build, Seed: seedBudgets, Start: func(p *plant.Plant) { of(p).watchBudgets() },
	Offer:  func(s *plant.ControllerView) any { return of(s.Plant) },
	Script: &api.Binding{InNeeds: true},
	Actions: []plant.ActionType{
		{Name: "cordonNode", New: plant.NewAction[cordonNode], Example: "{target: primary, for: 10m}",
			Doc: "Cordons a node, as kubectl would. It keeps its Pods, and gets no new ones."},
		{Name: "drainNode", New: plant.NewAction[drainNode], Example: "{target: primary, for: 5m}", Offers: offerDrain,
			Doc: "Cordons a node and evicts its Pods, as kubectl drain would. An eviction that a budget refuses is retried every 5s."},
	},
	Faults:  []plant.FaultClass{{Name: "drain-node", Action: "drainNode", Doc: "drained nodes", Draw: drawTarget}},
	Signals: signals, Observe: observe,
	Metrics: []plant.Metric{
		plant.MetricOf(decl.Metric{Name: "drainTime", Unit: decl.Seconds, Headline: true, Doc: "The length of the longest drain; never if one failed, or had not finished at the end."},
			func(w *watcher, _ *manager.Group) float64 { return w.drainTime() }),
		plant.MetricOf(decl.Metric{Name: "evictions", Whole: true, Doc: "The Pods that drains evicted or deleted."},
			func(w *watcher, _ *manager.Group) float64 { return float64(w.evictions()) }),
	},
	Invariants: []decl.Invariant{{Name: NoFailedDrain, Doc: "No drain gives up, because of its timeout or of an error from the eviction API."}},
}

// ZonesPart puts the nodes in zones. Its keys add [Part] too.
var ZonesPart = &plant.Part{
	Name: api.ZonesPart, Keys: []string{"plant.zones", "cluster.spread"}, Hint: "add plant.zones, such as 3", Check: checkZones,
	Spec: func(to, from *api.ClusterSpec) { to.Spread = from.Spread },
	Actions: []plant.ActionType{
		{Name: "failZone", New: plant.NewAction[failZone], Example: "{target: primary, for: 10m}", Offers: offerFailZone,
			Doc: "Kills every node of a zone. The API server, the controller and the clients keep running."},
	},
	Faults: []plant.FaultClass{{Name: "fail-zone", Action: "failZone", Doc: "failed zones", Draw: drawTarget}},
}

const draining plant.Signal = 0

var signals = []decl.Signal{
	draining: {Name: "draining", Unit: decl.Pods, Doc: "The Pods that drains are waiting for."},
}

var targets = []*plant.FaultTarget{{Options: [][]string{{"target", pods.Primary}}}, {Options: [][]string{{"target", pods.Replica}}}}

func drawTarget(random *rand.Rand, _ *plant.Shape) *plant.FaultTarget {
	return targets[random.IntN(len(targets))]
}
