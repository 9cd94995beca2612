package access

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// Call is one call to the API server.
type Call struct {
	Verb kube.Verb
	Kind *apiserver.Kind
	// Key has the GenerateName of an object that has no name yet.
	Key kube.Key
	// Namespace is that of the object or the collection. It is empty for all namespaces.
	Namespace string
	// Subresource is "status", "scale", "eviction", or empty. The Verb of an eviction is a delete.
	Subresource string
	// Collection marks a list, and a delete of a collection. SelectedName is set if its field selector names one object.
	Collection   bool
	SelectedName string
	// Upsert marks a write that creates the object if there is none, as a server-side apply does.
	Upsert bool
	// Sent is the object or the patch of a write, or nil.
	Sent any
	// Commit runs at the server, and returns what was read or written. By is for the Recording.
	Commit func(s *apiserver.Server, by string) ([]*kube.Object, error)
}

// Transport carries calls to the API server.
type Transport interface {
	// Do returns new copies of the objects that the call's Commit returned.
	Do(context.Context, Call) ([]client.Object, error)
	// Unsupported is called for anything that the simulator cannot do, since the caller may ignore the error.
	Unsupported(error)
}

// Client reads from the server, and writes to it.
type Client struct {
	Transport Transport
	Kinds     *apiserver.Registry
	// Manager is the field manager of a write that names none.
	Manager string
}

var _ client.Client = (*Client)(nil)

// Scheme implements [client.Client].
func (c *Client) Scheme() *runtime.Scheme { return c.Kinds.Scheme }

// RESTMapper implements [client.Client].
func (c *Client) RESTMapper() meta.RESTMapper { return c.Kinds.Mapper() }

// GroupVersionKindFor implements [client.Client].
func (c *Client) GroupVersionKindFor(obj runtime.Object) (schema.GroupVersionKind, error) {
	return apiutil.GVKForObject(obj, c.Kinds.Scheme)
}

// IsObjectNamespaced implements [client.Client].
func (c *Client) IsObjectNamespaced(obj runtime.Object) (bool, error) {
	k, err := c.Kinds.Of(obj)
	return err == nil && k.Namespaced, err
}

func (c *Client) do(ctx context.Context, call Call) ([]client.Object, error) {
	objects, err := c.Transport.Do(ctx, call)
	if err != nil {
		return nil, c.failed(call.Kind.StatusError(err, call.Key.Name))
	}
	return objects, nil
}

func (c *Client) failed(err error) error {
	if apiserver.IsUnsupported(err) {
		c.Transport.Unsupported(err)
	}
	return err
}

// Commit makes a call at once, on the kernel's goroutine.
func Commit(s *apiserver.Server, by string, call Call) ([]client.Object, error) {
	stored, err := call.Commit(s, by)
	return s.Objects(stored), err
}
