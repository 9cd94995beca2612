package knownbugs

import (
	"context"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileShrink removes one Pod at a time, and notes which in the status, so that it can delete the claim later.
// It writes the note after it has shrunk the StatefulSet.
func (o *operator) reconcileShrink(ctx context.Context, db *Database) error {
	set := db.statefulSet()
	if err := ensure(ctx, o, set); err != nil {
		return err
	}
	if db.Status.Leaving != "" {
		return o.finishShrink(ctx, db, set)
	}
	if *set.Spec.Replicas <= db.Spec.Replicas {
		return o.setReplicas(ctx, set, db.Spec.Replicas)
	}
	last := *set.Spec.Replicas - 1
	if !o.fixed { // the twin leaves this to finishShrink
		if err := o.setReplicas(ctx, set, last); err != nil {
			return err
		}
	}
	db.Status.Leaving = db.podName(last)
	return o.Status().Update(ctx, db)
}

func (o *operator) finishShrink(ctx context.Context, db *Database, set *appsv1.StatefulSet) error {
	if err := o.setReplicas(ctx, set, ordinal(db.Status.Leaving)); err != nil || !hasScaled(set) {
		return err
	}
	if err := o.Delete(ctx, db.claimOf(db.Status.Leaving)); client.IgnoreNotFound(err) != nil {
		return err
	}
	db.Status.Leaving = ""
	return o.Status().Update(ctx, db)
}

func TestAScaleDownIsNotedOnlyAfterItIsMade(t *testing.T) {
	mechanism{
		file: "shrink", invariant: simtest.KeepsClaims,
		setup:   oneController(uncached((*operator).reconcileShrink), new(appsv1.StatefulSet)),
		objects: []client.Object{database(DatabaseSpec{Replicas: 2, StorageGi: 1})},
		steps:   []simtest.Step{scaleTo(10*time.Second, 1)},
	}.check(t)
}
