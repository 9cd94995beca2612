package maintenance

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const mostZones = 16

// options is the budget that a user has created for each cluster, if hasMin or hasMax is set.
type options struct {
	budget         api.BudgetSpec
	hasMin, hasMax bool
}

func nodesOf(c *plant.Config) *nodes.Config { return &plant.OptionsOf[pods.Options](c).Nodes }

func plantFields(c *plant.Config) []decl.Field {
	n := nodesOf(c)
	return []decl.Field{
		decl.Option("zones", decl.Count(&n.Zones, 1, mostZones), "",
			"How many zones there are: zone-1, zone-2 and so on. The first nodes are in zone-1, the next in zone-2. With nodes: enough, a node is added in the first zone that its Pod may use."),
		decl.Option("volumeScope", decl.Word(&n.VolumeScope, nodes.InZone, nodes.OnNode, nodes.InRegion), "zone",
			"Where a volume can be attached: in the zone where it was first used, only on that node, or anywhere in the region."),
		decl.Section("maintenance", decl.Mapping(plant.OptionsOf[options](c).fields),
			"Lets nodes be cordoned and drained. With minAvailable or maxUnavailable, each cluster has a user's PodDisruptionBudget, NAME-pdb, which selects all its Pods."),
	}
}

func (o *options) fields() []decl.Field {
	unhealthy := decl.OneOf(&o.budget.AlwaysEvictUnhealthy, decl.Choice[bool]{Word: "IfHealthyBudget"}, decl.Choice[bool]{Word: "AlwaysAllow", Value: true})
	return []decl.Field{
		decl.Option("minAvailable", decl.Count(&o.budget.MinAvailable, 0, api.MaxReplicas).OnSet(func() { o.hasMin = true }), "", "How many Pods must be ready after an eviction."),
		decl.Option("maxUnavailable", decl.Count(&o.budget.MaxUnavailable, 0, api.MaxReplicas).OnSet(func() { o.hasMax = true }), "", "How many of the cluster's replicas may be missing or unready after an eviction."),
		decl.Option("unhealthyPodEvictionPolicy", unhealthy, "IfHealthyBudget", "Whether a running Pod that is not ready can be evicted only while the budget is met, or always."),
	}
}

// userBudget returns the budget that the scenario gives a cluster, if it gives one. The cluster does not own it.
func (o *options) userBudget(cluster api.Cluster) (api.Budget, bool) {
	budget := api.NewBudget(cluster, api.AnyRole, 0)
	budget.Owners, budget.Spec = nil, o.budget
	if !o.hasMax {
		budget.Spec.MaxUnavailable = api.NoLimit
	}
	return budget, o.hasMin || o.hasMax
}

func checkMaintenance(c *plant.Config) *decl.Problem {
	switch o := plant.OptionsOf[options](c); {
	case o.hasMin && o.hasMax:
		return &decl.Problem{Key: "plant.maintenance.maxUnavailable", What: "a budget cannot have both minAvailable and maxUnavailable", Hint: "remove one of them"}
	case o.budget.AlwaysEvictUnhealthy && !o.hasMin && !o.hasMax:
		return &decl.Problem{Key: "plant.maintenance.unhealthyPodEvictionPolicy", What: "there is no budget for this policy to apply to", Hint: "add minAvailable or maxUnavailable"}
	case nodesOf(c).VolumeScope != nodes.InZone && !c.Has(api.DatabasePart):
		return &decl.Problem{Key: "plant.volumeScope", What: "only a database has volumes", Hint: c.Lacks(api.DatabasePart)}
	default:
		return nil
	}
}

func checkZones(c *plant.Config) *decl.Problem {
	n := nodesOf(c)
	switch {
	case n.Zones == 0 && c.Spec.Spread != api.NoSpread:
		return &decl.Problem{Key: "cluster.spread", What: "there are no zones to spread across", Hint: "add plant.zones, such as 3"}
	case n.Zones == 0 || n.Count == nodes.Enough:
		return nil
	case n.Count < n.Zones:
		return &decl.Problem{Key: "plant.zones", What: fmt.Sprintf("%s cannot be in %d zones", record.Plural(n.Count, "node"), n.Zones), Hint: "give each zone a node, or use nodes: enough"}
	}
	inEach, room := c.Count*(c.Spec.Replicas/n.Zones), n.Count/n.Zones*n.Capacity
	if c.Spec.Spread == api.RequiredSpread && c.Count > 1 && inEach > room {
		return &decl.Problem{
			Key: "cluster.spread", What: fmt.Sprintf("each zone must run %d Pods, and the smallest has room for %d", inEach, room), Hint: "raise plant.nodes or plant.podsPerNode, or use preferred",
		}
	}
	return nil
}
