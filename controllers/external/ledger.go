package external

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// pass is one reconcile of one cluster.
type pass struct {
	*client.Context
	// cluster is as the pass read it, and stored as its last write left it.
	cluster, stored api.Cluster
	ledger          api.Ledger
	journal         journal
}

func newPass(ctx *client.Context, cluster api.Cluster, j journal) *pass {
	return &pass{Context: ctx, cluster: cluster, stored: cluster, ledger: j.load(cluster), journal: j}
}

func (p *pass) now() record.Time { return record.Time(p.Now()) }

func (p *pass) tags(attempt int) api.Tags {
	return api.Tags{Cluster: p.cluster.Name, UID: p.cluster.UID, Attempt: attempt}
}

// save is a checkpoint: the next pass starts from the ledger as it is now.
func (p *pass) save() error { return p.journal.save(p, client.Unlocked) }

// mark notes that a step's call is about to be made. It takes the optimistic lock,
// or a pass on a stale copy would make the same mark, and the call, a second time.
func (p *pass) mark(step *api.Checkpoint) error {
	before := *step
	step.State, step.At = api.StepMarked, p.now()
	err := p.journal.save(p, client.OptimisticLock)
	if err != nil {
		*step = before
	}
	return err
}

// journal is where a ledger is kept from one pass to the next.
type journal interface {
	load(api.Cluster) api.Ledger
	save(*pass, client.Locking) error
}

// inStatus keeps it in the status, which outlasts a crash. It patches its own
// ledger alone, so what other controllers write there stays.
type inStatus struct {
	clusters api.ClusterClient
	own      func(*api.CloudStatus) *api.Ledger
}

func (j inStatus) load(cluster api.Cluster) api.Ledger { return *j.own(new(cluster.Status.InCloud())) }

func (j inStatus) save(p *pass, lock client.Locking) error {
	if p.ledger == j.load(p.stored) {
		return nil // or each pass would wake the next
	}
	status := p.stored.Status
	status.Cloud = new(status.InCloud())
	*j.own(status.Cloud) = p.ledger
	stored, err := j.clusters.MergeStatus(p.Context, p.stored, status, lock)
	if err == nil {
		// The next patch is of what this pass goes on to change, and undoes no one's write.
		stored.Status = status
		p.stored = stored
	}
	return err
}
