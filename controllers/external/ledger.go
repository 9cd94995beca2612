package external

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// reconciliation is the state of one reconcile of one cluster.
type reconciliation struct {
	*client.Context
	// cluster is the object as it was read, and stored is the object after this reconcile's last
	// write.
	cluster, stored api.Cluster
	ledger          api.Ledger
	ledgers         ledgerStore
}

func newReconciliation(ctx *client.Context, cluster api.Cluster, j ledgerStore) *reconciliation {
	return &reconciliation{Context: ctx, cluster: cluster, stored: cluster, ledger: j.load(cluster), ledgers: j}
}

func (rec *reconciliation) now() record.Time { return record.Time(rec.Now()) }

func (rec *reconciliation) tags(attempt int) api.Tags {
	return api.Tags{Cluster: rec.cluster.Name, UID: rec.cluster.UID, Attempt: attempt}
}

// save writes a checkpoint: the next reconcile starts from the current ledger.
func (rec *reconciliation) save() error { return rec.ledgers.save(rec, client.Unlocked) }

// mark records that a step's call is about to be made. It uses an optimistic lock. Otherwise a
// reconcile of a stale copy would write the same mark, and repeat the call.
func (rec *reconciliation) mark(step *api.Checkpoint) error {
	before := *step
	step.State, step.At = api.StepMarked, rec.now()
	err := rec.ledgers.save(rec, client.OptimisticLock)
	if err != nil {
		*step = before
	}
	return err
}

// ledgerStore keeps a ledger between reconciles.
type ledgerStore interface {
	load(api.Cluster) api.Ledger
	save(*reconciliation, client.Locking) error
}

// inStatus keeps the ledger in the status, which survives a crash. It patches only its own
// ledger, so it does not overwrite what other controllers write there.
type inStatus struct {
	clusters api.ClusterClient
	own      func(*api.CloudStatus) *api.Ledger
}

func (j inStatus) load(cluster api.Cluster) api.Ledger { return *j.own(new(cluster.Status.InCloud())) }

func (j inStatus) save(rec *reconciliation, lock client.Locking) error {
	if rec.ledger == j.load(rec.stored) {
		return nil // a needless write would trigger another reconcile
	}
	status := rec.stored.Status
	status.Cloud = new(status.InCloud())
	*j.own(status.Cloud) = rec.ledger
	stored, err := j.clusters.MergeStatus(rec.Context, rec.stored, status, lock)
	if err == nil {
		// The next patch must contain only this reconcile's later changes, so that it undoes no other
		// writer's.
		stored.Status = status
		rec.stored = stored
	}
	return err
}
