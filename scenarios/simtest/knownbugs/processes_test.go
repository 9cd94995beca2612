package knownbugs

import (
	"context"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileMonitored keeps its condition in the status.
func (o *operator) reconcileMonitored(ctx context.Context, db *Database) error {
	if meta.IsStatusConditionTrue(db.Status.Conditions, "Monitored") {
		return nil
	}
	return o.patchStatus(ctx, db, "Monitored", db.Status.Phase)
}

// reconcileInitialized runs in another process, and sets its condition once.
func (o *operator) reconcileInitialized(ctx context.Context, db *Database) error {
	if db.Status.Phase != "" {
		return nil
	}
	return o.patchStatus(ctx, db, "Initialized", "Running")
}

// patchStatus sends a merge patch, which replaces the whole list of conditions. Without a lock, that erases a
// condition which the other process has just added.
func (o *operator) patchStatus(ctx context.Context, db *Database, condition, phase string) error {
	patch := client.MergeFrom(db.DeepCopy())
	if o.fixed {
		patch = client.MergeFromWithOptions(db.DeepCopy(), client.MergeFromWithOptimisticLock{})
	}
	db.Status.Phase = phase
	meta.SetStatusCondition(&db.Status.Conditions, metav1.Condition{Type: condition, Status: metav1.ConditionTrue, Reason: condition})
	return o.Status().Patch(ctx, db, patch)
}

func TestTwoProcessesOverwriteEachOthersConditions(t *testing.T) {
	mechanism{
		file: "processes", invariant: simtest.Converges, race: true,
		setup:  oneController(cached((*operator).reconcileMonitored)),
		second: oneController(cached((*operator).reconcileInitialized)),
		steps:  []simtest.Step{simtest.Create(time.Second, database(DatabaseSpec{}))},
	}.check(t)
}
