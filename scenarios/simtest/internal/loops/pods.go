package loops

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

func podSpec(pod *kube.Object) *corev1.PodSpec     { return &apiserver.Spec[*corev1.Pod](pod).Spec }
func podStatus(pod *kube.Object) *corev1.PodStatus { return &apiserver.Status[*corev1.Pod](pod).Status }

// finished reports whether a Pod will never run again.
func finished(pod *kube.Object) bool {
	phase := podStatus(pod).Phase
	return phase == corev1.PodSucceeded || phase == corev1.PodFailed
}

func inactive(pod *kube.Object) bool { return pod.Terminating() || finished(pod) }

// available reports whether a Pod has been ready for minReadySeconds. If that time is still running, it schedules
// a sync of the owner for its end.
func (l *loop) available(pod *kube.Object, seconds int32, owner *kube.Object) bool {
	return apiserver.PodReady(pod) && (seconds == 0 || l.reached(owner, after(condition(podStatus(pod), corev1.PodReady).LastTransitionTime, seconds)))
}

// condition returns the Pod's condition of a type, or the zero value.
func condition(status *corev1.PodStatus, kind corev1.PodConditionType) corev1.PodCondition {
	if i := slices.IndexFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); i >= 0 {
		return status.Conditions[i]
	}
	return corev1.PodCondition{}
}

// setCondition adds or replaces a condition. It keeps lastTransitionTime if the status is unchanged.
func setCondition(status *corev1.PodStatus, c corev1.PodCondition, now metav1.Time) {
	i := slices.IndexFunc(status.Conditions, func(has corev1.PodCondition) bool { return has.Type == c.Type })
	c.LastTransitionTime = now
	if i < 0 {
		status.Conditions = append(status.Conditions, c)
		return
	}
	if was := status.Conditions[i]; was.Status == c.Status {
		c.LastTransitionTime = was.LastTransitionTime
	}
	status.Conditions[i] = c
}

func truth(is bool) corev1.ConditionStatus {
	if is {
		return corev1.ConditionTrue
	}
	return corev1.ConditionFalse
}

// claimNames returns the names of the claims that a Pod mounts.
func claimNames(pod *kube.Object) (names []string) {
	for _, v := range podSpec(pod).Volumes {
		if v.PersistentVolumeClaim != nil {
			names = append(names, v.PersistentVolumeClaim.ClaimName)
		}
	}
	return names
}

// users returns the Pods that mount a claim.
func (c storeClient) users(claim *kube.Object) []*kube.Object {
	return slices.DeleteFunc(c.list(podKind, kube.Selector{Namespace: claim.Namespace}), func(pod *kube.Object) bool {
		return !slices.Contains(claimNames(pod), claim.Name)
	})
}
