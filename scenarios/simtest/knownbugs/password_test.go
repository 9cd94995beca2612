package knownbugs

import (
	"context"
	"crypto/rand"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcilePassword puts one password in two Secrets. If it stops between them, the next reconcile generates another.
func (o *operator) reconcilePassword(ctx context.Context, db *Database) error {
	password := rand.Text()
	server := db.secret("-server", password)
	if err := ensure(ctx, o, server); err != nil {
		return err
	}
	if o.fixed {
		password = string(server.Data["key"])
	}
	return ensure(ctx, o, db.secret("-client", password))
}

func TestAPasswordIsGeneratedTwice(t *testing.T) {
	mechanism{
		file: "password", invariant: simtest.CopiesMatch,
		setup:   oneController(cached((*operator).reconcilePassword), new(corev1.Secret)),
		objects: []client.Object{database(DatabaseSpec{})},
	}.check(t)
}
