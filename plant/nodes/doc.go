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
// This package is not a stable API.
package nodes
