package janitor

import (
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Design is a janitor's options.
type Design struct {
	options manager.Options
	resync  time.Duration
	byName  bool
}

// Fields declares the options.
func (d *Design) Fields() []decl.Field {
	by := decl.OneOf(&d.byName, decl.Choice[bool]{Word: "uid"}, decl.Choice[bool]{Word: "name", Value: true})
	return append([]decl.Field{
		decl.Option("deleteBy", by, "uid", "Whether it deletes only the terminating cluster's own claims, each with its UID as a precondition, or any claims with the same names."),
		decl.Option("resync", decl.DurationOrOff(&d.resync), "1m", "A timer that queues every cluster, to recover from lost events."),
	}, d.options.Fields(api.Clusters.Kind)...)
}

// Setup runs the reconciler on reads from the cache.
func (d *Design) Setup(m *manager.Manager, _ api.Sensors) {
	j := janitor{clusters: client.For(api.Clusters, m.Cache), claims: client.For(api.Claims, m.Cache)}
	var r manager.Reconciler = &j
	if d.byName {
		r = new(byName(j))
	}
	m.Inform(api.Claims.Kind)
	m.Reconcile(r, d.options).For(api.Clusters.Kind).Resync(d.resync)
}

// Role says what the controller needs and what it looks after.
func (*Design) Role() api.Role { return api.LookingAfter(api.FinalizersPart) }

// Loop describes the controller.
func (d *Design) Loop() controllers.Loop {
	loop := controllers.Loop{Wakes: "on events", Decides: "cleans up after a deleted cluster", Acts: "delete claims", Feedback: api.ByCache, Files: []string{"janitor/janitor.go"}}
	loop.Period = d.resync
	if d.resync > 0 {
		loop.Wakes += " and every " + decl.FormatDuration(d.resync)
	}
	if d.byName {
		loop.Files = append([]string{"janitor/byname.go"}, loop.Files...)
	}
	loop.Aims, loop.Holds = "the spec", "the claims"
	return loop
}
