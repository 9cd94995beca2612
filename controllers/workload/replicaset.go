package workload

import (
	"cmp"
	"slices"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/controllers/workload/rollout"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// burst is the most Pods that one reconcile creates or deletes.
const burst = 500

// replicaSets is the ReplicaSet controller. It counts the Pods that exist, ready or not, and
// knows nothing about rollouts.
type replicaSets struct {
	sets         api.ReplicaSetClient
	pods         api.PodClient
	expectations *expectations
}

func (r *replicaSets) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	rs, err := r.sets.Get(ctx, key)
	if err != nil {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	// Check the expectations before listing. Otherwise an event that the list missed could satisfy
	// them.
	mayAct := r.expectations.met(rs, ctx.Now()) && !rs.Terminating()
	related, err := r.pods.List(ctx, api.Labelled(api.ClusterOf(&rs.Meta)))
	if err != nil {
		return manager.Result{}, err
	}
	related = slices.DeleteFunc(related, func(pod api.Pod) bool { return pod.Terminating() })
	pods := slices.DeleteFunc(slices.Clone(related), func(pod api.Pod) bool { return pod.Controller().UID != rs.UID })

	switch missing := rs.Spec.Replicas - len(pods); {
	case !mayAct && missing != 0:
		ctx.HoldBack(&controllers.Expecting)
	case missing > 0:
		err = r.create(ctx, rs, min(missing, burst))
	case missing < 0:
		err = r.delete(ctx, rs, rollout.DeletionOrder(ctx.Now(), pods, related, viewPod)[:min(-missing, burst)])
	}
	return manager.Result{}, cmp.Or(err, r.report(ctx, rs, pods))
}

func viewPod(p api.Pod) rollout.Pod {
	return rollout.Pod{
		UID: p.UID, Node: p.Spec.Node, Pending: api.Pending(p), Ready: p.Status.Ready, Restarts: p.Status.Restarts,
		Created: p.Created, ReadySince: sim.Time(p.Status.Since),
	}
}

// create starts slowly, with batches of 1, 2, 4 and so on. Whatever refuses one Pod, such as a
// quota, will refuse them all, and this way one call fails instead of 500.
func (r *replicaSets) create(ctx *client.Context, rs api.ReplicaSet, n int) error {
	want := r.expectations.begin(rs, ctx.Now())
	want.creates = n
	for batch := 1; n > 0; batch = min(2*batch, n) {
		errs := ctx.Together(batch, func(ctx *client.Context, _ int) error { return r.pods.Create(ctx, api.ReplicaPod(rs)) })
		failures := slices.DeleteFunc(errs, func(err error) bool { return err == nil })
		n -= batch - len(failures)
		if len(failures) > 0 {
			// No event will come for the remaining Pods, unless a create succeeded and only its reply was
			// lost. In that case the retry may make a duplicate.
			want.creates -= n
			return failures[0]
		}
	}
	return nil
}

func (r *replicaSets) delete(ctx *client.Context, rs api.ReplicaSet, pods []api.Pod) error {
	want := r.expectations.begin(rs, ctx.Now())
	for _, pod := range pods {
		want.deletes[pod.UID] = true
	}
	return cmp.Or(ctx.Together(len(pods), func(ctx *client.Context, i int) error {
		err := r.pods.Delete(ctx, pods[i].Key)
		if err != nil {
			delete(want.deletes, pods[i].UID)
		}
		return kube.IgnoreNotFound(err)
	})...)
}

func (r *replicaSets) report(ctx *client.Context, rs api.ReplicaSet, pods []api.Pod) error {
	status := api.ReplicaSetStatus{ObservedGeneration: rs.Generation, Replicas: len(pods)}
	for _, pod := range pods {
		if pod.Status.Ready {
			status.Ready++
		}
	}
	if status == rs.Status {
		return nil
	}
	return kube.IgnoreNotFound(r.sets.PatchStatus(ctx, rs, status))
}
