package external

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// cleanup is what a reconciler does about its cluster's deletion.
type cleanup interface {
	// prepare runs in each reconcile of a live cluster, and finalize in each reconcile of a
	// terminating cluster.
	prepare(*reconciliation) error
	finalize(*reconciliation) error
}

// finalizer turns a deletion from an event into a state. The cluster and its ledger stay until
// the cleanup succeeds. If it never succeeds, they stay forever.
type finalizer struct {
	name      string
	clusters  api.ClusterClient
	resources *resources
}

func (f finalizer) prepare(rec *reconciliation) error {
	if rec.cluster.HasFinalizer(f.name) {
		return nil
	}
	held := rec.stored
	held.AddFinalizer(f.name)
	return f.write(rec, held)
}

func (f finalizer) finalize(rec *reconciliation) error {
	if !rec.cluster.HasFinalizer(f.name) {
		return nil
	}
	if err := f.resources.release(rec, "the cluster is deleted"); err != nil {
		return err
	}
	rec.RemarkSafeguard(record.Deferred, func() string {
		return "removes its finalizer, which kept " + rec.cluster.Name + " until the cleanup was done"
	})
	freed := rec.stored
	freed.RemoveFinalizer(f.name)
	return kube.IgnoreNotFound(f.write(rec, freed))
}

// write uses an optimistic lock, because a merge patch replaces the whole list of finalizers.
func (f finalizer) write(rec *reconciliation, after api.Cluster) error {
	stored, err := f.clusters.Merge(rec.Context, rec.stored, after, client.OptimisticLock)
	if err == nil {
		rec.stored = stored
	}
	return err
}

// noFinalizer lets the cluster be deleted at once.
type noFinalizer struct{}

func (noFinalizer) prepare(*reconciliation) error { return nil }

func (noFinalizer) finalize(*reconciliation) error { return nil }
