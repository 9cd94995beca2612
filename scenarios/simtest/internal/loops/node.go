package loops

import (
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

const initialNodes = 3

// nodeFixtures are the Nodes that a cluster starts with. Their names are unlikely to clash with a test's own
// Nodes.
var nodeFixtures = [initialNodes]apiserver.Fixture{{Kind: nodeKind, Object: newNode(1)}, {Kind: nodeKind, Object: newNode(2)}, {Kind: nodeKind, Object: newNode(3)}}

func nodeName(n int) string { return nodes.TrialPrefix + strconv.Itoa(n) }

func newNode(n int) *corev1.Node {
	name := nodeName(n)
	room := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("64"), corev1.ResourceMemory: resource.MustParse("256Gi"), corev1.ResourcePods: resource.MustParse("110")}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{apiserver.MadeBy: "cluster"}, Labels: map[string]string{
			corev1.LabelHostname: name, corev1.LabelOSStable: "linux", corev1.LabelArchStable: "amd64", corev1.LabelTopologyZone: fmt.Sprintf("zone-%d", n),
		}},
		Status: corev1.NodeStatus{
			Capacity: room, Allocatable: room,
			Addresses:  []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: apiserver.NodeAddresses.For(name)}, {Type: corev1.NodeHostName, Address: name}},
			Conditions: []corev1.NodeCondition{readyCondition(true, apiserver.Timestamp(0))},
		},
	}
}

func readyCondition(reachable bool, since metav1.Time) corev1.NodeCondition {
	if reachable {
		return corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady", LastTransitionTime: since}
	}
	return corev1.NodeCondition{Type: corev1.NodeReady, Status: corev1.ConditionUnknown, Reason: "NodeStatusUnknown", LastTransitionTime: since}
}

func (*podObjects) NodeName(n int) string { return nodeName(n) }

func (p *podObjects) SeedNode(n int, _ string) { p.SeedFixture(&nodeFixtures[n-1]) }

// AddNode adds a Node only for a Pod that some Ready Node would accept, if that Node were not full or ruled out by
// anti-affinity. So a test that cordons, taints or fails every Node still sees its Pods stay Pending.
func (p *podObjects) AddNode(n int, _ string, pod nodes.Pod) bool {
	node, spec := newNode(n), podSpec(pod.Object)
	crowded := slices.ContainsFunc(p.list(nodeKind, kube.Selector{}), func(o *kube.Object) bool { return admits(o, spec) })
	if !crowded || !suits(node.Labels, nil, spec) || p.takenDomains(pod).include(node.Labels) {
		return false
	}
	autoscaler := p.as(record.World, "cluster-autoscaler")
	if autoscaler.create(node) == nil {
		return false
	}
	autoscaler.write(node, kube.Status)
	return true
}

func (p *podObjects) SetReachable(by string, o *kube.Object, reachable bool) {
	node := p.Object(o).(*corev1.Node)
	node.Status.Conditions = slices.DeleteFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == corev1.NodeReady })
	node.Status.Conditions = append(node.Status.Conditions, readyCondition(reachable, p.now()))
	p.as(by, controllerManager).write(node, kube.Status)
	p.setTaint(node, corev1.TaintEffectNoSchedule, !reachable)
}

func (p *podObjects) SetTaint(o *kube.Object, tainted bool) {
	p.setTaint(p.Object(o).(*corev1.Node), corev1.TaintEffectNoExecute, tainted)
}

func (p *podObjects) setTaint(node *corev1.Node, effect corev1.TaintEffect, tainted bool) {
	taint := corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: effect, TimeAdded: new(p.now())}
	node.Spec.Taints = slices.DeleteFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.MatchTaint(&taint) })
	if tainted {
		node.Spec.Taints = append(node.Spec.Taints, taint)
	}
	p.as(api.NodeController, controllerManager).write(node, kube.Main)
}
