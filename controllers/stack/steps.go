package stack

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// step is one child, and what must be so before it is made or changed.
type step struct {
	kind     api.ChildKind
	children api.ChildClient
	awaits   string
	ready    func(*client.Context, api.Cluster, api.SecretSpec) (bool, error)
}

func loginStep(reads client.Source) step {
	pods := client.For(api.Pods, reads)
	return step{api.Logins, client.For(api.Logins, reads), "a Pod is ready", func(ctx *client.Context, cluster api.Cluster, _ api.SecretSpec) (bool, error) {
		all, err := pods.List(ctx, api.Labelled(cluster.Key))
		return slices.ContainsFunc(all, func(pod api.Pod) bool { return pod.Status.Ready && !pod.Terminating() }), err
	}}
}

// proxyStep waits for the Login to run with this very password. That it exists, or
// that it ran with the last one, is not enough.
func proxyStep(reads client.Source) step {
	logins := client.For(api.Logins, reads)
	return step{api.Proxies, client.For(api.Proxies, reads), "its Login has the password", func(ctx *client.Context, cluster api.Cluster, secret api.SecretSpec) (bool, error) {
		login, err := logins.Get(ctx, api.ChildKey(api.Logins, cluster.Key))
		return login.Status.Password == secret.Password && login.Controller().UID == cluster.UID, kube.IgnoreNotFound(err)
	}}
}
