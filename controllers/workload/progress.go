package workload

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// report writes the status. A stalled rollout makes no events, so it also sets a
// timer for the deadline.
func (r *deployments) report(ctx *client.Context, cluster api.Cluster, sets family) (result manager.Result, err error) {
	status := r.status(ctx.Now(), cluster, sets)
	switch rollout := status.Rollout; {
	case rollout.Progress == api.RolledOut:
		err = r.forget(ctx, cluster, sets)
	case rollout.Progress == api.Rolling && r.Deadline > 0:
		result.RequeueAfter = r.Deadline - (ctx.Now() - sim.Time(rollout.Since)) + time.Second
	case rollout.Progress == api.PastDeadline && cluster.Status.Rollout.Progress != api.PastDeadline:
		ctx.Remark("overdue", func() string {
			return fmt.Sprintf("has made no progress for %s: reports ProgressDeadlineExceeded, and rolls nothing back", record.Time(r.Deadline))
		})
	}
	if err != nil || status == cluster.Status {
		return result, err
	}
	return result, r.clusters.PatchStatus(ctx, cluster, status)
}

func (r *deployments) status(now sim.Time, cluster api.Cluster, sets family) api.ClusterStatus {
	before, status := cluster.Status, cluster.Status
	was, is := before.Rollout, &status.Rollout
	status.ObservedGeneration, is.Updated = cluster.Generation, 0
	_, status.Replicas, is.Available = sets.totals()
	if fresh := sets.of(cluster.Spec.Image); fresh != nil {
		is.Revision, is.Updated = api.Revision.Of(*fresh), fresh.Status.Replicas
	}
	old, want := status.Replicas-is.Updated, cluster.Spec.Replicas
	switch {
	case was.Progress == api.RolledOut && old == 0 && is.Revision == was.Revision: // scaling is no rollout, and has no deadline
	case old == 0 && is.Updated == want && is.Available == want:
		is.Progress, is.Since = api.RolledOut, record.Time(now)
	case is.Revision != was.Revision || was.Progress == api.RolledOut || is.Updated > was.Updated || is.Available > was.Available || old < before.Replicas-was.Updated:
		is.Progress, is.Since = api.Rolling, record.Time(now)
	case r.Deadline > 0 && now-sim.Time(was.Since) > r.Deadline:
		is.Progress = api.PastDeadline
	}
	return status
}

// forget deletes the oldest revisions that are past the limit, once they are empty.
func (r *deployments) forget(ctx *client.Context, cluster api.Cluster, sets family) error {
	old := slices.DeleteFunc(slices.Clone(sets), func(rs api.ReplicaSet) bool { return rs.Spec.Image == cluster.Spec.Image || rs.Terminating() })
	slices.SortFunc(old, func(a, b api.ReplicaSet) int { return cmp.Compare(api.Revision.Of(a), api.Revision.Of(b)) })
	for _, rs := range old[:max(len(old)-r.history, 0)] {
		if rs.Spec.Replicas > 0 || rs.Status.Replicas > 0 || rs.Status.ObservedGeneration < rs.Generation {
			continue
		}
		if err := r.sets.Delete(ctx, rs.Key); kube.IgnoreNotFound(err) != nil {
			return err
		}
	}
	return nil
}
