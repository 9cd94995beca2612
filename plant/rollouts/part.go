package rollouts

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
)

// Part is present if the cluster has an image, or if a controller creates its Pods through ReplicaSets.
var Part = &plant.Part{
	Name: api.RolloutsPart, Keys: []string{"cluster.image"}, Hint: "give cluster an image, such as v1, and add a deployment",
	PodMaker: []string{"type", "deployment"},
	Check:    check, Spec: func(to, from *api.ClusterSpec) { to.Image = from.Image }, Settle: settle, Start: start,
	Actions: []plant.ActionType{
		{Name: "rollBack", New: plant.NewAction[rollBack], Example: "{}",
			Doc: "Sets the image to that of the previous revision, as kubectl rollout undo would."},
	},
	Signals: signals, Metrics: metrics, Invariants: []decl.Invariant{withinBounds}, Observe: observe,
}

const updated plant.Signal = 0

var signals = []decl.Signal{
	updated: {Name: "updated", Heading: "updated Pods", Summed: true, Unit: decl.Pods, Setpoint: "desired", Doc: "The ready Pods that have the spec's image."},
}

var withinBounds = decl.Invariant{Name: WithinBounds, Doc: "During a deployment's rollout, no create raises the Pods above replicas plus maxSurge, and no delete takes the ready Pods below replicas minus maxUnavailable. " +
	"Pods above their ReplicaSet's size are not counted, since Kubernetes bounds the sizes and does not wait for the deletes. " +
	"If replicas changes during the rollout, the upper bound uses its highest value, and the lower bound is not checked after it has decreased."}

func check(c *plant.Config) *decl.Problem {
	switch {
	case c.Has(api.DatabasePart):
		return &decl.Problem{Key: "cluster.image", What: "an image and a deployment are for identical Pods, but this plant is a database", Hint: "remove them, and upgrade by version"}
	case plant.OptionsOf[pods.Options](c).Nodes.MissingImages.Has(c.Spec.Image):
		return &decl.Problem{Key: "cluster.image", What: "the cluster starts converged, and this image cannot be pulled", Hint: "set it in the timeline, or take it out of plant.missingImages"}
	default:
		return nil
	}
}

func settle(p *plant.Plant, cluster *api.Cluster) {
	if n := cluster.Spec.Replicas; p.Role.Strategy != nil {
		cluster.Status.Rollout = api.Rollout{Revision: 1, Updated: n, Available: n, Progress: api.RolledOut}
	}
}

// start makes a ReplicaSet's Pods count for the cluster that adopts the ReplicaSet.
func start(p *plant.Plant) {
	if p.Role.Strategy == nil {
		return
	}
	p.Server.Watch(api.ReplicaSets.Kind, func(e kube.Event) {
		if owner := e.Object.Controller().UID; e.Type == kube.Modified && owner != 0 && owner != e.Old.Controller().UID {
			for _, pod := range p.Server.Append(nil, api.Pods.Kind, kube.OwnedBy(e.Object.Meta)) {
				p.Census.Adopt(pod, owner)
				pods.Of(p).Pool.Recount(&pod.Meta)
			}
		}
	})
}
