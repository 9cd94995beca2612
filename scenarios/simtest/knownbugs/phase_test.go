package knownbugs

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcilePhase sets a Database up once. It takes any phase as proof that this is done, even the one that it writes
// before it begins.
func (o *operator) reconcilePhase(ctx context.Context, db *Database) error {
	done := db.Status.Phase != ""
	if o.fixed {
		done = db.Status.Phase == "Running"
	}
	if done {
		return nil
	}
	if err := o.setPhase(ctx, db, "Starting"); err != nil {
		return err
	}
	if err := ensure(ctx, o, db.service("")); err != nil {
		return err
	}
	return o.setPhase(ctx, db, "Running")
}

func TestASetUpThatHasStartedIsTakenAsDone(t *testing.T) {
	mechanism{
		file: "phase", invariant: simtest.Converges,
		setup:   oneController(cached((*operator).reconcilePhase), new(corev1.Service)),
		objects: []client.Object{database(DatabaseSpec{})},
	}.check(t)
}
