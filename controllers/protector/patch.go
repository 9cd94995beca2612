package protector

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// unlockedPatch is a mistake. It sends the whole list of finalizers, computed from its own copy
// and with no resourceVersion. That undoes any change that another writer has made to the list.
type unlockedPatch struct{ clusters api.ClusterClient }

func (w unlockedPatch) write(ctx *client.Context, before, after api.Cluster) error {
	_, err := w.clusters.Merge(ctx, before, after, client.Unlocked)
	return err
}
