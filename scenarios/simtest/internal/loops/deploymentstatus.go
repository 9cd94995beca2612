package loops

import (
	"math"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/controllers/workload/rollout"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// report writes a Deployment's status. The revision annotation goes in the same write, so that it does not raise
// the generation.
func (d *deployments) report(r *deploymentSync) {
	was, is := r.Status, &r.Status
	*is = appsv1.DeploymentStatus{ObservedGeneration: r.Generation, Conditions: was.Conditions}
	var asked int32
	for _, set := range r.sets() {
		asked += *set.Spec.Replicas
		is.Replicas += set.Status.Replicas
		is.ReadyReplicas += set.Status.ReadyReplicas
		is.AvailableReplicas += set.Status.AvailableReplicas
	}
	is.UnavailableReplicas = max(0, asked-is.AvailableReplicas)
	if r.latest != nil {
		is.UpdatedReplicas = r.latest.Status.Replicas
	}
	if int(is.AvailableReplicas) >= r.limits.Replicas-r.limits.Unavailable {
		r.set(appsv1.DeploymentAvailable, corev1.ConditionTrue, "MinimumReplicasAvailable", "enough Pods are available")
	} else {
		r.set(appsv1.DeploymentAvailable, corev1.ConditionFalse, "MinimumReplicasUnavailable", "too few Pods are available")
	}
	d.judgeProgress(r, &was)
	d.write(r.Deployment, kube.Status)
}

func (d *deployments) judgeProgress(r *deploymentSync, before *appsv1.DeploymentStatus) {
	progress := r.condition(appsv1.DeploymentProgressing)
	if r.Spec.Paused {
		r.set(progress.Type, corev1.ConditionUnknown, "DeploymentPaused", "the Deployment is paused")
		return
	}
	was, is := counts(before, r.revisionBefore), counts(&r.Status, annotation(r, revisionKey))
	if r.latest == nil { // its set is not made until the old Pods have gone
		is.Revision++
		was.Revision = is.Revision
	}
	if reason := api.Progress(progress.Reason); progressMessages[reason] != "" {
		was.Progress, was.Since = reason, after(progress.LastUpdateTime, int32(0))
	}
	var deadline time.Duration
	if seconds := *r.Spec.ProgressDeadlineSeconds; seconds < math.MaxInt32 { // which is how a spec says never
		deadline = time.Duration(seconds) * time.Second
	}
	now := d.Kernel.Now()
	is = rollout.Judge(was, is, r.limits.Replicas, deadline, now)
	r.set(progress.Type, truth(is.Progress != api.PastDeadline), string(is.Progress), progressMessages[is.Progress])
	if is.Since != was.Since {
		progress.LastUpdateTime = r.now()
	}
	if wait := is.CheckAfter(deadline, now); wait > 0 {
		d.wakeAt(r.object, now+wait)
	}
	if is.Progress == api.RolledOut {
		r.pruneHistory()
	}
}

var progressMessages = map[api.Progress]string{
	api.Rolling: "the rollout is under way", api.RolledOut: "the rollout is complete", api.PastDeadline: "the rollout has made no progress within its deadline",
}

func counts(s *appsv1.DeploymentStatus, revision int) rollout.Status {
	return rollout.Status{Revision: revision, Replicas: int(s.Replicas), Updated: int(s.UpdatedReplicas), Ready: int(s.ReadyReplicas), Available: int(s.AvailableReplicas)}
}

// condition returns the status condition of a type, and adds it if it is missing.
func (r *deploymentSync) condition(kind appsv1.DeploymentConditionType) *appsv1.DeploymentCondition {
	all := &r.Status.Conditions
	i := slices.IndexFunc(*all, func(c appsv1.DeploymentCondition) bool { return c.Type == kind })
	if i < 0 {
		i, *all = len(*all), append(*all, appsv1.DeploymentCondition{Type: kind})
	}
	return &(*all)[i]
}

func (r *deploymentSync) set(kind appsv1.DeploymentConditionType, status corev1.ConditionStatus, reason, message string) {
	c := r.condition(kind)
	if c.Status != status {
		c.LastTransitionTime = r.now()
	}
	if c.Status != status || c.Reason != reason {
		c.Status, c.Reason, c.Message, c.LastUpdateTime = status, reason, message, r.now()
	}
}
