package knownbugs

import (
	"context"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileLeftovers keeps the claims after a scale-down. So the claims with which it ends depend on which sizes it
// has seen.
func (o *operator) reconcileLeftovers(ctx context.Context, db *Database) error {
	set := db.statefulSet()
	if o.fixed {
		set.Spec.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{
			WhenScaled: appsv1.DeletePersistentVolumeClaimRetentionPolicyType,
		}
	}
	return o.ensureReplicas(ctx, set)
}

func TestLeftoverClaimsDependOnWhichSizesWereSeen(t *testing.T) {
	mechanism{
		file: "leftover", invariant: simtest.KeepsClaims,
		setup:   oneController(uncached((*operator).reconcileLeftovers), new(appsv1.StatefulSet)),
		objects: []client.Object{database(DatabaseSpec{Replicas: 1, StorageGi: 1})},
		steps:   []simtest.Step{scaleTo(10*time.Second, 2), scaleTo(20*time.Second, 1)},
	}.check(t)
}
