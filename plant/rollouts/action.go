package rollouts

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

type rollBack struct{ plant.OnClusters }

func (*rollBack) Part() record.Part { return record.AtSetpoint }

func (a *rollBack) Type() decl.Type {
	return decl.Mapping(func() []decl.Field { return []decl.Field{a.ClustersField()} })
}

func (*rollBack) Check(c plant.Config) *decl.Problem {
	return c.LackingNamed(api.RolloutsPart, "images")
}

func (*rollBack) Describe() string { return "the image is rolled back" }

func (*rollBack) Apply(s plant.Stage) {
	s.Plant.Edit(s.Cluster, func(spec *api.ClusterSpec) { spec.Image = previousImage(s.Plant, s.Cluster) }, func(before, after *kube.Object) {
		if before != after {
			*s.Hits++
		}
	})
}

// previousImage returns the image of a cluster's previous revision, as kubectl rollout undo finds it. If there is
// no such revision, it returns the current image.
func previousImage(p *plant.Plant, key kube.Key) string {
	cluster := api.Clusters.View(p.Server.Get(api.Clusters.Kind, key))
	var sets []api.ReplicaSet
	for _, o := range p.Server.Append(nil, api.ReplicaSets.Kind, kube.OwnedBy(cluster.Meta)) {
		sets = append(sets, api.ReplicaSets.View(o))
	}
	if len(sets) < 2 {
		return cluster.Spec.Image
	}
	slices.SortFunc(sets, func(a, b api.ReplicaSet) int { return cmp.Compare(api.Revision.Of(b), api.Revision.Of(a)) })
	return sets[1].Spec.Image
}
