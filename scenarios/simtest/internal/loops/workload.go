package loops

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/controllers/workload/rollout"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// burst is the most Pods that one sync creates, so that a huge workload reaches the event limit before it runs out
// of memory.
const burst = 500

// wakeWorkloads schedules a sync of the workloads that a write affects: the edited workload, the owner of the
// written child, or every workload that might adopt an orphan.
func (l *loop) wakeWorkloads(e kube.Event, kind, child gvk) {
	switch o := e.Object; {
	case edited(e, kind):
		l.wake(o)
	case !about(e, child):
	case o.Controller().UID != 0:
		l.wake(l.owner(o, kind))
	case edited(e, child) && (e.Old == nil || e.Old.Controller().UID != 0 || !maps.Equal(e.Old.Labels, o.Labels)):
		l.wake(l.list(kind, kube.Selector{Namespace: o.Namespace})...)
	}
}

// owner returns an object's controller if it is of a kind, or nil.
func (c storeClient) owner(of *kube.Object, kind gvk) *kube.Object {
	if ref := of.Controller(); ref.Kind == kind.Kind {
		if o := c.get(kind, of.Namespace, ref.Name); o != nil && o.UID == ref.UID {
			return o
		}
	}
	return nil
}

// workload is an object that owns what its selector matches, such as a ReplicaSet.
type workload struct {
	storeClient
	object   *kube.Object
	ref      metav1.OwnerReference
	selector labels.Selector
}

func (c storeClient) workload(o *kube.Object, obj client.Object, selector *metav1.LabelSelector) workload {
	parsed, _ := metav1.LabelSelectorAsSelector(selector) // the server has checked it
	return workload{c, o, *metav1.NewControllerRef(obj, apiserver.KindOf(o).GVK), parsed}
}

// claimChildren adopts the orphans that the selector matches, and releases the children that it does not match.
// That is how a StatefulSet that is deleted and created again gets its Pods back.
func (f workload) claimChildren(kind gvk) []*kube.Object {
	if f.object.Terminating() {
		return f.children(kind)
	}
	picked := apiserver.Selection{Namespace: f.object.Namespace, Labels: f.selector}
	for _, o := range picked.From(f.Index(&f.kind(kind).Kind)) {
		if o.Controller().UID == 0 && !o.Terminating() {
			f.setController(o, f.ref)
		}
	}
	for _, o := range f.children(kind) {
		if !picked.Matches(o) {
			f.setController(o, metav1.OwnerReference{})
		}
	}
	return f.children(kind)
}

// children returns the objects that the workload controls, oldest first.
func (f workload) children(kind gvk) []*kube.Object {
	return slices.DeleteFunc(f.list(kind, kube.OwnedBy(f.object.Meta)), func(o *kube.Object) bool { return o.Controller().UID != f.object.UID })
}

// setController replaces an object's controller reference. The zero value removes the reference.
func (f workload) setController(o *kube.Object, to metav1.OwnerReference) {
	obj := f.Object(o)
	owners := slices.DeleteFunc(obj.GetOwnerReferences(), func(ref metav1.OwnerReference) bool {
		return ref.UID == to.UID || ptr.Deref(ref.Controller, false)
	})
	if to.UID != "" {
		owners = append(owners, to)
	}
	obj.SetOwnerReferences(owners)
	f.write(obj, kube.Main)
}

// meta returns the metadata for a new child.
func (f workload) meta(name string, labels map[string]string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: f.object.Namespace, Name: name, Labels: labels, OwnerReferences: []metav1.OwnerReference{f.ref}}
}

// newPod returns a Pod with a generateName.
func (f workload) newPod(template *corev1.PodTemplateSpec, moreLabels map[string]string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: f.meta("", labels.Merge(template.Labels, moreLabels)), Spec: template.Spec}
	pod.GenerateName, pod.Annotations, pod.Finalizers = f.object.Name+"-", maps.Clone(template.Annotations), template.Finalizers
	return pod
}

// deleteSurplus deletes the n least useful Pods, and returns them. related are the Pods of all the owner's
// ReplicaSets.
func (f workload) deleteSurplus(pods, related []*kube.Object, n int) []*kube.Object {
	pods = rollout.DeletionOrder(f.Kernel.Now(), pods, related, func(pod *kube.Object) rollout.Pod {
		status := podStatus(pod)
		view := rollout.Pod{UID: pod.UID, Node: podSpec(pod).NodeName, Pending: status.Phase == corev1.PodPending, Ready: apiserver.PodReady(pod), Created: pod.Created}
		if view.Ready {
			view.ReadySince = after(condition(status, corev1.PodReady).LastTransitionTime, int32(0))
		}
		for i := range status.ContainerStatuses {
			view.Restarts = max(view.Restarts, int(status.ContainerStatuses[i].RestartCount))
		}
		return view
	})
	for _, pod := range pods[:n] {
		f.remove(pod)
	}
	return pods[:n]
}

// templateHash names a template's revision. It has the format of Kubernetes' hash, but not its value.
func templateHash(template *corev1.PodTemplateSpec) string {
	text, _ := json.Marshal(template) // it was read from JSON
	return rand.SafeEncodeString(strconv.FormatUint(uint64(apiserver.Hash(string(text))), 10))
}

// count returns 1 for true, and 0 for false.
func count(is bool) int32 {
	if is {
		return 1
	}
	return 0
}
