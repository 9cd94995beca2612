package loops

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// scheduler gives each Pod a Node, once its claims are bound.
type scheduler struct {
	loop
	takes sim.Delay
}

func (s *scheduler) changed(e kube.Event) {
	switch {
	case edited(e, podKind) && podSpec(e.Object).NodeName == "":
		s.wakeAt(e.Object, s.Kernel.Now())
	case about(e, claimKind), about(e, nodeKind):
		s.unpark()
	}
}

func (s *scheduler) sync(o *kube.Object) {
	spec := podSpec(o)
	if spec.NodeName != "" || len(spec.SchedulingGates) > 0 || o.Terminating() || podStatus(o).Phase != corev1.PodPending || !s.spent(o, "schedule", s.takes) {
		return
	}
	pod := s.Object(o).(*corev1.Pod)
	node, obstacle := s.choose(o)
	if obstacle != "" {
		setCondition(&pod.Status, corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, Message: obstacle}, s.now())
		s.write(pod, kube.Status)
		s.park(o)
		return
	}
	pod.Spec.NodeName = node
	s.write(pod, kube.Binding)
}

// choose returns a Node's name, or why there is none.
func (s *scheduler) choose(pod *kube.Object) (node, obstacle string) {
	for _, name := range claimNames(pod) {
		if claim := s.get(claimKind, pod.Namespace, name); claim == nil || claim.Terminating() || !bound(claim) {
			return "", fmt.Sprintf("its claim %q is missing, unbound or being deleted", name)
		}
	}
	nodes := slices.DeleteFunc(s.list(nodeKind, kube.Selector{}), func(node *kube.Object) bool {
		return apiserver.Spec[*corev1.Node](node).Spec.Unschedulable || !suits(node, podSpec(pod))
	})
	if len(nodes) == 0 {
		return "", "every Node is cordoned, has a taint that it does not tolerate, or lacks the labels of its nodeSelector"
	}
	return nodes[seat(pod.Name)%uint32(len(nodes))].Name, ""
}

// seat depends on a Pod's name alone, so that faults do not change where it goes. Pods that
// are numbered in a row get seats in a row, which spreads them as anti-affinity would.
func seat(name string) uint32 {
	stem := strings.TrimRight(name, "0123456789")
	number, _ := strconv.ParseUint(name[len(stem):], 10, 16) // none counts as 0
	return apiserver.Hash(stem) + uint32(number)
}

// suits reports whether a Node has the labels that a Pod asks for, and no taint that keeps it away.
func suits(node *kube.Object, spec *corev1.PodSpec) bool {
	for _, taint := range apiserver.Spec[*corev1.Node](node).Spec.Taints {
		if taint.Effect != corev1.TaintEffectPreferNoSchedule && !slices.ContainsFunc(spec.Tolerations, func(t corev1.Toleration) bool {
			return (t.Key == "" || t.Key == taint.Key) && (t.Effect == "" || t.Effect == taint.Effect) && (t.Operator == corev1.TolerationOpExists || t.Value == taint.Value)
		}) {
			return false
		}
	}
	return labels.ValidatedSetSelector(spec.NodeSelector).Matches(labels.Set(node.Labels))
}
