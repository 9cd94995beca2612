package cloud

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Audit compares the cloud's resources with the clusters' specs and statuses, after each change.
type Audit struct {
	Totals
	Duplicates int
	// Changed, unless nil, is called for each change of the Totals. Duplicated, unless nil, is called for each
	// duplicate, with the event that created the original.
	Changed    func(cluster kube.Key)
	Duplicated func(detail string, original sim.Cause)

	tenancy  api.CloudDuties
	kernel   *sim.Kernel
	recorder *record.Recorder
	accounts []*account // oldest first
	byUID    map[kube.UID]*account
	byKey    map[kube.Key]*account
	// observes selects the clusters that are counted.
	observes func(kube.Key) bool
}

// Totals are the true counts of one cluster, or of all clusters.
type Totals struct {
	// Resources counts the resources that exist. Unrecorded counts those that no stored cluster's status refers to.
	Resources, Unrecorded int
	// OutOfSync counts clusters.
	OutOfSync int
}

// account holds the resources and messages that are tagged with one cluster.
type account struct {
	Totals
	kube.Key
	cluster   *kube.Object // nil once the cluster is deleted
	resources []*resource
	messages  []message
	// cause is the event that last put the cluster out of sync.
	cause sim.Cause
}

func (a *account) message(generation int64) *message {
	for i := len(a.messages) - 1; i >= 0; i-- {
		if a.messages[i].generation == generation {
			return &a.messages[i]
		}
	}
	return nil
}

func (a *account) existing(id api.CloudID) *resource {
	if i := slices.IndexFunc(a.resources, func(r *resource) bool { return r.ID == id && !r.deleted }); i >= 0 {
		return a.resources[i]
	}
	return nil
}

func (u *Audit) account(cluster kube.UID) *account {
	a := u.byUID[cluster]
	if a == nil {
		a = new(account)
		u.accounts, u.byUID[cluster] = append(u.accounts, a), a
	}
	return a
}

func (u *Audit) duplicate(a *account, detail string, original sim.Cause) {
	if !u.observes(a.Key) {
		return
	}
	u.Duplicates++
	if u.Duplicated != nil {
		u.Duplicated(detail, original)
	}
}

// recount updates an account's totals after an event that affected it.
func (u *Audit) recount(a *account, cause sim.Cause) {
	if !u.observes(a.Key) {
		return
	}
	u.kernel.Scanned(len(a.resources))
	var now Totals
	status := api.Clusters.View(a.cluster).Status.InCloud()
	for _, r := range a.resources {
		if r.deleted {
			continue
		}
		unrecorded := !status.Balancer.Steps.HasID(r.ID) && !status.Stack.Steps.HasID(r.ID)
		now.Resources++
		if unrecorded {
			now.Unrecorded++
		}
		if unrecorded != r.unrecorded {
			r.unrecorded, r.since = unrecorded, cause
		}
	}
	u.publish(a)
	if u.syncProblem(a) != "" {
		now.OutOfSync = 1
	}
	was := a.Totals
	if now == was {
		return
	}
	if now.OutOfSync > was.OutOfSync {
		a.cause = cause
	}
	a.Totals = now
	u.Totals = Totals{u.Resources + now.Resources - was.Resources, u.Unrecorded + now.Unrecorded - was.Unrecorded, u.OutOfSync + now.OutOfSync - was.OutOfSync}
	if u.Changed != nil {
		defer u.kernel.SetCause(u.kernel.Cause())
		u.kernel.SetCause(cause)
		u.Changed(a.Key)
	}
}

// syncProblem describes how a cluster is out of sync, or returns "".
func (u *Audit) syncProblem(a *account) string {
	if a.cluster == nil {
		return ""
	}
	cluster := api.Clusters.View(a.cluster)
	status := cluster.Status.InCloud()
	if cluster.Terminating() {
		if slices.ContainsFunc(u.tenancy.Finalizers, cluster.HasFinalizer) {
			return a.Name + " is still terminating"
		}
		return ""
	}
	if u.tenancy.Balancer {
		if lack := a.missingResource(status.Balancer, api.Balancer); lack != "" {
			return lack
		}
		if r := a.existing(status.Balancer.Steps[0].ID); r.Size != cluster.Spec.Replicas {
			return fmt.Sprintf("%s has size %d, and %s wants %d", r.ID, r.Size, a.Name, cluster.Spec.Replicas)
		}
	}
	// A saga promises all or nothing, so a saga that has been rolled back is in sync.
	if undo := status.Stack.Rollback; u.tenancy.Stack && (!undo.Done || undo.Generation != cluster.Generation) {
		if lack := a.missingResource(status.Stack, api.Stack[:]...); lack != "" {
			return lack
		}
	}
	if u.tenancy.Notices && a.message(cluster.Generation) == nil {
		return fmt.Sprintf("generation %d of %s has not been announced", cluster.Generation, a.Name)
	}
	return ""
}

func (a *account) missingResource(l api.Ledger, types ...api.CloudType) string {
	for i, t := range types {
		switch r := a.existing(l.Steps[i].ID); {
		case r == nil && i > 0:
			return fmt.Sprintf("%s has %d of its %d resources", a.Name, i, len(types))
		case r == nil:
			return fmt.Sprintf("%s has no %s", a.Name, t)
		case !r.Ready:
			return fmt.Sprintf("%s is not ready", r.ID)
		}
	}
	return ""
}

// Unmet describes the oldest cluster that is out of sync, and returns the event that caused that. It returns "" if
// all clusters are in sync.
func (u *Audit) Unmet() (string, sim.Cause) {
	for _, a := range u.accounts {
		if a.OutOfSync > 0 {
			return u.syncProblem(a), a.cause
		}
	}
	return "", 0
}

// Leaks counts the resources that no status refers to. It also returns the first of them, and the event that left
// it unreferenced. A resource does not count while its cluster exists and the reconcile that created it is still
// running, because every correct controller passes through that state.
func (u *Audit) Leaks() (count int, first api.CloudID, cause sim.Cause) {
	for _, a := range u.accounts {
		for _, r := range a.resources {
			if !r.unrecorded || r.deleted || a.cluster != nil && r.beingRecorded != nil && r.beingRecorded() {
				continue
			}
			if count == 0 {
				first, cause = r.ID, r.since
			}
			count++
		}
	}
	return count, first, cause
}

// IsOutOfSync reports whether the newest cluster with a key is out of sync with the cloud.
func (u *Audit) IsOutOfSync(cluster kube.Key) bool {
	a := u.byKey[cluster]
	return a != nil && a.OutOfSync > 0
}

// SyncProblem describes how the newest cluster with a key is out of sync, or returns "".
func (u *Audit) SyncProblem(cluster kube.Key) string { return u.syncProblem(u.byKey[cluster]) }

// Provisioning reports whether the cloud is still provisioning one of a cluster's resources.
func (u *Audit) Provisioning(cluster kube.Key) bool {
	return slices.ContainsFunc(u.byKey[cluster].resources, func(r *resource) bool { return !r.Ready && !r.deleted && !r.unrecorded })
}
