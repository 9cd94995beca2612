package api

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// CloudCalls is the kind of every call to the cloud, for faults and triggers to name.
var CloudCalls = &kube.Kind{Name: "Cloud", Outside: true, Peer: "the cloud", CountsItsOwn: true}

// Cloud is a provider's API. It has no watches and no owner references. Its writes
// act on the truth, and its reads lag behind that. Its failures are [CloudError]s.
type Cloud interface {
	// Create returns once the provider has named the resource, which is not ready yet.
	Create(ctx *client.Context, order Order) (CloudID, error)
	Get(ctx *client.Context, id CloudID) (CloudResource, error)
	// Find lists what is tagged with a cluster's UID, oldest first.
	Find(ctx *client.Context, owner Tags) ([]CloudResource, error)
	Resize(ctx *client.Context, id CloudID, size int) error
	// Delete is a Conflict while the resource is another's parent.
	Delete(ctx *client.Context, id CloudID) error
	// Notify sends a message, which cannot be taken back.
	Notify(ctx *client.Context, n Notification) (CloudID, error)
	// FindSent looks a message up in the provider's log, and returns "" if it is not there.
	FindSent(ctx *client.Context, n Notification) (CloudID, error)
}

// CloudOptions configure a client of the cloud.
type CloudOptions struct {
	// Timeout is how long a call may take, or zero for any time.
	Timeout time.Duration
	// Guard, unless nil, is given each call, to make or to refuse.
	Guard func(ctx *client.Context, call func() error) error
}

// CloudError is a call to the cloud that failed, or was not answered.
type CloudError struct{ Err error }

func (e CloudError) Error() string { return "the cloud: " + e.Err.Error() }

func (e CloudError) Unwrap() error { return e.Err }

// CloudID is the name that the provider gives to a resource or a message.
type CloudID string

// CloudType is a sort of resource.
type CloudType string

// Balancer is a load balancer, whose size should be its cluster's replicas.
const Balancer CloudType = "balancer"

// Stack is what a cluster's standby site is made of. Each is the parent of the next.
var Stack = [maxSteps]CloudType{"network", "subnet", "server", "endpoint", "record"}

// CloudTypes are all of them.
var CloudTypes = append([]CloudType{Balancer}, Stack[:]...)

// Tags are what a caller writes on a resource, to know it again.
type Tags struct {
	Cluster string
	UID     kube.UID
	// Attempt tells a replacement from the resource that it replaces.
	Attempt int
}

// Order asks for a resource.
type Order struct {
	Type   CloudType
	Size   int
	Parent CloudID
	Tags   Tags
	// Token, unless empty, makes the call idempotent: a repeat makes nothing, and
	// gets the first call's answer.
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

// Notification tells people of one generation of a cluster's spec.
type Notification struct {
	Tags       Tags
	Generation int64
	// Token is as an [Order]'s.
	Token string
}

// The finalizers of the controllers that keep something in the cloud.
const (
	BalancerFinalizer = "example.com/balancer"
	StackFinalizer    = "example.com/stack"
)

// Tenancy is what a lane's controllers undertake to do in the cloud, for each cluster.
type Tenancy struct {
	Balancer, Stack, Notices bool
	// Finalizers are those that they put on it.
	Finalizers []string
}

// Cloud returns a client of the cloud, which the controller's [Role] must name.
func (s Sensors) Cloud(options CloudOptions) Cloud {
	return offered[func(CloudOptions) Cloud](s, CloudPart)(options)
}
