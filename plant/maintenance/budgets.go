package maintenance

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// model is the [nodes.Maintainer] of the kinds in plant/api, and their disruption controller.
type model struct {
	server *kube.Server
	pool   *nodes.Pool
	// uncounted holds the clusters whose budgets are about to be counted again.
	uncounted map[kube.Key]bool
	// drainChanged tells the observer of a drain.
	drainChanged func(*nodes.Drain)
	// cordonChanged tells the observer that the timeline has cordoned or uncordoned a node.
	cordonChanged func()
}

func of(p *plant.Plant) *model { return plant.Model[*model](p) }

func build(p *plant.Plant) {
	m := &model{server: p.Server, pool: pods.Of(p).Pool, uncounted: map[kube.Key]bool{}, drainChanged: func(*nodes.Drain) {}, cordonChanged: func() {}}
	m.pool.Maintain(m)
	p.Add(m)
}

func (*model) Cordoned(node *kube.Object) bool { return api.Nodes.View(node).Spec.Unschedulable }

func (m *model) SetCordon(o *kube.Object, cordoned bool) {
	node := api.Nodes.View(o)
	node.Spec.Unschedulable = cordoned
	m.cordonChanged()
	_, _ = m.server.Update(record.User, api.Nodes.Object(node), kube.Main) // a webhook that refuses this reports it
}

func (m *model) BudgetsOf(pod nodes.Pod) (budgets []nodes.Budget) {
	for _, o := range m.server.Append(nil, api.Budgets.Kind, api.Labelled(api.ClusterOf(&pod.Meta))) {
		if budget := m.view(api.Budgets.View(o)); slices.ContainsFunc(budget.Pods, func(other nodes.Pod) bool { return other.UID == pod.UID }) {
			budgets = append(budgets, budget)
		}
	}
	return budgets
}

func (m *model) view(b api.Budget) nodes.Budget {
	key := api.ClusterOf(&b.Meta)
	cluster := api.Clusters.View(m.server.Get(api.Clusters.Kind, key))
	selected := slices.DeleteFunc(m.pool.Pods(api.Labelled(key)), func(pod nodes.Pod) bool { return !b.Spec.Role.Selects(cluster, pod.Name) })
	return nodes.Budget{Name: b.Name, Spec: b.Spec, Pods: selected, Scale: cluster.Spec.Replicas}
}

func seedBudgets(p *plant.Plant, cluster api.Cluster) {
	var budgets []api.Budget
	if p.Role.Database.Budgets {
		budgets = api.RoleBudgets(cluster)
	}
	if budget, given := plant.OptionsOf[options](p.Config).userBudget(cluster); given {
		budgets = append(budgets, budget)
	}
	for _, budget := range budgets {
		budget.Status = of(p).view(budget).Status()
		p.Server.Seed(api.Budgets.Object(budget))
	}
}

// watchBudgets starts the disruption controller.
func (m *model) watchBudgets() {
	for _, kind := range []*kube.Kind{api.Pods.Kind, api.Budgets.Kind, api.Clusters.Kind} {
		m.server.Watch(kind, func(e kube.Event) {
			m.pool.WakeDrains()
			m.countSoon(api.ClusterOf(&e.Object.Meta))
		})
	}
}

// countSoon waits for the write under way to end, since a watcher must not write.
func (m *model) countSoon(cluster kube.Key) {
	if m.uncounted[cluster] {
		return
	}
	m.uncounted[cluster] = true
	m.server.Kernel.After(0, func() {
		m.server.WhenUp(func() { m.count(cluster) })
	})
}

func (m *model) count(cluster kube.Key) {
	cause := m.server.Kernel.Cause()
	for _, o := range m.server.Append(nil, api.Budgets.Kind, api.Labelled(cluster)) {
		budget := api.Budgets.View(o)
		budget.Status = m.view(budget).Status()
		m.server.Kernel.SetCause(cause)
		_, _ = m.server.Update(api.DisruptionController, api.Budgets.Object(budget), kube.Status) // the copy is current
	}
	delete(m.uncounted, cluster)
}
