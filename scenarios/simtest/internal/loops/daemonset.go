package loops

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// daemonSets keeps one Pod on each Node that suits it, cordoned or not.
type daemonSets struct{ loop }

func (d *daemonSets) changed(e kube.Event) {
	d.wakeWorkloads(e, daemonSetKind, podKind)
	if about(e, nodeKind) {
		d.wake(d.list(daemonSetKind, kube.Selector{})...)
	}
}

func (d *daemonSets) sync(o *kube.Object) {
	set := d.Object(o).(*appsv1.DaemonSet)
	f, hash := d.workload(o, set, set.Spec.Selector), templateHash(&set.Spec.Template)
	template := &set.Spec.Template.Spec
	template.Tolerations = append(template.Tolerations, daemonTolerations...)
	nodes := slices.DeleteFunc(d.list(nodeKind, kube.Selector{}), func(node *kube.Object) bool { return !wanted(f, node, template) })
	if !o.Terminating() {
		ensurePods(f, set, nodes, hash)
	}

	status := &set.Status
	*status = appsv1.DaemonSetStatus{ObservedGeneration: set.Generation, DesiredNumberScheduled: int32(len(nodes))}
	var serving, outdated []*kube.Object
	for _, pod := range slices.DeleteFunc(f.children(podKind), inactive) {
		updated, available := pod.Labels[appsv1.ControllerRevisionHashLabelKey] == hash, d.available(pod, set.Spec.MinReadySeconds, o)
		status.CurrentNumberScheduled++
		status.UpdatedNumberScheduled += count(updated)
		status.NumberReady += count(apiserver.PodReady(pod))
		status.NumberAvailable += count(available)
		if !updated && available {
			serving = append(serving, pod)
		} else if !updated {
			outdated = append(outdated, pod)
		}
	}
	status.NumberUnavailable = max(0, status.DesiredNumberScheduled-status.NumberAvailable)
	d.write(set, kube.Status)

	if strategy := set.Spec.UpdateStrategy; strategy.Type == appsv1.RollingUpdateDaemonSetStrategyType && !o.Terminating() {
		spare := max(1, scaledCount(strategy.RollingUpdate.MaxUnavailable, status.DesiredNumberScheduled, true)) - status.NumberUnavailable
		for _, pod := range append(outdated, serving[:min(len(serving), max(0, int(spare)))]...) {
			d.remove(pod)
		}
	}
}

// daemonTolerations are some of those that the real controller adds, so that a daemon stays on a Node that is failing or cordoned.
var daemonTolerations = []corev1.Toleration{
	{Key: corev1.TaintNodeNotReady, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute},
	{Key: corev1.TaintNodeUnreachable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute},
	{Key: corev1.TaintNodeUnschedulable, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
}

// wanted reports whether a Node should have a Pod. A NoSchedule taint keeps a new one away, and does not remove one that is there.
func wanted(f workload, node *kube.Object, spec *corev1.PodSpec) bool {
	taints := apiserver.Spec[*corev1.Node](node).Spec.Taints
	if len(taints) > 0 && slices.ContainsFunc(f.children(podKind), func(pod *kube.Object) bool { return podSpec(pod).NodeName == node.Name }) {
		taints = slices.DeleteFunc(slices.Clone(taints), func(t corev1.Taint) bool { return t.Effect != corev1.TaintEffectNoExecute })
	}
	return suits(node.Labels, taints, spec)
}

// ensurePods creates a Pod on each suitable Node that has none, and deletes duplicate Pods and Pods on other
// Nodes.
func ensurePods(f workload, set *appsv1.DaemonSet, nodes []*kube.Object, hash string) {
	bare := slices.Clone(nodes)
	for _, pod := range f.claimChildren(podKind) {
		i := slices.IndexFunc(bare, func(node *kube.Object) bool { return node.Name == podSpec(pod).NodeName })
		if i >= 0 {
			bare = slices.Delete(bare, i, i+1)
		}
		if i < 0 || finished(pod) {
			f.remove(pod)
		}
	}
	for _, node := range bare {
		pod := f.newPod(&set.Spec.Template, map[string]string{
			appsv1.ControllerRevisionHashLabelKey: hash, "pod-template-generation": set.Annotations[appsv1.DeprecatedTemplateGeneration],
		})
		pod.Spec.NodeName = node.Name
		f.create(pod)
	}
}
