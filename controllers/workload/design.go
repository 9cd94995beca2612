package workload

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Design is a Deployment's strategy, and the two controllers that carry it out.
type Design struct {
	strategy api.Strategy
	history  int
}

// Fields declares the options.
func (d *Design) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("maxSurge", allowance(&d.strategy.MaxSurge, api.MaxReplicas), "25%", "How many Pods a rollout may add above the replicas. A percentage rounds up."),
		decl.Option("maxUnavailable", allowance(&d.strategy.MaxUnavailable, 100), "25%", "How many Pods may be unavailable during a rollout. A percentage rounds down. It cannot be 0 if maxSurge is 0. If rounding makes both 0, it is 1."),
		decl.Option("progressDeadline", decl.Period(&d.strategy.Deadline).OrWord("off", func() { d.strategy.Deadline = 0 }), "10m",
			"After this long with no progress the status says ProgressDeadlineExceeded. Nothing is rolled back."),
		decl.Option("revisionHistoryLimit", decl.Count(&d.history, 0, 1000), "10", "How many empty ReplicaSets are kept to roll back to."),
	}
}

// check rejects a strategy that allows no Pod to be replaced, as the API server does.
func (d *Design) check() *decl.Problem {
	if d.strategy.MaxSurge.N == 0 && d.strategy.MaxUnavailable.N == 0 {
		return &decl.Problem{
			Key: "maxUnavailable", What: "maxUnavailable cannot be 0 when maxSurge is 0, because no Pod could be replaced",
			Hint: "set maxUnavailable: 1 to remove an old Pod first, or maxSurge: 1 to add a new one first",
		}
	}
	return nil
}

func allowance(a *api.Allowance, mostPercent int) decl.Type {
	return decl.Type{Name: "count or percentage", Scalar: &decl.Scalar{Syntax: decl.AnyText, Set: func(text string) (string, *decl.Problem) {
		digits, percent := strings.CutSuffix(text, "%")
		most := api.MaxReplicas
		a.Percent = percent
		if percent {
			most = mostPercent
		}
		if _, problem := decl.Count(&a.N, 0, most).Scalar.Set(digits); problem != nil {
			problem.Hint = fmt.Sprintf("write a whole number of Pods, or a whole percentage up to %d%%", mostPercent)
			return "", problem
		}
		return a.String(), nil
	}}}
}

// Setup runs both controllers in one process, on shared caches, as kube-controller-manager does.
func (d *Design) Setup(m *manager.Manager, _ api.Sensors) {
	options := manager.Options{Workers: 5, Queue: manager.ClassicQueue}
	decl.SetDefaults(options.Backoff.Type().Fields())
	sets := client.For(api.ReplicaSets, m.Cache)

	upper := m.Reconcile(&deployments{d.strategy, d.history, client.For(api.Clusters, m.Cache), sets}, options).For(api.Clusters.Kind)
	manager.Watches(upper, api.ReplicaSets, func(rs api.ReplicaSet) []kube.Key { return []kube.Key{api.ClusterOf(&rs.Meta)} })

	m.Reconcile(&replicaSets{sets, client.For(api.Pods, m.Cache), newExpectations(m)}, options).For(api.ReplicaSets.Kind).Owns(api.Pods.Kind)
}

// Role says what the controller needs and what it looks after.
func (d *Design) Role() api.Role {
	return api.Role{LooksAfter: []api.Part{api.PodsPart}, Needs: []api.Part{api.RolloutsPart}, Strategy: &d.strategy, Invalid: d.check()}
}

// Loop describes the controller.
func (d *Design) Loop() controllers.Loop {
	return controllers.Loop{
		Wakes: "on events", Decides: fmt.Sprintf("sizes ReplicaSets, at most %s over and %s under", d.strategy.MaxSurge, d.strategy.MaxUnavailable), Feedback: api.ByCache,
		Files: []string{
			"workload/deployment.go", "workload/rollout/rolling.go", "workload/rollout/proportion.go", "workload/status.go", "workload/rollout/progress.go",
			"workload/replicaset.go", "workload/expectations.go", "workload/rollout/victims.go",
		},
	}
}
