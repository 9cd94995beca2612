package controllers

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// level asks "what is true now?", and closes the gap that it finds. It is never told what
// changed, so an event that is lost, repeated or late cannot mislead it: any single reconcile
// corrects everything.
type level struct {
	clusters     api.ClusterClient
	pods         api.PodClient
	children     ownership
	counter      counter
	scaler       scaler
	writeStatus  bool
	requeueAfter time.Duration
}

func (r *level) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	cluster, err := r.clusters.Get(ctx, key)
	if err != nil {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	return manager.Result{RequeueAfter: r.requeueAfter}, r.converge(ctx, cluster)
}

// converge is the loop: observe, compare, act, report.
func (r *level) converge(ctx *client.Context, cluster api.Cluster) error {
	if cluster.Terminating() { // the garbage collector deletes its Pods
		return nil
	}
	pods, err := r.pods.List(ctx, r.children.selector(cluster))
	if err != nil {
		return err
	}
	pods = active(pods)
	seen, missing := r.counter.count(ctx, cluster, pods)
	switch {
	case missing > 0:
		err = r.scaler.create(ctx, r.children.parent(cluster), pods, missing)
	case missing < 0:
		err = r.scaler.delete(ctx, r.children.parent(cluster), surplus(pods, -missing))
	}
	if err != nil || !r.writeStatus {
		return err
	}
	return patchStatus(ctx, r.clusters, cluster, seen)
}

// Level is the design of the level-triggered controller that reads live.
type Level struct{ loopOptions }

// Fields declares the options.
func (d *Level) Fields() []decl.Field { return d.fields() }

// Setup runs the reconciler on reads from the API server.
func (d *Level) Setup(m *manager.Manager, sensors api.Sensors) {
	d.run(m, sensors, d.reconciler(client.Live, sensors))
}

// Loop describes the controller.
func (d *Level) Loop() Loop { return d.loop(api.ByLiveReads) }
