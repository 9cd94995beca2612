package knownbugs

import (
	"context"
	"testing"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// reconcileProxyStatus reports the proxy in a part of the status that it allocates only for a new Database, and
// clears when the proxy is turned off.
func (o *operator) reconcileProxyStatus(ctx context.Context, db *Database) error {
	if db.Status.Phase == "" || o.fixed && db.Status.Proxy == nil {
		db.Status.Proxy = new(ProxyStatus)
	}
	if db.Spec.Proxy {
		db.Status.Proxy.Service = db.Name + "-proxy"
	} else {
		db.Status.Proxy = nil
	}
	return o.setPhase(ctx, db, "Running")
}

func TestAToggleDereferencesNil(t *testing.T) {
	mechanism{
		file: "niltoggle", invariant: simtest.NoPanic, needsNoFault: true,
		setup:   oneController(cached((*operator).reconcileProxyStatus)),
		objects: []client.Object{database(DatabaseSpec{Proxy: true})},
		steps:   []simtest.Step{switchProxy(10*time.Second, false), switchProxy(20*time.Second, true)},
	}.check(t)
}
