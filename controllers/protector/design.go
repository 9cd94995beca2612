package protector

import (
	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Design is a protector's options.
type Design struct {
	options                      manager.Options
	finalizer, write, onConflict string
}

// Fields declares the options.
func (d *Design) Fields() []decl.Field {
	return append([]decl.Field{
		decl.Option("finalizer", decl.Text(&d.finalizer), "protection", "The name of its finalizer."),
		decl.Option("write", decl.Word(&d.write, "update", "patch", "locked-patch"), "update", "How it writes the list of finalizers: an update of the whole object, a merge patch, or a patch with an optimistic lock."),
		decl.Option("onConflict", decl.Word(&d.onConflict, "requeue", "retry"), "requeue", "Whether it ends the reconcile after a Conflict, or sends the same copy again."),
	}, d.options.Fields(api.Clusters.Kind)...)
}

// Setup runs the reconciler on reads from the cache.
func (d *Design) Setup(m *manager.Manager, _ api.Sensors) {
	r := &protector{clusters: client.For(api.Clusters, m.Cache), finalizer: d.finalizer}
	switch d.write {
	case "update":
		r.writer = update{r.clusters}
	case "patch":
		r.writer = unlockedPatch{r.clusters}
	case "locked-patch":
		r.writer = lockedPatch{r.clusters}
	}
	if d.onConflict == "retry" {
		r.writer = retrySameCopy{r.writer}
	}
	m.Reconcile(r, d.options).For(api.Clusters.Kind)
}

// Role says what the controller needs and what it looks after.
func (*Design) Role() api.Role { return api.LookingAfter(api.FinalizersPart) }

// Loop describes the controller.
func (d *Design) Loop() controllers.Loop {
	loop := controllers.Loop{Wakes: "on events", Decides: "keeps its finalizer", Acts: d.write + " the cluster", Feedback: api.ByCache, Files: []string{"protector/protector.go"}}
	if d.write == "patch" {
		loop.Files = append([]string{"protector/patch.go"}, loop.Files...)
	}
	if d.onConflict == "retry" {
		loop.Files = append([]string{"protector/retry.go"}, loop.Files...)
	}
	loop.Aims, loop.Holds = "the spec", "the finalizer"
	return loop
}
