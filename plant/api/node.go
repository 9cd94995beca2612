package api

import "github.com/loopsim/loopsim/sim/kube"

// ZoneLabel is the label that holds a Node's zone, in a plant that has zones.
const ZoneLabel = "topology.kubernetes.io/zone"

// NodeSpec is what an administrator has set on a node.
type NodeSpec struct {
	// Unschedulable means that the node is cordoned: it keeps its Pods, and gets no new ones.
	Unschedulable bool `json:"unschedulable,omitempty"`
}

// NodeStatus is what the control plane believes about a node.
type NodeStatus struct {
	// Unreachable is set once the node has been silent for the grace period.
	Unreachable bool `json:"unreachable"`
}

// Node is a machine that runs Pods.
type Node = kube.Resource[NodeSpec, NodeStatus]

// Nodes is the Node kind.
var Nodes = kube.Define("Node", kube.Traits[NodeSpec, NodeStatus]{
	State: nodeState,
	Describe: func(before, after Node) string {
		switch {
		case before.Spec == after.Spec:
			return nodeState(after)
		case after.Spec.Unschedulable:
			return "cordoned"
		default:
			return "uncordoned"
		}
	},
})

func nodeState(n Node) string {
	state := "Ready"
	if n.Status.Unreachable {
		state = "NotReady"
	}
	if n.Spec.Unschedulable {
		state += ",SchedulingDisabled"
	}
	return state
}
