package api

import "github.com/loopsim/loopsim/sim/kube"

// NodeStatus is what the control plane believes about a node.
type NodeStatus struct {
	// Unreachable is set once the node has been silent for the grace period.
	Unreachable bool `json:"unreachable"`
}

// Node is a machine that runs Pods.
type Node = kube.Resource[struct{}, NodeStatus]

// Nodes is the Node kind.
var Nodes = kube.Define("Node", kube.Traits[struct{}, NodeStatus]{
	State:    nodeState,
	Describe: func(_, after Node) string { return nodeState(after) },
})

func nodeState(n Node) string {
	if n.Status.Unreachable {
		return "NotReady"
	}
	return "Ready"
}
