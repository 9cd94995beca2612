package controllers

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// edge asks "what changed?", and applies that change. It never compares the desired state with
// the actual state, so it is right only if it gets every event, exactly once and in order. It
// never corrects an earlier error.
type edge struct {
	pods      api.PodClient
	deletions *deletionTracker
}

func (c edge) clusterChanged(ctx *client.Context, e clusterEvent) error {
	change := e.New.Spec.Replicas - e.Old.Spec.Replicas
	if change >= 0 {
		return createPods(ctx, c.pods, e.New, change)
	}
	pods, err := c.pods.List(ctx, kube.OwnedBy(e.New.Meta))
	if err != nil {
		return err
	}
	victims := surplus(active(pods), -change)
	c.deletions.expect(victims) // or podChanged would replace them
	return deletePods(ctx, c.pods, victims)
}

func (c edge) podChanged(ctx *client.Context, e podEvent) error {
	isNew := c.deletions.observe(e)
	if !isNew {
		return nil
	}
	return c.pods.Create(ctx, replacement(e.New))
}

// Edge is the design of the edge-triggered controller.
type Edge struct {
	// OnRestart filters the events of the list that a restart begins with.
	OnRestart manager.Predicate
}

// Fields declares the options.
func (d *Edge) Fields() []decl.Field {
	onRestart := decl.OneOf(&d.OnRestart,
		decl.Choice[manager.Predicate]{Word: "ignore", Value: manager.NotListed},
		decl.Choice[manager.Predicate]{Word: "replay"})
	return []decl.Field{
		decl.Option("onRestart", onRestart, "ignore", "What to do with the initial list after a restart: ignore it, or replay it as add events."),
	}
}

// Setup registers a handler for cluster events and another for Pod events.
func (d *Edge) Setup(m *manager.Manager, _ api.Sensors) {
	c := edge{pods: client.For(api.Pods, client.Live), deletions: newDeletionTracker()}
	manager.Handle(m, api.Clusters, d.OnRestart, c.clusterChanged)
	manager.Handle(m, api.Pods, d.OnRestart, c.podChanged)
}

// Role says what the controller needs and what it looks after.
func (*Edge) Role() api.Role { return api.LookingAfter(api.PodsPart) }

// Loop describes the controller.
func (*Edge) Loop() Loop {
	return Loop{Wakes: "on each event", Decides: "applies the change", Feedback: api.ByEvents, Files: []string{"edge.go"}}
}
