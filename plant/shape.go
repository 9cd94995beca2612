package plant

import "github.com/loopsim/loopsim/plant/api"

// Shape says which parts a scenario's plant has. It is the same in every lane.
// The zero value is Pods alone.
type Shape struct {
	// Database makes the Pods a database.
	Database bool
	// Loaded puts read load on them, and Autoscaled has some lane size them to it.
	Loaded, Autoscaled bool
	// Analog puts a transfer function in their place.
	Analog bool
	Parts  api.Parts
}

// Parts say of each optional part which keys of a scenario bring it, and how else to get it.
var Parts = []struct {
	Part api.Parts
	Keys []string
	Cure string
}{
	{api.Processes, nil, "give a controller copies, shards, leaderElection or qps"},
	{api.Finalizers, nil, "add a controller that uses a finalizer, such as protector"},
	{api.Reports, nil, "add a reporter"},
	{api.InCloud, []string{"plant.cloud"}, "add a controller that calls the cloud, such as provisioner"},
	{api.Fleet, []string{"cluster.count", "cluster.namespaces", "plant.otherPods"}, "make it a fleet, as with cluster: {count: 100}"},
	{api.Rollouts, []string{"cluster.image"}, "give cluster an image, such as v1, and add a deployment"},
	{api.Git, []string{"git"}, "add a gitops controller"},
	{api.Cron, nil, "give cluster a backup, such as hourly, and add a kopf controller"},
	{api.Access, []string{"cluster.secret"}, "add a stack controller"},
}

// DatabaseKeys are the keys of a scenario that make its plant a database.
var DatabaseKeys = []string{
	"cluster.storage", "cluster.ephemeral", "cluster.version", "cluster.synchronous", "cluster.parameters", "cluster.pooler",
	"cluster.certificates", "cluster.backup", "clients", "plant.postgres", "plant.storage", "plant.network", "plant.initial",
	"sensors.disk", "sensors.health", "load.writes", "load.writeRate", "load.connections",
}

// TrafficKeys are those that put read load on it.
var TrafficKeys = []string{"traffic", "sensors.cpu", "load.traffic"}

// LinearKeys are those of a transfer function.
var LinearKeys = []string{"plant.linear", "sensors.output"}

// The cures for asking a plant for what it lacks.
const (
	noDatabase = "make it a database: give cluster a storage, such as 10Gi, or add an operator"
	NoTraffic  = "put load on it, as with traffic: {rate: 200/s}"
	NoLinear   = "make it one, as with plant: {linear: {num: [2], den: [30, 1]}}"
	noPods     = "remove plant.linear, which stands in place of the cluster"
)

// String names the plant, for a message.
func (s Shape) String() string {
	switch {
	case s.Analog:
		return "a transfer function"
	case s.Database:
		return "a database"
	case s.Loaded:
		return "stateless Pods"
	default:
		return "Pods alone"
	}
}

// Lacks returns the cure for the first part of another shape that s has not, or "".
func (s Shape) Lacks(other Shape) string {
	switch {
	case s.Analog && !other.Analog:
		return noPods
	case other.Analog && !s.Analog:
		return NoLinear
	case other.Database && !s.Database:
		return noDatabase
	case other.Loaded && !s.Loaded:
		return NoTraffic
	case other.Autoscaled && !s.Autoscaled:
		return "add an autoscaler, such as hpa"
	}
	for _, p := range Parts {
		if other.Parts.Has(p.Part) && !s.Parts.Has(p.Part) {
			return p.Cure
		}
	}
	return ""
}
