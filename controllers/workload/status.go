package workload

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/controllers/workload/rollout"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// report writes the status, and sets a timer for the progress deadline.
func (r *deployments) report(ctx *client.Context, cluster api.Cluster, sets []api.ReplicaSet) (result manager.Result, err error) {
	now := r.progress(ctx.Now(), cluster, sets)
	result.RequeueAfter = now.CheckAfter(r.Deadline, ctx.Now())
	switch {
	case now.Progress == api.RolledOut:
		err = r.pruneHistory(ctx, cluster, sets)
	case now.Progress == api.PastDeadline && cluster.Status.Rollout.Progress != api.PastDeadline:
		ctx.Remark("overdue", func() string {
			return fmt.Sprintf("has made no progress for %s: reports ProgressDeadlineExceeded, and rolls nothing back", record.Time(r.Deadline))
		})
	}
	status := cluster.Status
	status.ObservedGeneration, status.Replicas = cluster.Generation, now.Replicas
	status.Rollout = api.Rollout{Revision: now.Revision, Updated: now.Updated, Available: now.Available, Progress: now.Progress, Since: record.Time(now.Since)}
	if err != nil || status == cluster.Status {
		return result, err
	}
	return result, r.clusters.PatchStatus(ctx, cluster, status)
}

func (r *deployments) progress(now sim.Time, cluster api.Cluster, sets []api.ReplicaSet) rollout.Status {
	stored := cluster.Status.Rollout
	was := rollout.Status{
		Revision: stored.Revision, Replicas: cluster.Status.Replicas, Updated: stored.Updated, Available: stored.Available,
		Progress: stored.Progress, Since: sim.Time(stored.Since),
	}
	is := rollout.Status{Revision: was.Revision}
	for _, rs := range sets {
		is.Replicas, is.Available = is.Replicas+rs.Status.Replicas, is.Available+rs.Status.Ready
	}
	if current := withImage(sets, cluster.Spec.Image); current != nil {
		is.Revision, is.Updated = api.Revision.Of(*current), current.Status.Replicas
	}
	return rollout.Judge(was, is, cluster.Spec.Replicas, r.Deadline, now)
}

// pruneHistory deletes the oldest revisions that are past the limit, once they are empty.
func (r *deployments) pruneHistory(ctx *client.Context, cluster api.Cluster, sets []api.ReplicaSet) error {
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
