package stack

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// reconciler does not store which step it has reached. Each reconcile goes through all the
// steps, and ends at the first that must wait. Waiting is not an error, and needs no timer,
// because the controller watches what it waits for.
type reconciler struct {
	clusters api.ClusterClient
	secrets  client.Client[api.SecretSpec, struct{}]
	steps    []step
}

func (r *reconciler) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil || cluster.Terminating() {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	secret, err := r.secrets.Get(ctx, api.SecretKey(cluster))
	if err != nil {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	for _, step := range r.steps {
		done, err := step.ensure(ctx, cluster, secret.Spec)
		if !done {
			return manager.Result{}, err
		}
	}
	return manager.Result{}, nil
}

// ensure creates or updates the step's child to match the Secret, once its dependency is
// ready.
func (s step) ensure(ctx *client.Context, cluster api.Cluster, secret api.SecretSpec) (done bool, err error) {
	want := api.NewChild(s.kind, cluster, secret)
	have, err := s.children.Get(ctx, want.Key)
	missing := errors.Is(err, kube.ErrNotFound)
	if !missing && (err != nil || have.Spec == want.Spec && have.Controller() == want.Controller()) {
		return err == nil, err
	}
	ready, err := s.dependency.ready(ctx, cluster, secret)
	if !ready {
		ctx.Decline("dependency", func() string { return "held " + want.Name + " back until " + s.awaits })
		ctx.RemarkSafeguard(record.Deferred, func() string { return "holds " + want.Name + " back until " + s.awaits })
		return false, kube.IgnoreNotFound(err)
	}
	if missing {
		err = s.children.Create(ctx, want)
	} else {
		have.Spec, have.Owners = want.Spec, want.Owners
		_, err = s.children.Update(ctx, have)
	}
	return err == nil, err
}
