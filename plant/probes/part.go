package probes

import (
	"math/rand/v2"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// Part is the probes of the Pods.
var Part = &plant.Part{
	Name: api.ProbesPart, Keys: []string{"probes"}, Hint: "give the scenario some, as in probes: {liveness: pg_isready}",
	Options: plant.Options{Top: func(c *plant.Config) []decl.Field {
		return []decl.Field{decl.Section("probes", decl.Mapping(plant.OptionsOf[Options](c).fields), "The health checks of each Pod. A probe that is left out does not run.")}
	}},
	Check: check, Attach: attach,
	Offer:  func(s *plant.ControllerView) any { return plant.Model[*templates](s.Plant) },
	Script: binding,
	Actions: []plant.ActionType{
		{Name: "setProbe", New: plant.NewAction[setProbe], Example: "{probe: startup, failureThreshold: 60}",
			Doc: "Changes a probe for the Pods that are created from now on. The probes of a Pod that exists cannot change."},
	},
	Faults: []plant.FaultClass{
		{Name: "connection-storm", Action: "changeLoad", Doc: "clients that take every connection", Needs: api.DatabasePart,
			Draw: func(*rand.Rand, *plant.Shape) *plant.FaultTarget { return storm }},
	},
	Metrics: metrics, Observe: observe,
}

var storm = &plant.FaultTarget{Options: [][]string{{"connections", "10000"}}}

// templates holds the probes that each cluster's new Pods get.
type templates struct {
	initial api.Probes
	changed map[kube.Key]api.Probes
	// restarted is called for each container that a probe ends.
	restarted func(nodes.ProbeRestart)
}

func attach(p *plant.Plant) {
	o := plant.OptionsOf[Options](p.Config)
	t := &templates{initial: o.Probes, changed: map[kube.Key]api.Probes{}, restarted: func(nodes.ProbeRestart) {}}
	p.Add(t)
	pods.Of(p).Pool.RunProbes(func(pod nodes.Pod) api.Probes { return t.of(api.ClusterOf(&pod.Meta)) }, func(r nodes.ProbeRestart) { t.restarted(r) })
	if fleet := postgres.FleetOf(p); fleet != nil {
		fleet.AgentsAreClients = o.AgentIsClient
	}
}

func (t *templates) of(cluster kube.Key) api.Probes {
	if probes, changed := t.changed[cluster]; changed {
		return probes
	}
	return t.initial
}

// edit changes one probe of a cluster, unless the result is invalid. A probe that was off starts from the defaults.
func (t *templates) edit(cluster kube.Key, which api.ProbeType, change func(*api.Probe)) *decl.Problem {
	probes := t.of(cluster)
	if !probes[which].On() {
		decl.SetDefaults(probeFields(&probes[which]))
	}
	change(&probes[which])
	problem := validate(which, probes[which])
	if problem == nil {
		t.changed[cluster] = probes
	}
	return problem
}
