package loops

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

func (p *podObjects) Constraints(pod nodes.Pod) nodes.Constraints {
	for _, name := range claimNames(pod.Object) {
		if claim := p.get(claimKind, pod.Namespace, name); claim == nil || claim.Terminating() || !bound(claim) {
			return nodes.Constraints{Blocked: fmt.Sprintf("its claim %q is missing, unbound or being deleted", name)}
		}
	}
	spec, taken := podSpec(pod.Object), p.takenDomains(pod)
	return nodes.Constraints{Allows: func(node *kube.Object) bool { return admits(node, spec) && !taken.include(node.Labels) }}
}

func (p *podObjects) Bind(view nodes.Pod, node string) {
	pod := p.Object(view.Object).(*corev1.Pod)
	pod.Spec.NodeName = node
	p.as(api.Scheduler, "kube-scheduler").write(pod, kube.Binding)
}

func (p *podObjects) MarkUnschedulable(view nodes.Pod, why string) {
	pod := p.Object(view.Object).(*corev1.Pod)
	setCondition(&pod.Status, corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable, Message: why}, p.now())
	p.as(api.Scheduler, "kube-scheduler").write(pod, kube.Status)
}

// admits reports whether a Node suits a Pod, and is not cordoned against it.
func admits(node *kube.Object, spec *corev1.PodSpec) bool {
	has := &apiserver.Spec[*corev1.Node](node).Spec
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	return suits(node.Labels, has.Taints, spec) && (!has.Unschedulable || tolerates(spec, cordon))
}

// suits reports whether a Node has the labels that a Pod asks for, and no taint that keeps it away.
func suits(nodeLabels map[string]string, taints []corev1.Taint, spec *corev1.PodSpec) bool {
	repels := func(taint corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !tolerates(spec, taint)
	}
	return !slices.ContainsFunc(taints, repels) && labels.ValidatedSetSelector(spec.NodeSelector).Matches(labels.Set(nodeLabels))
}

func tolerates(spec *corev1.PodSpec, taint corev1.Taint) bool { return toleration(spec, taint) != nil }

// toleration returns the Pod's first toleration that matches a taint, or nil.
func toleration(spec *corev1.PodSpec, taint corev1.Taint) *corev1.Toleration {
	for i, t := range spec.Tolerations {
		if (t.Key == "" || t.Key == taint.Key) && (t.Effect == "" || t.Effect == taint.Effect) && (t.Operator == corev1.TolerationOpExists || t.Value == taint.Value) {
			return &spec.Tolerations[i]
		}
	}
	return nil
}

// domains are values of topology keys, such as hosts or zones.
type domains map[[2]string]bool

func (d domains) include(nodeLabels map[string]string) bool {
	for domain := range d { // in any order, since any one is enough
		if value, has := nodeLabels[domain[0]]; has && value == domain[1] {
			return true
		}
	}
	return false
}

// takenDomains returns the topology domains that required anti-affinity rules out, by the Pod's own terms or by
// the terms of the Pods in those domains.
func (p *podObjects) takenDomains(pod nodes.Pod) domains {
	own := antiAffinity(pod.Object)
	if len(own) == 0 && !p.anyAntiAffinity {
		return nil
	}
	taken := domains{}
	for _, other := range p.list(podKind, kube.Selector{}) {
		node := p.get(nodeKind, "", podSpec(other).NodeName)
		if node == nil || finished(other) {
			continue
		}
		for _, pair := range [...][2]*kube.Object{{pod.Object, other}, {other, pod.Object}} {
			for _, term := range antiAffinity(pair[0]) {
				if value, has := node.Labels[term.TopologyKey]; has && p.selects(pair[0], &term, pair[1]) {
					taken[[2]string{term.TopologyKey, value}] = true
				}
			}
		}
	}
	return taken
}

func antiAffinity(pod *kube.Object) []corev1.PodAffinityTerm {
	if a := podSpec(pod).Affinity; a != nil && a.PodAntiAffinity != nil {
		return a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	return nil
}

// selects reports whether an anti-affinity term of the Pod owner matches the Pod other.
func (p *podObjects) selects(owner *kube.Object, term *corev1.PodAffinityTerm, other *kube.Object) bool {
	inScope := slices.Contains(term.Namespaces, other.Namespace)
	if term.NamespaceSelector != nil {
		namespace := map[string]string{corev1.LabelMetadataName: other.Namespace}
		if stored := p.get(namespaceKind, "", other.Namespace); stored != nil {
			namespace = stored.Labels
		}
		inScope = inScope || matches(term.NamespaceSelector, namespace)
	} else if len(term.Namespaces) == 0 {
		inScope = other.Namespace == owner.Namespace
	}
	differs := func(key string) bool {
		value, has := owner.Labels[key]
		return has && other.Labels[key] != value
	}
	same := func(key string) bool {
		value, has := owner.Labels[key]
		return has && other.Labels[key] == value
	}
	return inScope && matches(term.LabelSelector, other.Labels) && !slices.ContainsFunc(term.MatchLabelKeys, differs) && !slices.ContainsFunc(term.MismatchLabelKeys, same)
}

// matches reports false for a selector that is missing or invalid.
func matches(selector *metav1.LabelSelector, set map[string]string) bool {
	s, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && s.Matches(labels.Set(set))
}
