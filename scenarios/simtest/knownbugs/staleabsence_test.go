package knownbugs

import (
	"context"
	"crypto/rand"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileSoftOwned keeps a Secret that has a label in place of an owner, and deletes it when the Database is gone.
// A stale cache can lack a Database that has been created again.
func (o *operator) reconcileSoftOwned(ctx context.Context, key client.ObjectKey) error {
	var reader client.Reader = o.Client
	if o.fixed {
		reader = o.live
	}
	db := &Database{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	err := reader.Get(ctx, key, db)
	if apierrors.IsNotFound(err) {
		return o.deleteAllOf(ctx, db, new(corev1.Secret))
	}
	if err != nil {
		return err
	}
	return ensure(ctx, o, &corev1.Secret{ObjectMeta: db.unowned("-ca"), StringData: map[string]string{"key": rand.Text()}})
}

func TestAStaleAbsenceDeletesSoftOwnedSecrets(t *testing.T) {
	db := database(DatabaseSpec{})
	mechanism{
		file: "staleabsence", invariant: simtest.KeepsObjects,
		setup:   oneController((*operator).reconcileSoftOwned, new(corev1.Secret)),
		objects: []client.Object{db},
		steps:   []simtest.Step{simtest.Delete(10*time.Second, db), simtest.Create(20*time.Second, db)},
	}.check(t)
}
