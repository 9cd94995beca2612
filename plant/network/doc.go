// Package network models network partitions, and the routing of a Service.
//
// A partition separates two sides, and drops packets silently: a caller gets no error
// until its timeout. A Service routes to the Pod that it selects while that Pod's status
// is ready, and each change takes some time to reach the nodes. The route applies only
// to new connections, and does not affect open connections.
//
// This package is not a stable API.
package network
