package knownbugs

import (
	"context"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileProxy deletes the proxy's Service when the spec turns it off. A stale cache can show it off after it has
// been turned on again.
func (o *operator) reconcileProxy(ctx context.Context, db *Database) error {
	if o.fixed {
		if err := o.confirm(ctx, db); err != nil {
			return err
		}
	}
	if db.Spec.Proxy {
		return ensure(ctx, o, db.service("-proxy"))
	}
	return o.remove(ctx, db.service("-proxy"))
}

func TestAStaleOffDeletesALiveComponent(t *testing.T) {
	mechanism{
		file: "staleoff", invariant: simtest.KeepsObjects,
		setup:   oneController(cached((*operator).reconcileProxy), new(corev1.Service)),
		objects: []client.Object{database(DatabaseSpec{Proxy: true})},
		steps:   []simtest.Step{switchProxy(10*time.Second, false), switchProxy(20*time.Second, true)},
	}.check(t)
}
