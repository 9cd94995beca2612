package external

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// cleanup is what a reconciler does about its cluster's deletion.
type cleanup interface {
	// prepare runs in each pass on a live cluster, and finalize in each on a terminating one.
	prepare(*pass) error
	finalize(*pass) error
}

// finalizer turns a deletion from an event into a state. The cluster stays, with its
// ledger, until the cleanup has succeeded: for ever, if it cannot.
type finalizer struct {
	name      string
	clusters  api.ClusterClient
	resources *resources
}

func (f finalizer) prepare(p *pass) error {
	if p.cluster.HasFinalizer(f.name) {
		return nil
	}
	held := p.stored
	held.AddFinalizer(f.name)
	return f.write(p, held)
}

func (f finalizer) finalize(p *pass) error {
	if !p.cluster.HasFinalizer(f.name) {
		return nil
	}
	if err := f.resources.release(p, "the cluster is deleted"); err != nil {
		return err
	}
	p.RemarkSafeguard(record.Deferred, func() string {
		return "removes its finalizer, which kept " + p.cluster.Name + " until the cleanup was done"
	})
	freed := p.stored
	freed.RemoveFinalizer(f.name)
	return kube.IgnoreNotFound(f.write(p, freed))
}

// write takes the lock, since a merge patch replaces the whole list of finalizers.
func (f finalizer) write(p *pass, after api.Cluster) error {
	stored, err := f.clusters.Merge(p.Context, p.stored, after, client.OptimisticLock)
	if err == nil {
		p.stored = stored
	}
	return err
}

// noFinalizer lets the cluster go at once.
type noFinalizer struct{}

func (noFinalizer) prepare(*pass) error { return nil }

func (noFinalizer) finalize(*pass) error { return nil }
