package knownbugs

import (
	"context"
	"errors"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileRefusal refuses to scale down. So the size with which it ends depends on which earlier specs it has seen.
func (o *operator) reconcileRefusal(ctx context.Context, db *Database) error {
	set := db.statefulSet()
	if err := ensure(ctx, o, set); err != nil {
		return err
	}
	if !o.fixed && db.Spec.Replicas < *set.Spec.Replicas {
		return reconcile.TerminalError(errors.New("scaling down is not supported"))
	}
	return o.setReplicas(ctx, set, db.Spec.Replicas)
}

func TestARefusalDependsOnWhichSpecsWereSeen(t *testing.T) {
	mechanism{
		file: "refused", invariant: simtest.Converges,
		setup:   oneController(cached((*operator).reconcileRefusal), new(appsv1.StatefulSet)),
		objects: []client.Object{database(DatabaseSpec{Replicas: 1})},
		steps:   []simtest.Step{scaleTo(10*time.Second, 3), scaleTo(20*time.Second, 2)},
	}.check(t)
}
