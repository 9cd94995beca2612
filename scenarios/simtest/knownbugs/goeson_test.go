package knownbugs

import (
	"context"
	"crypto/rand"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileRegistration registers a Database in a ConfigMap that its finalizer deletes. It goes on after it has
// removed the finalizer. If the garbage collector has taken the Secret by then, it sets the Database up again.
func (o *operator) reconcileRegistration(ctx context.Context, db *Database) error {
	registration := &corev1.ConfigMap{ObjectMeta: db.unowned("-registration")}
	if db.DeletionTimestamp != nil {
		if err := o.Delete(ctx, registration); client.IgnoreNotFound(err) != nil {
			return err
		}
		if err := o.removeFinalizer(ctx, db); err != nil || o.fixed {
			return err
		}
	} else if err := o.addFinalizer(ctx, db); err != nil {
		return err
	}
	// The Secret is created last, so it shows that the set-up is complete.
	login := db.secret("-login", rand.Text())
	if err := o.live.Get(ctx, client.ObjectKeyFromObject(login), new(corev1.Secret)); !apierrors.IsNotFound(err) {
		return err
	}
	if err := o.Create(ctx, registration); client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	return o.Create(ctx, login)
}

func TestAReconcileGoesOnAfterRemovingItsFinalizer(t *testing.T) {
	db := database(DatabaseSpec{})
	mechanism{
		file: "goeson", invariant: simtest.Converges,
		setup:   oneController(uncached((*operator).reconcileRegistration), new(corev1.Secret)),
		objects: []client.Object{db},
		steps:   []simtest.Step{simtest.Delete(10*time.Second, db)},
	}.check(t)
}
