package reporter

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// noteInSpec is a mistake. It keeps observedGeneration where the user's wishes
// belong. Writing it there raises the generation, which it has then not observed,
// and no predicate can tell that from an edit.
func (r *reporter) noteInSpec(ctx *client.Context, cluster api.Cluster) error {
	spec := cluster.Spec
	spec.Applied = cluster.Generation
	if spec == cluster.Spec {
		return nil
	}
	return r.clusters.Patch(ctx, cluster, spec)
}
