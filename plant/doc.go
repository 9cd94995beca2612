// Package plant is the thing being controlled: a PostgresCluster, its Pods and
// the nodes that they run on. If the scenario asks for it, those Pods are a
// database, with disks, replication, a network and clients.
//
// It holds what is true. A controller sees it only through the API server and
// the sensors, both of which can be late; the [Census] sees it as it is, and
// is what metrics are computed from. Disturbances act on it directly.
//
// Start with [New], which builds only the parts that a scenario uses. Each part is a
// package beneath this one, and these files join them up:
//
//	config.go, shape.go  the scenario's keys, and what sort of plant they make
//	fleet.go, loops.go   many clusters; the parts around a cluster, such as Git
//	census.go            the true count of Pods
//	senses.go            the sensors that a controller is given, with gauges.go
//	disturb.go           faults, with partition.go
//	lifecycle.go         deleting a cluster, and creating it again
//
// This package is not a stable API.
package plant
