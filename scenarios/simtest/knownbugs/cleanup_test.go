package knownbugs

import (
	"context"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileCleanUp deletes the StatefulSet and then the claims in its finalizer. It takes a missing StatefulSet as
// proof that the whole clean-up is done.
func (o *operator) reconcileCleanUp(ctx context.Context, db *Database) error {
	if db.DeletionTimestamp == nil {
		if err := o.addFinalizer(ctx, db); err != nil {
			return err
		}
		return ensure(ctx, o, db.statefulSet())
	}
	err := o.Delete(ctx, db.statefulSet())
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	if err == nil || o.fixed {
		if err := o.deleteAllOf(ctx, db, new(corev1.PersistentVolumeClaim)); err != nil {
			return err
		}
	}
	return o.removeFinalizer(ctx, db)
}

func TestAFinalizerDoesNotResumeItsCleanUp(t *testing.T) {
	db := database(DatabaseSpec{Replicas: 1, StorageGi: 1})
	mechanism{
		file: "cleanup", invariant: simtest.KeepsClaims,
		setup:   oneController(uncached((*operator).reconcileCleanUp), new(appsv1.StatefulSet)),
		objects: []client.Object{db},
		steps:   []simtest.Step{simtest.Delete(10*time.Second, db)},
	}.check(t)
}
