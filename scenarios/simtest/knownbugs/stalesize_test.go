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

// reconcileSize deletes the claims that a scale-down leaves. A stale cache can show the smaller size after the
// Database has grown again.
func (o *operator) reconcileSize(ctx context.Context, db *Database) error {
	if o.fixed {
		if err := o.confirm(ctx, db); err != nil {
			return err
		}
	}
	set := db.statefulSet()
	if err := o.ensureReplicas(ctx, set); err != nil {
		return err
	}
	return o.deleteSurplusClaims(ctx, db, set)
}

func TestAStaleScaleDownDeletesALiveClaim(t *testing.T) {
	mechanism{
		file: "stalesize", invariant: simtest.KeepsClaims, says: "will lose its data",
		setup:   oneController(cached((*operator).reconcileSize), new(appsv1.StatefulSet), new(corev1.PersistentVolumeClaim)),
		objects: []client.Object{database(DatabaseSpec{Replicas: 2, StorageGi: 1})},
		steps:   []simtest.Step{scaleTo(10*time.Second, 1), scaleTo(20*time.Second, 2)},
	}.check(t)
}
