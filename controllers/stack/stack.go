package stack

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// reconciler keeps no note of which step it is at. Each pass goes through them
// all, and ends at the first that must wait. Waiting is no error, and needs no
// timer: what it waits for is watched.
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
		if done, err := step.take(ctx, cluster, secret.Spec); !done {
			return manager.Result{}, err
		}
	}
	return manager.Result{}, nil
}

// take makes the step's child be as the Secret says, if its turn has come.
func (s step) take(ctx *client.Context, cluster api.Cluster, secret api.SecretSpec) (done bool, err error) {
	want := api.NewChild(s.kind, cluster, secret)
	have, err := s.children.Get(ctx, want.Key)
	missing := errors.Is(err, kube.ErrNotFound)
	if !missing && (err != nil || have.Spec == want.Spec && have.Controller() == want.Controller()) {
		return err == nil, err
	}
	if ready, err := s.ready(ctx, cluster, secret); !ready {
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
