package api

import (
	"strconv"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// GracePeriod is how long a deleted Pod is given to stop.
const GracePeriod = 30 * time.Second

// PodSpec is where a Pod should run.
type PodSpec struct {
	// Node is empty until the scheduler has chosen one.
	Node string `json:"nodeName,omitempty"`
	// Claim names the disk to mount. With none, the data lives and dies with the Pod.
	Claim string `json:"claimName,omitempty"`
	// Memory cannot be changed. Nothing in the model depends on it.
	Memory Quantity `json:"memory,omitempty"`
	// Image is empty in a plant without images. Unlike Claim and Memory, it may be changed.
	Image string `json:"image,omitempty"`
	// Spread cannot be changed.
	Spread Spread `json:"spread,omitempty"`
}

// PodStatus is what was last reported of a Pod, which may no longer be true.
type PodStatus struct {
	Ready bool `json:"ready"`
	// Since is when Ready last changed, or zero if it never has.
	Since    record.Time `json:"lastTransitionTime,omitempty"`
	Restarts int         `json:"restartCount"`
	// Reason says why the Pod is not ready, unless it has simply yet to start.
	Reason string `json:"reason,omitempty"`
	// IP is new for each Pod. A plant of Pods alone has no network.
	IP string `json:"podIP,omitempty"`
}

// Report sets a Pod's readiness, and the reason if it is not ready.
func (s *PodStatus) Report(now sim.Time, ready bool, reason string) {
	if ready != s.Ready {
		s.Since = record.Time(now)
	}
	s.Ready, s.Reason = ready, reason
}

// The reasons why a Pod is not ready.
const (
	Unschedulable     = "Unschedulable"
	Restarting        = "Restarting"
	CrashLoopBackOff  = "CrashLoopBackOff"
	NodeLost          = "NodeLost"
	Unhealthy         = "Unhealthy"         // its readiness probe has failed
	ContainerCreating = "ContainerCreating" // its volume is not mounted yet
	Initializing      = "Init"              // it has no data yet
	ImagePullBackOff  = "ImagePullBackOff"
	Stopped           = "Stopped"   // on purpose
	PodCompleted      = "Completed" // it has done its work
	PodFailed         = "Error"     // it has crashed, and is not restarted
)

type (
	// Pod is one Postgres instance.
	Pod = kube.Resource[PodSpec, PodStatus]
	// PodClient reads and writes Pods.
	PodClient = client.Client[PodSpec, PodStatus]
)

// Pods is the Pod kind.
var Pods = kube.Define("Pod", kube.Traits[PodSpec, PodStatus]{
	UnconditionalUpdates: true,
	Counted:              "replicas",
	Normalize: func(s PodSpec) PodSpec {
		s.Memory = s.Memory.Canonical()
		return s
	},
	Admit: func(before, after Pod) error {
		if before.Spec.Memory != after.Spec.Memory || before.Spec.Claim != after.Spec.Claim || before.Spec.Spread != after.Spec.Spread {
			return kube.ErrInvalid
		}
		return nil
	},
	Grace: func(p Pod) time.Duration {
		if p.Spec.Node == "" {
			return 0 // nothing is running that could need time to stop
		}
		return GracePeriod
	},
	Node:  func(p Pod) string { return p.Spec.Node },
	State: podState,
	Describe: func(before, after Pod) string {
		if before.Spec.Image != after.Spec.Image {
			return "image " + before.Spec.Image + " → " + after.Spec.Image
		}
		if before.Spec != after.Spec {
			return "bound to " + after.Spec.Node
		}
		if after.Terminating() {
			return "still Terminating, and " + health(after)
		}
		return health(after)
	},
})

// Pending reports whether a Pod is in the Pending phase: its container has not started yet.
func Pending(p Pod) bool {
	return p.Spec.Node == "" || p.Status.Reason == ContainerCreating || p.Status.Reason == Initializing || p.Status.Reason == ImagePullBackOff
}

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
		Labels:       cluster.Labels,
	}, Spec: PodSpec{Memory: cluster.Spec.Memory, Image: cluster.Spec.Image, Spread: cluster.Spec.Spread}}
}

// NumberedPod returns a cluster's Pod with a fixed name, such as db-0 or db-1. Creating it
// twice makes one Pod and an AlreadyExists error.
func NumberedPod(cluster Cluster, ordinal int) Pod {
	pod := Pod{Meta: owned(cluster, InstanceName(cluster, ordinal)), Spec: PodSpec{Memory: cluster.Spec.Memory, Image: cluster.Spec.Image, Spread: cluster.Spec.Spread}}
	if cluster.Spec.Storage > 0 && !cluster.Spec.Ephemeral {
		pod.Spec.Claim = ClaimName(pod.Name)
	}
	return pod
}

// InstanceName returns the name of the instance with an ordinal.
func InstanceName(cluster Cluster, ordinal int) string {
	return cluster.Name + "-" + strconv.Itoa(ordinal)
}

// Ordinal returns the number that ends the name of an instance or its claim, or -1.
func Ordinal(name string) int {
	n, err := strconv.Atoi(name[strings.LastIndexByte(name, '-')+1:])
	if err != nil {
		return -1
	}
	return n
}
