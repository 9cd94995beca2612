package api

import (
	"fmt"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Kinds are the kinds that a controller can watch and call.
var Kinds = []*kube.Kind{Clusters.Kind, Pods.Kind}

// ClusterSpec is the setpoint.
type ClusterSpec struct {
	Replicas int `json:"replicas"`
}

// ClusterStatus is a controller's last report.
type ClusterStatus struct {
	// ObservedGeneration says which spec the report is about. It does not say
	// that the spec has been met.
	ObservedGeneration int64 `json:"observedGeneration"`
	Replicas           int   `json:"replicas"`
}

type (
	// Cluster is a PostgresCluster, the custom resource that a user edits.
	Cluster = kube.Resource[ClusterSpec, ClusterStatus]
	// ClusterClient reads and writes clusters.
	ClusterClient = client.Client[ClusterSpec, ClusterStatus]
)

// Clusters is the PostgresCluster kind.
var Clusters = kube.Define("PostgresCluster", kube.Traits[ClusterSpec, ClusterStatus]{
	State: func(c Cluster) string { return record.Plural(c.Spec.Replicas, "replica") },
	Describe: func(before, after Cluster) string {
		if before.Spec != after.Spec {
			return fmt.Sprintf("replicas %d → %d", before.Spec.Replicas, after.Spec.Replicas)
		}
		return fmt.Sprintf("status says %d, at generation %d", after.Status.Replicas, after.Status.ObservedGeneration)
	},
})
