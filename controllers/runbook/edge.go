package runbook

import (
	"errors"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/controllers/internal/collector"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// edge has a handler for each alert, and does nothing between alerts. A disk crosses the
// threshold once, and a Pod fails once: if that event is lost, or its handler fails, no other
// event will come.
type edge struct{ admin }

func (c edge) diskCrossedThreshold(ctx *client.Context, n manager.Notification) error {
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
	if e.New.Controller().UID != cluster.UID { // the Pod belonged to an earlier cluster with this name
		return nil
	}
	primary, err := c.currentPrimary(ctx, cluster)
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

// Edge is the design of the edge-triggered controller for a database.
type Edge struct {
	// OnPods is the design for Pods, whose options apply here too.
	OnPods *controllers.Edge
	growth collector.Growth
}

// Fields declares the options that only apply to a database.
func (d *Edge) Fields() []decl.Field { return d.growth.Fields() }

// Setup registers a handler for each kind of alert.
func (d *Edge) Setup(m *manager.Manager, sensors api.Sensors) {
	db := sensors.Database()
	c := edge{newAdmin(db, d.growth)}
	manager.Handle(m, api.Clusters, d.OnPods.OnRestart, c.clusterChanged)
	manager.Handle(m, api.Pods, d.OnPods.OnRestart, c.podChanged)
	disks := collector.WatchDisks(m, d.growth.Threshold)
	disks.Crossings.Handle(c.diskCrossedThreshold)
	disks.Start(m, db)
}

// Role says what the controller needs and what it looks after.
func (d *Edge) Role() api.Role { return d.OnPods.Role() }

// Loop describes the controller.
func (d *Edge) Loop() controllers.Loop {
	loop := d.OnPods.Loop()
	loop.Acts, loop.MaxSize = controllers.CommandsPostgres, d.growth.MaxSize()
	loop.Files = []string{"runbook/edge.go", "runbook/commands.go"}
	return loop
}
