package reporter

import (
	"time"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Design is a reporter's options.
type Design struct {
	options       manager.Options
	resync        time.Duration
	note, compare string
}

// Fields declares the options.
func (d *Design) Fields() []decl.Field {
	return append([]decl.Field{
		decl.Option("note", decl.Word(&d.note, "nothing", "timestamp", "spec"), "nothing", "What else each reconcile writes: the time in the status, or the generation in the spec."),
		decl.Option("compare", decl.Word(&d.compare, "amount", "text"), "amount", "How it compares a Pod's memory with the spec's."),
		decl.Option("resync", decl.DurationOrOff(&d.resync), "off", "A timer that queues every key, bypassing backoff and predicates."),
	}, d.options.Fields(api.Clusters.Kind, api.Pods.Kind)...)
}

// Setup runs the reconciler on reads from the cache.
func (d *Design) Setup(m *manager.Manager, _ api.Sensors) {
	r := &reporter{clusters: client.For(api.Clusters, m.Cache), pods: client.For(api.Pods, m.Cache), memory: byAmount{}}
	if d.compare == "text" {
		r.memory = byText{}
	}
	var reconciler manager.Reconciler = r
	switch d.note {
	case "timestamp":
		reconciler = writesTimestamp{r}
	case "spec":
		reconciler = writesOwnSpec{r}
	}
	loop := m.Reconcile(reconciler, d.options).For(api.Clusters.Kind)
	manager.Watches(loop, api.Pods, clusterOf)
	loop.Resync(d.resync)
}

// Role says what the controller needs and what it looks after.
func (*Design) Role() api.Role { return api.LookingAfter(api.ReportsPart) }

// Loop describes the controller.
func (d *Design) Loop() controllers.Loop {
	var files []string
	for _, option := range []string{d.note, d.compare} {
		if file := map[string]string{"timestamp": "timestamp", "spec": "ownspec", "text": "text"}[option]; file != "" {
			files = append(files, "reporter/"+file+".go")
		}
	}
	return controllers.Loop{
		Wakes: "on events", Decides: "counts the ready Pods", Acts: "patch the status, replace Pods", Feedback: api.ByCache,
		Period: d.resync, Files: append(files, "reporter/reporter.go"),
		Aims: "the ready Pods", Holds: "the status",
	}
}

// clusterOf uses a Pod's label, because the Pod may be owned by a ReplicaSet, or have no
// owner.
func clusterOf(pod api.Pod) []kube.Key {
	if key := api.ClusterOf(&pod.Meta); key.Name != "" {
		return []kube.Key{key}
	}
	return nil
}
