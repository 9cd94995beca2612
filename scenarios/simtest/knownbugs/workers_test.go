package knownbugs

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileReplica gives a primary a Service, and points a replica at its source's. If another worker has yet to
// create that, it sets the replica up to stand alone.
func (o *operator) reconcileReplica(ctx context.Context, db *Database) error {
	if db.Spec.Source == "" {
		return ensure(ctx, o, db.service(""))
	}
	err := o.live.Get(ctx, client.ObjectKey{Namespace: db.Namespace, Name: db.Spec.Source}, new(corev1.Service))
	if apierrors.IsNotFound(err) && !o.fixed {
		return ensure(ctx, o, db.configMap("standalone"))
	}
	if err != nil {
		return err
	}
	return ensure(ctx, o, db.configMap("primary="+db.Spec.Source))
}

func TestOneWorkerReadsWhatAnotherIsWriting(t *testing.T) {
	mechanism{
		file: "workers", invariant: simtest.Converges, race: true,
		setup: func(fixed bool) func(ctrl.Manager) error {
			return func(mgr ctrl.Manager) error {
				return watching(mgr, new(corev1.Service), new(corev1.ConfigMap)).WithOptions(controller.Options{MaxConcurrentReconciles: 2}).
					Complete(newOperator(mgr, fixed).reconciler(cached((*operator).reconcileReplica)))
			}
		},
		objects: []client.Object{database(DatabaseSpec{}), &Database{ObjectMeta: named("replica"), Spec: DatabaseSpec{Source: "db"}}},
	}.check(t)
}
