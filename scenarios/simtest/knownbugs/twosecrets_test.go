package knownbugs

import (
	"context"
	"crypto/rand"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileCertificates creates two Secrets, and takes the first as proof of both.
func (o *operator) reconcileCertificates(ctx context.Context, db *Database) error {
	external, internal := db.secret("-tls", rand.Text()), db.secret("-tls-internal", rand.Text())
	if !o.fixed {
		if err := o.Get(ctx, client.ObjectKeyFromObject(external), new(corev1.Secret)); !apierrors.IsNotFound(err) {
			return err
		}
	}
	if err := ensure(ctx, o, external); err != nil {
		return err
	}
	return ensure(ctx, o, internal)
}

func TestTheFirstOfTwoSecretsIsTakenAsProofOfBoth(t *testing.T) {
	mechanism{
		file: "twosecrets", invariant: simtest.Converges,
		setup:   oneController(cached((*operator).reconcileCertificates), new(corev1.Secret)),
		objects: []client.Object{database(DatabaseSpec{})},
	}.check(t)
}
