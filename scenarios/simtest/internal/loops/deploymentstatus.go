package loops

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/sim/kube"
)

const rolledOut = "NewReplicaSetAvailable"

// report writes a Deployment's status, and with it the annotation of its revision: so that raises no generation.
func (d *deployments) report(r *rollout) {
	was, is := r.Status, &r.Status
	*is = appsv1.DeploymentStatus{ObservedGeneration: r.Generation, Conditions: was.Conditions}
	var asked int32
	for _, set := range r.sets() {
		asked += *set.Spec.Replicas
		is.Replicas += set.Status.Replicas
		is.ReadyReplicas += set.Status.ReadyReplicas
		is.AvailableReplicas += set.Status.AvailableReplicas
	}
	if is.UnavailableReplicas = max(0, asked-is.AvailableReplicas); r.latest != nil {
		is.UpdatedReplicas = r.latest.Status.Replicas
	}
	if is.AvailableReplicas >= r.floor {
		r.set(appsv1.DeploymentAvailable, corev1.ConditionTrue, "MinimumReplicasAvailable", "enough Pods are available")
	} else {
		r.set(appsv1.DeploymentAvailable, corev1.ConditionFalse, "MinimumReplicasUnavailable", "too few Pods are available")
	}
	d.judgeProgress(r, &was)
	d.write(r.Deployment, kube.Status)
}

func (d *deployments) judgeProgress(r *rollout, was *appsv1.DeploymentStatus) {
	is, progress := &r.Status, r.condition(appsv1.DeploymentProgressing)
	updated := is.UpdatedReplicas == is.Replicas
	switch {
	case r.Spec.Paused:
		r.set(progress.Type, corev1.ConditionUnknown, "DeploymentPaused", "the Deployment is paused")
		return
	case updated && r.latest != nil && is.Replicas == r.want && is.AvailableReplicas == r.want:
		r.set(progress.Type, corev1.ConditionTrue, rolledOut, "the rollout is complete")
		r.forget()
		return
	case updated && r.latest != nil && r.latest.UID != "" && progress.Reason == rolledOut: // scaling, or losing a Pod, is no rollout
		return
	case r.moved || progress.Status != corev1.ConditionTrue && progress.Status != corev1.ConditionFalse ||
		is.UpdatedReplicas > was.UpdatedReplicas || is.ReadyReplicas > was.ReadyReplicas || is.AvailableReplicas > was.AvailableReplicas:
		r.set(progress.Type, corev1.ConditionTrue, "ReplicaSetUpdated", "the rollout is under way")
		progress.LastUpdateTime = r.now()
	}
	if d.reached(r.head, after(progress.LastUpdateTime, *r.Spec.ProgressDeadlineSeconds)) {
		r.set(progress.Type, corev1.ConditionFalse, "ProgressDeadlineExceeded", "the rollout has made no progress within its deadline")
	}
}

// condition returns one in the status, which it adds if need be.
func (r *rollout) condition(kind appsv1.DeploymentConditionType) *appsv1.DeploymentCondition {
	all := &r.Status.Conditions
	i := slices.IndexFunc(*all, func(c appsv1.DeploymentCondition) bool { return c.Type == kind })
	if i < 0 {
		i, *all = len(*all), append(*all, appsv1.DeploymentCondition{Type: kind})
	}
	return &(*all)[i]
}

func (r *rollout) set(kind appsv1.DeploymentConditionType, status corev1.ConditionStatus, reason, message string) {
	c := r.condition(kind)
	if c.Status != status {
		c.LastTransitionTime = r.now()
	}
	if c.Status != status || c.Reason != reason {
		c.Status, c.Reason, c.Message, c.LastUpdateTime = status, reason, message, r.now()
	}
}
