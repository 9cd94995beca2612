package stack

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// step is one child, and what must be ready before the child is created or changed.
type step struct {
	kind     api.ChildKind
	children api.ChildClient
	// awaits describes the dependency, for messages.
	awaits     string
	dependency dependency
}

type dependency interface {
	ready(ctx *client.Context, cluster api.Cluster, secret api.SecretSpec) (bool, error)
}

func loginStep(reads client.Source) step {
	return step{api.Logins, client.For(api.Logins, reads), "a Pod is ready", podReady{client.For(api.Pods, reads)}}
}

func proxyStep(reads client.Source) step {
	return step{api.Proxies, client.For(api.Proxies, reads), "its Login has the password", loginCurrent{client.For(api.Logins, reads)}}
}

// podReady waits for any of the cluster's Pods to be ready.
type podReady struct{ pods api.PodClient }

func (d podReady) ready(ctx *client.Context, cluster api.Cluster, _ api.SecretSpec) (bool, error) {
	all, err := d.pods.List(ctx, api.Labelled(cluster.Key))
	return slices.ContainsFunc(all, func(pod api.Pod) bool { return pod.Status.Ready && !pod.Terminating() }), err
}

// loginCurrent waits for the Login to run with the current password. It is not enough that the
// Login exists, or that it runs with the previous password.
type loginCurrent struct{ logins api.ChildClient }

func (d loginCurrent) ready(ctx *client.Context, cluster api.Cluster, secret api.SecretSpec) (bool, error) {
	login, err := d.logins.Get(ctx, api.ChildKey(api.Logins, cluster.Key))
	return login.Status.Password == secret.Password && login.Controller().UID == cluster.UID, kube.IgnoreNotFound(err)
}
