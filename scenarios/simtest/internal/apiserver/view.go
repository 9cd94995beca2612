package apiserver

import (
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

// Spec returns a stored object with all but its metadata and its status, for reading only.
func Spec[T client.Object](o *kube.Object) T { return o.Body.(*body).spec.object.(T) }

// Status returns a stored object with its status alone, for reading only.
func Status[T client.Object](o *kube.Object) T {
	if status := o.Body.(*body).status.object; status != nil {
		return status.(T)
	}
	return KindOf(o).New().(T)
}

// PodReady reports whether a stored object is a ready Pod.
func PodReady(o *kube.Object) bool {
	pod, isPod := o.Body.(*body).status.object.(*corev1.Pod)
	for i := 0; isPod && i < len(pod.Status.Conditions); i++ {
		if c := &pod.Status.Conditions[i]; c.Type == corev1.PodReady {
			return c.Status == corev1.ConditionTrue
		}
	}
	return false
}
