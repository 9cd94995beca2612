package knownbugs

import (
	"context"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileResize replaces the StatefulSet, whose claim templates cannot be changed, and grows the claims. It judges
// by the StatefulSet whether the claims need to grow.
func (o *operator) reconcileResize(ctx context.Context, db *Database) error {
	set := db.statefulSet()
	if err := ensure(ctx, o, set); err != nil || set.DeletionTimestamp != nil {
		return err
	}
	resized := tooSmall(&set.Spec.VolumeClaimTemplates[0], db)
	if resized {
		if err := o.Delete(ctx, set, sameUID(set), client.PropagationPolicy(metav1.DeletePropagationOrphan)); err != nil {
			return err
		}
	}
	if resized || o.fixed {
		return o.growClaims(ctx, db)
	}
	return nil
}

func tooSmall(claim *corev1.PersistentVolumeClaim, db *Database) bool {
	return claim.Spec.Resources.Requests.Storage().Cmp(db.storage()[corev1.ResourceStorage]) < 0
}

func (o *operator) growClaims(ctx context.Context, db *Database) error {
	var claims corev1.PersistentVolumeClaimList
	if err := o.listOf(ctx, db, &claims); err != nil {
		return err
	}
	for _, claim := range claims.Items {
		if !tooSmall(&claim, db) {
			continue
		}
		claim.Spec.Resources.Requests = db.storage()
		if err := o.Update(ctx, &claim); err != nil {
			return err
		}
	}
	return nil
}

func TestAResizeIsJudgedByTheStatefulSet(t *testing.T) {
	mechanism{
		file: "resize", invariant: simtest.KeepsClaims,
		setup:   oneController(uncached((*operator).reconcileResize), new(appsv1.StatefulSet), new(corev1.PersistentVolumeClaim)),
		objects: []client.Object{database(DatabaseSpec{Replicas: 1, StorageGi: 1})},
		steps:   []simtest.Step{edit(10*time.Second, func(spec *DatabaseSpec) { spec.StorageGi = 2 })},
	}.check(t)
}
