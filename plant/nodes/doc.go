// Package nodes is the machines, and the loops that come with them. The lessons and simtest
// both run on it: it sees Pods and Nodes only through [Objects].
//
// The scheduler gives each Pod a node. The kubelet starts the Pod's container there,
// restarts it when it dies, and stops it when the Pod is deleted. The node
// controller notices a silent node and evicts its Pods, and the Pod garbage collector
// removes the Pods of a Node that was deleted. None calls another:
// each watches the API server and writes to it, as the real ones do.
//
// They differ greatly in speed. A dead process is restarted at once, but a
// dead node counts as alive for 50 s, and keeps its Pods for 300 s more.
// When most nodes are dead, eviction slows down or stops.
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
// # Nodes
//
// The scheduler leaves out the nodes that are NotReady or hold one of the cluster's Pods, even a terminating one, and
// takes the emptiest of the rest. With nodes: enough, a node is added whenever none fits.
//
// The kubelet restarts a dead Postgres at once, then after 10 s, doubling to 300 s. Ten minutes of running resets
// that.
//
// A node sends a heartbeat every 10 s, and is checked every 5 s. It is marked NotReady 50 s after its last heartbeat,
// and its Pods are evicted 300 s later. They stay Terminating until it returns. Until it is marked, the API server
// says that its Pods are ready: that is the difference between the signals ready and serving.
//
// The 300 s begin when the node controller taints the node. How fast it does that depends on how many nodes are
// NotReady:
//
// NotReady nodes:
//   - Fewer than three, or under 55%: one node every 10 s.
//   - At least three and 55%, in a cluster of over 50 nodes: one node every 100 s.
//   - The same, in a cluster of up to 50 nodes: stops. Nodes that already have the taint still lose their Pods.
//   - All: stops, and every taint is removed, so nothing is evicted.
//
// With nodes: enough, the cluster's size is the nodes added so far, and at least three.
//
// This package is not a stable API.
package nodes
