package api

import (
	"strconv"
	"time"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// GracePeriod is how long a deleted Pod is given to stop.
const GracePeriod = 30 * time.Second

// PodSpec is where a Pod should run.
type PodSpec struct {
	// Node is empty until the scheduler has chosen one.
	Node string `json:"nodeName,omitempty"`
}

// PodStatus is what was last reported of a Pod, which may no longer be true.
type PodStatus struct {
	Ready    bool `json:"ready"`
	Restarts int  `json:"restartCount"`
	// Reason says why the Pod is not ready, unless it has simply yet to start.
	Reason string `json:"reason,omitempty"`
}

// The reasons why a Pod is not ready.
const (
	Unschedulable    = "Unschedulable"
	Restarting       = "Restarting"
	CrashLoopBackOff = "CrashLoopBackOff"
	NodeLost         = "NodeLost"
)

type (
	// Pod is one Postgres instance.
	Pod = kube.Resource[PodSpec, PodStatus]
	// PodClient reads and writes Pods.
	PodClient = client.Client[PodSpec, PodStatus]
)

// Pods is the Pod kind.
var Pods = kube.Define("Pod", kube.Traits[PodSpec, PodStatus]{
	BlindUpdates: true,
	Grace: func(p Pod) time.Duration {
		if p.Spec.Node == "" {
			return 0 // nothing is running that could need time to stop
		}
		return GracePeriod
	},
	Node:  func(p Pod) string { return p.Spec.Node },
	State: podState,
	Describe: func(before, after Pod) string {
		if before.Spec != after.Spec {
			return "bound to " + after.Spec.Node
		}
		if after.Terminating() {
			return "still Terminating, and " + health(after)
		}
		return health(after)
	},
})

func podState(p Pod) string {
	if p.Terminating() {
		return "Terminating"
	}
	return health(p)
}

func health(p Pod) string {
	switch {
	case p.Status.Ready:
		return "Ready"
	case p.Status.Reason != "":
		return p.Status.Reason
	case p.Spec.Node == "":
		return "Pending"
	default:
		return "Starting"
	}
}

// NewPod returns a Pod for a cluster, for the server to name. Creating it
// twice makes two Pods.
func NewPod(cluster Cluster) Pod {
	return Pod{Meta: kube.Meta{
		Key:          kube.Key{Namespace: cluster.Namespace},
		GenerateName: cluster.Name + "-",
		Owners:       Clusters.Owning(cluster),
	}}
}

// NumberedPod returns a cluster's Pod with an ordinal for a name: db-0, db-1.
// Creating it twice makes one Pod and an AlreadyExists.
func NumberedPod(cluster Cluster, ordinal int) Pod {
	return Pod{Meta: kube.Meta{
		Key:    kube.Key{Namespace: cluster.Namespace, Name: cluster.Name + "-" + strconv.Itoa(ordinal)},
		Owners: Clusters.Owning(cluster),
	}}
}
