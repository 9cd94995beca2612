package fleet

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/decl"
)

// Part measures how long each cluster takes to return to its spec.
var Part = &plant.Part{
	Name: "fleet", Keys: keys, Hint: hint,
	Signals: signals, Metrics: convergenceMetrics, Observe: observeConvergence,
}

// EffortPart measures what the fleet costs the controller under test.
var EffortPart = &plant.Part{
	Name: "effort", Keys: keys, Hint: hint,
	Signals: effortSignals, Metrics: effortMetrics, Observe: observeEffort,
}

var keys = []string{"cluster.count", "cluster.namespaces", "plant.otherPods"}

const hint = "make it a fleet, as with cluster: {count: 100}"

const unconverged plant.Signal = 0

var signals = []decl.Signal{
	unconverged: {Name: "unconverged", Heading: "clusters off their spec", Label: "clusters", Phrase: "off spec", Fleet: 1, Unit: decl.Clusters, Doc: "The clusters that do not match their spec: their replicas or ready Pods are not as desired, a database is unhealthy, they are out of sync with the cloud, or a deletion has not finished."},
}

const (
	apiRate plant.Signal = iota
	cachedObjects
)

var effortSignals = []decl.Signal{
	apiRate:       {Name: "apiRate", Heading: "API calls a second", Label: "API", Phrase: "calls a second", Fleet: 6, Unit: decl.PerSecond, Doc: "The controller's requests that the API server answered in the last whole second, including those for a Lease."},
	cachedObjects: {Name: "cachedObjects", Heading: "cached objects", Label: "cached", Phrase: "objects", Fleet: 7, Unit: decl.Objects, Doc: "The objects in the caches of all the controller's processes."},
}
