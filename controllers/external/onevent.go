package external

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// cleanUpOnEvent deletes a cluster's resources on hearing that it has gone. That is
// one chance. If the event is missed or a call fails, no list or resync will bring
// the cluster up again, as they visit only what exists.
func cleanUpOnEvent(m *manager.Manager, r *resources, j journal) {
	deleted := func(e informer.Event) bool { return e.Type == kube.Deleted }
	manager.Handle(m, api.Clusters, deleted, func(ctx *client.Context, e manager.Event[api.ClusterSpec, api.ClusterStatus]) error {
		return r.release(newPass(ctx, e.New, gone{j}), "the cluster is deleted")
	})
}

// gone is the journal of a cluster that has no status left to write to.
type gone struct{ journal }

func (gone) save(*pass, client.Locking) error { return nil }
