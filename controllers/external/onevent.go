package external

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// cleanUpOnEvent is a mistake: it deletes a cluster's resources when the delete event arrives.
// That gives it one chance. If the event is missed or a call fails, no list or resync brings
// the cluster up again, because they visit only objects that exist.
func cleanUpOnEvent(m *manager.Manager, r *resources, j ledgerStore) {
	deleted := func(e informer.Event) bool { return e.Type == kube.Deleted }
	manager.Handle(m, api.Clusters, deleted, func(ctx *client.Context, e manager.Event[api.ClusterSpec, api.ClusterStatus]) error {
		return r.release(newReconciliation(ctx, e.New, discardWrites{j}), "the cluster is deleted")
	})
}

// discardWrites is the ledgerStore of a deleted cluster, which has no status to write to.
type discardWrites struct{ ledgerStore }

func (discardWrites) save(*reconciliation, client.Locking) error { return nil }
