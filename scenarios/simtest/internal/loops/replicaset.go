package loops

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// replicaSets keeps each ReplicaSet at its number of Pods. A Pod that is terminating or has finished is replaced
// at once.
type replicaSets struct{ loop }

func (r *replicaSets) changed(e kube.Event) { r.wakeWorkloads(e, replicaSetKind, podKind) }

func (r *replicaSets) sync(o *kube.Object) {
	set := r.Object(o).(*appsv1.ReplicaSet)
	f := r.workload(o, set, set.Spec.Selector)
	pods := slices.DeleteFunc(f.claimChildren(podKind), inactive)
	switch missing := int(*set.Spec.Replicas) - len(pods); {
	case o.Terminating():
	case missing < 0:
		f.deleteSurplus(pods, r.related(o), -missing)
	default:
		for range min(missing, burst) {
			r.create(f.newPod(&set.Spec.Template, nil))
		}
	}

	set.Status = appsv1.ReplicaSetStatus{ObservedGeneration: set.Generation}
	for _, pod := range slices.DeleteFunc(f.children(podKind), inactive) {
		set.Status.Replicas++
		set.Status.FullyLabeledReplicas += count(labels.ValidatedSetSelector(set.Spec.Template.Labels).Matches(labels.Set(pod.Labels)))
		set.Status.ReadyReplicas += count(apiserver.PodReady(pod))
		set.Status.AvailableReplicas += count(r.available(pod, set.Spec.MinReadySeconds, o))
	}
	r.write(set, kube.Status)
}

// related returns the active Pods of all the ReplicaSets that share this ReplicaSet's owner.
func (r *replicaSets) related(set *kube.Object) (pods []*kube.Object) {
	owner := set.Controller().UID
	if owner == 0 {
		return nil
	}
	for _, sibling := range r.list(replicaSetKind, kube.Selector{Owner: owner}) {
		pods = append(pods, r.list(podKind, kube.OwnedBy(sibling.Meta))...)
	}
	return slices.DeleteFunc(pods, inactive)
}
