// Package plant is the thing being controlled: a PostgresCluster, its Pods and
// the nodes that they run on. If the scenario asks for it, those Pods are a
// database, with disks, replication, a network and clients.
//
// It holds what is true. A controller sees it only through the API server and
// the sensors, both of which can be late; the [Census] sees it as it is, and
// is what metrics are computed from. Disturbances act on it directly.
//
// This package is not a stable API.
package plant
