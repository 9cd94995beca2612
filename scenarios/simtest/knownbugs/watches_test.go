package knownbugs

import (
	"context"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileTLS needs the user's Secret, and gives up if the cache lacks it. The Secret is created before the Database,
// but their events come through separate watches.
func (o *operator) reconcileTLS(ctx context.Context, db *Database) error {
	if db.Status.Phase != "" {
		return nil
	}
	err := o.Get(ctx, client.ObjectKey{Namespace: db.Namespace, Name: db.Spec.TLSSecret}, new(corev1.Secret))
	if apierrors.IsNotFound(err) && !o.fixed {
		return o.setPhase(ctx, db, "Failed")
	}
	if err != nil {
		return err
	}
	return o.setPhase(ctx, db, "Running")
}

func TestOneWatchOvertakesAnother(t *testing.T) {
	mechanism{
		file: "watches", invariant: simtest.Converges, race: true,
		setup: oneController(cached((*operator).reconcileTLS), new(corev1.Secret)),
		steps: []simtest.Step{
			simtest.Create(time.Second, &corev1.Secret{ObjectMeta: named("tls")}),
			simtest.Create(time.Second, database(DatabaseSpec{TLSSecret: "tls"})),
		},
	}.check(t)
}
