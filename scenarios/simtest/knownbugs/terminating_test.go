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

// reconcileTerminating deletes the claim of a Pod that a scale-down removes, but only while it sees that Pod
// terminating.
func (o *operator) reconcileTerminating(ctx context.Context, db *Database) error {
	set := db.statefulSet()
	if err := o.ensureReplicas(ctx, set); err != nil {
		return err
	}
	if o.fixed {
		return o.deleteSurplusClaims(ctx, db, set)
	}
	var pods corev1.PodList
	if err := o.listOf(ctx, db, &pods); err != nil {
		return err
	}
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil || ordinal(pod.Name) < db.Spec.Replicas {
			continue
		}
		if err := o.remove(ctx, db.claimOf(pod.Name)); err != nil {
			return err
		}
	}
	return nil
}

func TestAClaimIsDeletedOnlyIfItsPodIsSeenTerminating(t *testing.T) {
	mechanism{
		file: "terminating", invariant: simtest.KeepsClaims,
		setup:   oneController(uncached((*operator).reconcileTerminating), new(appsv1.StatefulSet), new(corev1.Pod), new(corev1.PersistentVolumeClaim)),
		objects: []client.Object{database(DatabaseSpec{Replicas: 2, StorageGi: 1})},
		steps:   []simtest.Step{scaleTo(10*time.Second, 1)},
	}.check(t)
}
