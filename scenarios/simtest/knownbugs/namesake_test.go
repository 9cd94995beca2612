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

// reconcileNamesake deletes a Database's StatefulSet and claims in its finalizer, and finds them by name. A stale
// cache can show the deletion of an earlier Database of that name.
func (o *operator) reconcileNamesake(ctx context.Context, db *Database) error {
	if o.fixed {
		// Once this has passed, the finalizer keeps the name from being used again until the clean-up is over.
		if err := o.confirm(ctx, db); err != nil {
			return err
		}
	}
	if db.DeletionTimestamp == nil {
		if err := o.addFinalizer(ctx, db); err != nil {
			return err
		}
		return ensure(ctx, o, db.statefulSet())
	}
	if err := o.Delete(ctx, db.statefulSet()); client.IgnoreNotFound(err) != nil {
		return err
	}
	if err := o.deleteAllOf(ctx, db, new(corev1.PersistentVolumeClaim)); err != nil {
		return err
	}
	return o.removeFinalizer(ctx, db)
}

func namesake() mechanism {
	db := database(DatabaseSpec{Replicas: 1, StorageGi: 1})
	return mechanism{
		file: "namesake", invariant: simtest.KeepsClaims, says: "lost its data",
		setup:   oneController(cached((*operator).reconcileNamesake), new(appsv1.StatefulSet)),
		objects: []client.Object{db},
		steps:   []simtest.Step{simtest.Delete(10*time.Second, db), simtest.Create(20*time.Second, db)},
	}
}

func TestAStaleDeletionOfANamesakeDeletesLiveClaims(t *testing.T) { namesake().check(t) }

// confirmingCleanUps has the smallest fix. It protects the live objects, but still creates some from a stale cache.
func confirmingCleanUps(faults ...simtest.Fault) simtest.Scenario {
	m := namesake()
	m.setup = oneController(cached(func(o *operator, ctx context.Context, db *Database) error {
		if db.DeletionTimestamp != nil {
			if err := o.confirm(ctx, db); err != nil {
				return err
			}
		}
		return o.reconcileNamesake(ctx, db)
	}), new(appsv1.StatefulSet))
	s := m.scenario(false, 1)
	s.Faults = faults
	return s
}

// It restarts after the second Database is created, sees only the first, and creates a StatefulSet for that.
// The garbage collector deletes it at once, and the second Database loses nothing.
func TestCollectingAChildOfAnEarlierNamesakeRaisesNoAlarm(t *testing.T) {
	simtest.Run(t, confirmingCleanUps(simtest.StaleRestart(0, 20*time.Second).At(20*time.Second)))
}

// It crashes at the end of its clean-up, creates the StatefulSet again from a stale cache, and cleans up once
// more. The second Database waits for the name until then, so the claim that is deleted was never its own.
func TestALateCleanUpOfAnEarlierNamesakeRaisesNoAlarm(t *testing.T) {
	simtest.Run(t, confirmingCleanUps(simtest.Crash(0).At(10020*time.Millisecond), simtest.StaleRestart(0, 10030*time.Millisecond).At(10030*time.Millisecond)))
}
