package controllers

import (
	"github.com/loopsim/loopsim/controllers/runbook"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// edge asks "what changed?", and applies that change. It never compares what
// is wanted with what there is, so it is right only if it gets every event,
// exactly once and in order. An error, once made, stays.
type edge struct {
	pods    api.PodClient
	leavers *leavers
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
	c.leavers.expect(victims) // or podChanged would replace them
	return deletePods(ctx, c.pods, victims)
}

func (c edge) podChanged(ctx *client.Context, e podEvent) error {
	if !c.leavers.isNews(e) {
		return nil
	}
	return c.pods.Create(ctx, replacement(e.New))
}

// Edge is the design of the edge-triggered controller.
type Edge struct {
	onRestart manager.Predicate
	script    runbook.Options
}

// Fields declares the options.
func (d *Edge) Fields() []decl.Field {
	onRestart := decl.OneOf(&d.onRestart,
		decl.Choice[manager.Predicate]{Word: "ignore", Value: manager.NotListed},
		decl.Choice[manager.Predicate]{Word: "replay"})
	return append([]decl.Field{
		decl.Option("onRestart", onRestart, "ignore", "What to do with the list that a restart begins with: ignore it, or replay it as adds."),
	}, d.script.EdgeFields()...)
}

// Setup hands the controller each event.
func (d *Edge) Setup(m *manager.Manager, sensors api.Sensors) {
	if db := sensors.Database(); db != nil {
		runbook.SetupEdge(m, db, d.script, d.onRestart)
		return
	}
	c := edge{pods: client.For(api.Pods, client.Live), leavers: newLeavers()}
	manager.Handle(m, api.Clusters, d.onRestart, c.clusterChanged)
	manager.Handle(m, api.Pods, d.onRestart, c.podChanged)
}

// Role says what the controller needs and what it looks after.
func (*Edge) Role() api.Role { return api.LookingAfter(api.PodsPart) }

// Loop describes the controller.
func (d *Edge) Loop() Loop {
	loop := Loop{Wakes: "on each event", Decides: "applies the change", Feedback: api.ByEvents, Files: []string{"edge.go"}}
	db := loop
	db.Acts, db.MaxSize, db.Files = CommandsPostgres, d.script.MaxSize(), []string{"runbook/edge.go", "runbook/hands.go"}
	loop.On = map[api.Part]Loop{api.DatabasePart: db}
	return loop
}
