package reporter

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// noteTime is a mistake. The time differs in every pass, so every pass changes the
// status, and that change wakes the next.
func (r *reporter) noteTime(ctx *client.Context, cluster api.Cluster) error {
	status := cluster.Status
	status.CheckedAt = record.Time(max(ctx.Now(), 1)) // zero is never
	return r.clusters.PatchStatus(ctx, cluster, status)
}
