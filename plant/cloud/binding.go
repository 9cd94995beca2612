package cloud

import (
	"reflect"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/client"
)

const timeoutParam = ", timeout = 30"

var binding = &api.Binding{
	InNeeds: true, Noun: "a cloud", Hint: `say what the script keeps there, as in controller(cloud = ["balancer"])`,
	Group: "cloud", Doc: "A cloud provider's API, with no watches and no owner references. Its reads lag, and a write that fails may still have taken effect. It needs cloud in controller().",
	Calls: []api.Function{
		{Name: "create", Params: `type, cluster, size = 0, parent = "", token = "", attempt = 0` + timeoutParam, Words: map[string][]string{"type": typeNames()}, Returns: "id", Slow: true, Func: clientFactory.create,
			Doc: "Creates a resource, tagged with the cluster and the attempt: a balancer, or a stack's network, subnet, server, endpoint and record, each the parent of the next. Repeating a token creates nothing, and returns the first result."},
		{Name: "get", Params: "id" + timeoutParam, Returns: "resource", Slow: true, Func: clientFactory.get, Doc: "Reads one resource. A new one may be NotFound for a while."},
		{Name: "find", Params: "cluster" + timeoutParam, Returns: "resources", Slow: true, Func: clientFactory.find, Doc: "Lists the resources that are tagged with the cluster's UID, oldest first."},
		{Name: "resize", Params: "id, size" + timeoutParam, Slow: true, Func: clientFactory.resize, Doc: "Sets a balancer's size, which should be its cluster's replicas."},
		{Name: "delete", Params: "id" + timeoutParam, Slow: true, Func: clientFactory.delete, Doc: "Deletes one resource. It is a Conflict while the resource is the parent of another."},
		{Name: "notify", Params: `cluster, token = ""` + timeoutParam, Returns: "id", Slow: true, Func: clientFactory.notify, Doc: "Announces the cluster's generation. This cannot be undone."},
		{Name: "findSent", Params: "cluster" + timeoutParam, Returns: "id", Slow: true, Func: clientFactory.findSent, Doc: `Finds that announcement in the provider's log. The id is "" if it is not there.`},
	},
	Values: []api.Value{{Name: "resource", Type: reflect.TypeFor[api.CloudResource](), Doc: "A cloud resource."}},
}

func typeNames() []string {
	return decl.Names(api.CloudTypes, func(t api.CloudType) string { return string(t) })
}

// clientFactory is what the part offers to a controller. Each call from a script has its own timeout, and so gets its own
// client.
type clientFactory func(api.CloudOptions) api.Cloud

func (d clientFactory) withTimeout(timeout time.Duration) api.Cloud {
	return d(api.CloudOptions{Timeout: timeout})
}

func (d clientFactory) create(ctx *client.Context, t api.CloudType, c api.Cluster, size int, parent api.CloudID, token string, attempt int, timeout time.Duration) (api.CloudID, error) {
	tags := api.Tags{Cluster: c.Name, UID: c.UID, Attempt: attempt}
	return d.withTimeout(timeout).Create(ctx, api.Order{Type: t, Tags: tags, Size: size, Parent: parent, Token: token})
}

func (d clientFactory) get(ctx *client.Context, id api.CloudID, timeout time.Duration) (api.CloudResource, error) {
	return d.withTimeout(timeout).Get(ctx, id)
}

func (d clientFactory) find(ctx *client.Context, c api.Cluster, timeout time.Duration) ([]api.CloudResource, error) {
	return d.withTimeout(timeout).Find(ctx, api.Tags{Cluster: c.Name, UID: c.UID})
}

func (d clientFactory) resize(ctx *client.Context, id api.CloudID, size int, timeout time.Duration) error {
	return d.withTimeout(timeout).Resize(ctx, id, size)
}

func (d clientFactory) delete(ctx *client.Context, id api.CloudID, timeout time.Duration) error {
	return d.withTimeout(timeout).Delete(ctx, id)
}

func (d clientFactory) notify(ctx *client.Context, c api.Cluster, token string, timeout time.Duration) (api.CloudID, error) {
	return d.withTimeout(timeout).Notify(ctx, notificationOf(c, token))
}

func (d clientFactory) findSent(ctx *client.Context, c api.Cluster, timeout time.Duration) (api.CloudID, error) {
	return d.withTimeout(timeout).FindSent(ctx, notificationOf(c, ""))
}

func notificationOf(c api.Cluster, token string) api.Notification {
	return api.Notification{Tags: api.Tags{Cluster: c.Name, UID: c.UID}, Generation: c.Generation, Token: token}
}
