package nodes

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// Pod is what the scheduler and the kubelet need to know about a Pod.
type Pod struct {
	*kube.Object
	// Node is empty until the Pod is bound.
	Node string
	// Image names the images of its containers, with spaces between them.
	Image  string
	Status api.PodStatus
	// Gated means that the scheduler must not schedule the Pod yet.
	Gated bool
	// Started means that the Pod's status says that it is running. Ended means that the Pod will never run again.
	Started, Ended bool
	// AwaitsStartup is set only for [Objects.Report]. It means that the startup probe has yet to pass.
	AwaitsStartup bool
	// RunsOnce means that its restart policy is Never.
	RunsOnce bool
	Spread   api.Spread
	// Claim names the claim whose volume may tie the Pod to a zone or a node.
	Claim string
}

// Objects reads and writes the Pods and Nodes of one world. The writes are made only while the
// API server is up, and to objects that were read in the same instant.
type Objects interface {
	Kinds() (pods, nodes *kube.Kind)
	View(pod *kube.Object) Pod

	// Constraints returns what keeps a Pod off some nodes.
	Constraints(pod Pod) Constraints
	// NodeName returns the name of the nth node that the pool makes, from 1.
	NodeName(n int) string
	// SeedNode stores the nth node as if it had existed before the run. The zone is empty unless [Config] has zones.
	SeedNode(n int, zone string)
	// AddNode stores the nth node for a Pod that fits on no other, as a cluster autoscaler would.
	// It reports false, and stores nothing, if that would not help.
	AddNode(n int, zone string, pod Pod) bool
	Bind(pod Pod, node string)
	MarkUnschedulable(pod Pod, why string)

	// Report writes the status that a Pod's kubelet has for it.
	Report(pod Pod, status api.PodStatus)
	// Remove deletes a terminating Pod whose containers have stopped.
	Remove(pod Pod)

	// SetReachable writes whether a node sends heartbeats, and SetTaint whether it has the NoExecute taint.
	SetReachable(by string, node *kube.Object, reachable bool)
	SetTaint(node *kube.Object, tainted bool)
	// MarkLost writes that a Pod is not ready, since its node is unreachable.
	MarkLost(pod Pod)
	// Toleration returns for how long a Pod may stay on a node that has the taint.
	Toleration(pod Pod) time.Duration
	// Collect deletes a Pod whose Node is gone.
	Collect(pod Pod)
}

// Constraints returns the rules that limit which nodes a Pod can run on.
type Constraints struct {
	// Blocked, unless empty, says why it can have none.
	Blocked string
	// Avoid names the nodes that the Pod's anti-affinity rules out. The slice is valid until the next call of
	// [Objects.Constraints].
	Avoid []string
	// Peers names the nodes of the Pods that count in the Pod's spread. It is valid for as long as Avoid is.
	Peers []string
	// Allows, unless nil, picks nodes by their labels, taints and cordons.
	Allows func(node *kube.Object) bool
}
