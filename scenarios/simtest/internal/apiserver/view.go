package apiserver

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/fields"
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

// selectable returns the fields that the server can select an object by.
func selectable(o *kube.Object) fields.Set {
	set := fields.Set{"metadata.name": o.Name, "metadata.namespace": o.Namespace}
	switch obj := o.Body.(*body).spec.object.(type) {
	case *corev1.Pod:
		set["spec.nodeName"], set["status.phase"] = obj.Spec.NodeName, string(Status[*corev1.Pod](o).Status.Phase)
	case *corev1.Secret:
		set["type"] = string(obj.Type)
	}
	return set
}
