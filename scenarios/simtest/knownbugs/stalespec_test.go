package knownbugs

import (
	"context"
	"testing"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileBudget replaces a PodDisruptionBudget that does not match the spec. A stale cache can show a mismatch
// that has long been put right.
func (o *operator) reconcileBudget(ctx context.Context, db *Database) error {
	wanted := intstr.FromInt32(db.Spec.Replicas - 1)
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: db.owned(""), Spec: policyv1.PodDisruptionBudgetSpec{
		MinAvailable: new(wanted), Selector: &metav1.LabelSelector{MatchLabels: db.labels()},
	}}
	var preconditions client.Preconditions
	if o.fixed {
		if err := o.confirm(ctx, db); err != nil {
			return err
		}
	}
	if err := ensure(ctx, o, budget); err != nil || *budget.Spec.MinAvailable == wanted {
		return err
	}
	if o.fixed { // the cached budget can be stale too
		preconditions = sameUID(budget)
	}
	return client.IgnoreNotFound(o.Delete(ctx, budget, preconditions)) // the next reconcile creates the new one
}

func TestAStaleSpecReplacesALiveObject(t *testing.T) {
	mechanism{
		file: "stalespec", invariant: simtest.KeepsObjects,
		setup:   oneController(cached((*operator).reconcileBudget), new(policyv1.PodDisruptionBudget)),
		objects: []client.Object{database(DatabaseSpec{Replicas: 2})},
		steps:   []simtest.Step{scaleTo(10*time.Second, 3)},
	}.check(t)
}
