package operator

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// drain lets a node be drained without a failover. It keeps a budget that refuses the primary's
// eviction, and switches over when the primary's node is cordoned. The old primary is then a
// standby, which may be evicted. Without the budget the eviction comes before the switchover,
// and without the switchover the drain waits for ever.
func (r *operator) drain(ctx *client.Context, s snapshot) (done outcome) {
	if !r.drainable {
		return done
	}
	done.err = ensure(ctx, r.budgets, s.budgets, when(r.keepsBudgets, api.RoleBudgets(s.Cluster)...))
	switch {
	case !s.primary().cordoned || !s.settled() || s.Spec.Replicas < 2 || s.Spec.Follower:
	case !r.switchover:
		ctx.HoldBack(&noSwitchover)
	case s.needsUpgrade() || s.Status.RestartedAt != 0 || s.limitsDiffer():
		ctx.HoldBack(&changeInProgress)
	case !r.canSwitchOver(s):
		ctx.HoldBack(&noSuccessor)
	default:
		done.merge(s.enter(api.Electing, planned))
	}
	return done
}

var (
	noSwitchover     = record.Hold{Code: "no-switchover", Text: "does not switch over from a cordoned node"}
	changeInProgress = record.Hold{Code: "change-in-progress", Text: "put off the switchover until an upgrade or a restart had finished"}
	noSuccessor      = record.Hold{Code: "no-successor", Text: "had no standby that it could safely switch over to"}
)

// canSwitchOver reports whether an election could be won as soon as the primary stops. If it
// needed the old primary for its quorum, the clients would wait until that had started again.
func (r *operator) canSwitchOver(s snapshot) bool {
	_, electable := r.successor(s)
	return electable && slices.ContainsFunc(s.instances, s.mayTakeOver)
}

// mayTakeOver reports whether a standby is worth switching over to. One on a cordoned node
// would have to hand over again at once, and the Service sends no client to one that is not ready.
func (s snapshot) mayTakeOver(in instance) bool {
	return s.wanted(in) && in.isStandby() && in.healthy() && !in.cordoned && !in.unready && !in.pod.Terminating()
}

// limitsDiffer reports whether a change of max_connections is halfway. If a standby with the
// higher value were promoted now, the instances with the lower value could not follow it.
func (s snapshot) limitsDiffer() bool {
	limit := s.primary().InEffect.MaxConnections
	return slices.ContainsFunc(s.instances, func(in instance) bool { return in.isStandby() && in.InEffect.MaxConnections != limit })
}

// readMaintenance adds the budgets, and the cordons of the instances' nodes, to a snapshot.
func (r *operator) readMaintenance(ctx *client.Context, s *snapshot) error {
	if !r.drainable {
		return nil
	}
	for i := range s.instances {
		if in := &s.instances[i]; in.pod.Spec.Node != "" {
			node, err := r.nodes.Get(ctx, kube.Key{Name: in.pod.Spec.Node})
			if kube.IgnoreNotFound(err) != nil {
				return err
			}
			in.cordoned = node.Spec.Unschedulable
		}
	}
	// Listing by label also finds the budgets that an earlier cluster of this name left. A budget
	// for all the Pods is the user's.
	budgets, err := r.budgets.List(ctx, api.Labelled(s.Key))
	s.budgets = slices.DeleteFunc(budgets, func(b api.Budget) bool { return b.Spec.Role == api.AnyRole })
	return err
}

// watchMaintenance reconciles a cluster when one of its budgets changes, or a node of one of
// its Pods is cordoned or uncordoned.
func watchMaintenance(m *manager.Manager, c *manager.Controller) {
	c.Owns(api.Budgets.Kind)
	manager.Watches(c, api.Nodes, func(node api.Node) (clusters []kube.Key) {
		if !node.Spec.Unschedulable {
			return nil
		}
		for _, pod := range manager.Peek(m, api.Pods, kube.Selector{}) {
			if pod.Spec.Node == node.Name {
				clusters = append(clusters, api.ClusterOf(&pod.Meta))
			}
		}
		return clusters
	})
}
