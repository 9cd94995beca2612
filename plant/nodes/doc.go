// Package nodes is the machines, and the loops that come with them. The lessons and simtest
// both run on it: it sees Pods and Nodes only through [Objects].
//
// The scheduler gives each Pod a node. The kubelet starts the Pod's container there,
// restarts it when it dies, and stops it when the Pod is deleted. The node
// controller notices a silent node and evicts its Pods, and the Pod garbage collector
// removes the Pods of a Node that was deleted. None calls another:
// each watches the API server and writes to it, as the real ones do.
//
// Unlike the controller under test, these loops read with no lag and
// write with no latency. Only an outage of the API server holds them up.
//
//	objects.go    what the loops need to know of Pods and Nodes; plain.go has it for the lessons' kinds
//	pool.go       the nodes, and the watches that drive the loops
//	scheduler.go  which node a Pod gets; topology.go is how zones and volumes limit that
//	zone.go       zones, and their loss
//	drain.go      cordons and drains; budget.go is the eviction API
//	kubelet.go    a container's life; program.go is what runs in it, and image.go its image
//	prober.go     its probes; recovery.go is the part of a start that follows a crash
//	lifecycle.go  nodes that die or are cut off; eviction.go and podgc.go remove their Pods
//	hold.go       what a Pod is waiting for; entities.go shows Pods and nodes
//
// # Scheduling and restarts
//
// The scheduler leaves out the nodes that are NotReady or hold one of the cluster's Pods, even a terminating one, and
// takes the emptiest of the rest. With "nodes: enough", a node is added whenever none fits.
//
// The kubelet restarts a dead Postgres at once, and then after 10 s, doubling to 300 s. Ten minutes of running resets
// that. A Postgres that keeps dying does so the instant that it starts.
//
// # Failed nodes
//
// A node sends a heartbeat every 10 s, and is checked every 5 s. It is marked NotReady 50 s after its last heartbeat.
// Until then, the API server says that its Pods are ready: that is the difference between the signals ready and
// serving.
//
// Its Pods are evicted 300 s after the node controller taints it, and stay Terminating until it returns. The rate of
// tainting depends on how many nodes are NotReady:
//
//   - With fewer than three, or under 55%, one node is tainted every 10 s.
//   - With at least three and 55%, in a cluster of over 50 nodes, one is tainted every 100 s.
//   - With as many in a cluster of up to 50 nodes, tainting stops. Nodes that already have the taint still lose their
//     Pods.
//   - When all are NotReady, every taint is removed, so nothing is evicted.
//
// With "nodes: enough", the cluster's size is the number of nodes added so far, and at least three.
//
// Heartbeats fall on multiples of 10 s, so nodes that fail together are marked together. Real ones can be marked a
// check apart, and the first may then be tainted before eviction stops. A node can also be tainted in the check that
// marks it, whereas the real controller waits for the next check.
//
// This package is not a stable API.
package nodes
