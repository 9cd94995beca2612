// Package nodes is the machines, and the three loops that come with them.
//
// The scheduler gives each Pod a node. The kubelet starts Postgres there,
// restarts it when it dies, and stops it when the Pod is deleted. The node
// controller notices a silent node and evicts its Pods. None calls another:
// each watches the store and writes to it, as the real ones do.
//
// They differ greatly in speed. A dead process is restarted at once, but a
// dead node is taken for alive for 50 s, and keeps its Pods for 300 s more.
// When most nodes are dead, eviction slows down or stops.
//
// Unlike the controller under test, these loops see the store with no lag and
// write with no latency. Only an outage of the API server holds them up.
//
// This package is not a stable API.
package nodes
