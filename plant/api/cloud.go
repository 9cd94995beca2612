package api

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// CloudCalls is the kind by which faults and triggers refer to calls to the cloud.
var CloudCalls = &kube.Kind{Name: "Cloud", Outside: true, Peer: "the cloud", CountsItsOwn: true}

// Cloud is a provider's API. It has no watches and no owner references. Writes take effect at
// once, but reads are eventually consistent. Its errors are [CloudError]s.
type Cloud interface {
	// Create returns as soon as the resource has an ID. The resource is not ready yet.
	Create(ctx *client.Context, order Order) (CloudID, error)
	Get(ctx *client.Context, id CloudID) (CloudResource, error)
	// Find lists the resources that are tagged with a cluster's UID, oldest first.
	Find(ctx *client.Context, owner Tags) ([]CloudResource, error)
	Resize(ctx *client.Context, id CloudID, size int) error
	// Delete fails with a Conflict while the resource is the parent of another.
	Delete(ctx *client.Context, id CloudID) error
	// Notify sends a message, which cannot be taken back.
	Notify(ctx *client.Context, n Notification) (CloudID, error)
	// FindSent looks a message up in the provider's log, and returns "" if it is not there.
	FindSent(ctx *client.Context, n Notification) (CloudID, error)
}

// CloudOptions configure a client of the cloud.
type CloudOptions struct {
	// Timeout is how long a call may take, or zero for no limit.
	Timeout time.Duration
	// Guard, unless nil, wraps each call. It may make the call or refuse it.
	Guard func(ctx *client.Context, call func() error) error
}

// CloudError is a call to the cloud that failed, or was not answered.
type CloudError struct{ Err error }

func (e CloudError) Error() string { return "the cloud: " + e.Err.Error() }

func (e CloudError) Unwrap() error { return e.Err }

// CloudID is the name that the provider gives to a resource or a message.
type CloudID string

// CloudType is a type of cloud resource.
type CloudType string

// Balancer is a load balancer, whose size should be its cluster's replicas.
const Balancer CloudType = "balancer"

// Stack lists the resources of a cluster's standby site. Each is the parent of the next.
var Stack = [maxSteps]CloudType{"network", "subnet", "server", "endpoint", "record"}

// CloudTypes lists every type of cloud resource.
var CloudTypes = append([]CloudType{Balancer}, Stack[:]...)

// Tags are what a caller writes on a resource, in order to find it again.
type Tags struct {
	Cluster string
	UID     kube.UID
	// Attempt distinguishes a replacement from the resource that it replaces.
	Attempt int
}

// Order is a request to create a resource.
type Order struct {
	Type   CloudType
	Size   int
	Parent CloudID
	Tags   Tags
	// Token, unless empty, makes the call idempotent: a repeated call creates nothing, and returns
	// the first call's result.
	Token string
}

// CloudResource is a resource, as a read shows it.
type CloudResource struct {
	ID    CloudID
	Type  CloudType
	Size  int
	Ready bool
	Tags  Tags
}

func (r CloudResource) String() string {
	switch {
	case !r.Ready:
		return string(r.ID) + " is being provisioned"
	case r.Type == Balancer:
		return fmt.Sprintf("%s has size %d", r.ID, r.Size)
	default:
		return string(r.ID) + " is ready"
	}
}

// Notification is a message that announces one generation of a cluster's spec.
type Notification struct {
	Tags       Tags
	Generation int64
	// Token works as it does in an [Order].
	Token string
}

// The finalizers of the controllers that keep something in the cloud.
const (
	BalancerFinalizer = "example.com/balancer"
	StackFinalizer    = "example.com/stack"
)

// CloudDuties says what a lane's controllers maintain in the cloud for each cluster.
type CloudDuties struct {
	Balancer, Stack, Notices bool
	// Finalizers are the finalizers that the controllers put on the cluster.
	Finalizers []string
}

// Cloud returns a client of the cloud, which the controller's [Role] must name.
func (s Sensors) Cloud(options CloudOptions) Cloud {
	return offered[func(CloudOptions) Cloud](s, CloudPart)(options)
}
