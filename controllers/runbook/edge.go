package runbook

import (
	"errors"

	"github.com/loopsim/loopsim/controllers/internal/collector"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// edge has a handler for each alert, and does nothing between them. A disk
// crosses the threshold once, and a Pod fails once: if that event is lost, or
// its handler fails, no other will come.
type edge struct{ hands }

func (c edge) crossed(ctx *client.Context, n manager.Notification) error {
	cluster, err := c.clusters.Get(ctx, n.Key)
	if err != nil {
		return err
	}
	return c.grow(ctx, cluster, n.Part, true)
}

func (c edge) podChanged(ctx *client.Context, e manager.Event[api.PodSpec, api.PodStatus]) error {
	serves := func(pod api.Pod) bool { return pod.Status.Ready && !pod.Terminating() }
	if e.Type != kube.Deleted && (!serves(e.Old) || serves(e.New)) {
		return nil
	}
	cluster, err := c.clusters.Get(ctx, e.New.OwnerKey())
	if err != nil || cluster.Terminating() {
		return kube.IgnoreNotFound(err)
	}
	if i := api.Ordinal(e.New.Name); e.Type == kube.Deleted && i >= 0 && i < cluster.Spec.Replicas {
		return c.create(ctx, cluster, i)
	}
	if e.New.Controller().UID != cluster.UID { // it was an earlier cluster's
		return nil
	}
	primary, err := c.whoIsPrimary(ctx, cluster)
	if err == nil && primary == e.New.Name {
		_, err = c.failOver(ctx, cluster, primary)
	}
	return err
}

func (c edge) clusterChanged(ctx *client.Context, e manager.Event[api.ClusterSpec, api.ClusterStatus]) (err error) {
	if e.Type == kube.Added {
		_, err = c.setUp(ctx, e.New)
	}
	for i := e.Old.Spec.Replicas; i < e.New.Spec.Replicas; i++ {
		err = errors.Join(err, c.create(ctx, e.New, i))
	}
	for i := e.New.Spec.Replicas; i < e.Old.Spec.Replicas; i++ {
		err = errors.Join(err, kube.IgnoreNotFound(c.pods.Delete(ctx, api.NumberedPod(e.New, i).Key)))
	}
	return err
}

// SetupEdge hands an edge-triggered controller each event that keep lets through.
func SetupEdge(m *manager.Manager, db api.Database, o Options, keep manager.Predicate) {
	c := edge{newHands(db, o)}
	manager.Handle(m, api.Clusters, keep, c.clusterChanged)
	manager.Handle(m, api.Pods, keep, c.podChanged)
	disks := collector.WatchDisks(m, o.growth.Threshold)
	disks.Crossings.Handle(c.crossed)
	disks.Start(m, db)
}
