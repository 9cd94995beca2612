package knownbugs

import (
	"context"
	"errors"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileTuning writes the user's configuration. It only ever creates the ConfigMap, so it counts on coming before
// reconcileDefaults.
func (o *operator) reconcileTuning(ctx context.Context, db *Database) error {
	if o.fixed {
		return o.ensureConfig(ctx, db, db.Spec.Config)
	}
	return ensure(ctx, o, db.configMap(db.Spec.Config))
}

// reconcileDefaults gives a Database an empty configuration, if it has none.
func (o *operator) reconcileDefaults(ctx context.Context, db *Database) error {
	return ensure(ctx, o, db.configMap(""))
}

func TestTwoControllersRaceToCreateAnObject(t *testing.T) {
	mechanism{
		file: "controllers", invariant: simtest.Converges, race: true,
		setup: func(fixed bool) func(ctrl.Manager) error {
			return func(mgr ctrl.Manager) error {
				o := newOperator(mgr, fixed)
				return errors.Join(
					watching(mgr, new(corev1.ConfigMap)).Named("tuning").Complete(o.reconciler(cached((*operator).reconcileTuning))),
					watching(mgr, new(corev1.ConfigMap)).Named("defaults").Complete(o.reconciler(cached((*operator).reconcileDefaults))),
				)
			}
		},
		steps: []simtest.Step{simtest.Create(time.Second, database(DatabaseSpec{Config: "max_connections=200"}))},
	}.check(t)
}
