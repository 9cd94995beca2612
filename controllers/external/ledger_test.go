package external

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/loopsim/loopsim/controllers/internal/controllertest"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// newLedgers creates a cluster, and returns the store of its balancer's ledger.
func newLedgers(ctx *client.Context, t *testing.T) (inStatus, api.Cluster) {
	t.Helper()
	clusters := client.For(api.Clusters, client.Live)
	cluster, err := clusters.CreateAndGet(ctx, api.NewCluster(kube.Key{Namespace: "default", Name: "db"}, api.ClusterSpec{Replicas: 1}))
	if err != nil {
		t.Error(err)
	}
	return inStatus{clusters, func(s *api.CloudStatus) *api.Ledger { return &s.Balancer }}, cluster
}

func TestStaleCopyCannotMarkAStepAgain(t *testing.T) {
	controllertest.Run(t, func(ctx *client.Context) {
		ledgers, cluster := newLedgers(ctx, t)
		first, stale := newReconciliation(ctx, cluster, ledgers), newReconciliation(ctx, cluster, ledgers)
		firstErr := first.mark(&first.ledger.Steps[0])
		staleErr := stale.mark(&stale.ledger.Steps[0])
		if firstErr != nil || !errors.Is(staleErr, kube.ErrConflict) {
			t.Errorf("got %v and %v, want success and a Conflict", firstErr, staleErr)
		}
		if state := stale.ledger.Steps[0].State; state != api.StepNew {
			t.Errorf("the refused mark left the step %q", state)
		}
	})
}

func TestSaveKeepsOtherControllersLedgers(t *testing.T) {
	controllertest.Run(t, func(ctx *client.Context) {
		balancer, cluster := newLedgers(ctx, t)
		stack := inStatus{balancer.clusters, func(s *api.CloudStatus) *api.Ledger { return &s.Stack }}
		a, b := newReconciliation(ctx, cluster, balancer), newReconciliation(ctx, cluster, stack)
		a.ledger.Steps[0].ID, b.ledger.Steps[0].ID = "balancer-1", "network-1"
		saveErr := errors.Join(a.save(), b.save())
		stored, err := balancer.clusters.Get(ctx, cluster.Key)
		if got := stored.Status.InCloud(); got.Balancer != a.ledger || got.Stack != b.ledger {
			t.Errorf("the status has %+v (%v, %v), want both ledgers", got, saveErr, err)
		}
	})
}

// The first reconcile's call fails with an outage, and a second reconcile follows.
func TestOnceStrategies(t *testing.T) {
	for _, c := range []struct {
		name string
		once onceStrategy
		// landed means that the first call took effect, and visible that a search finds it.
		landed, visible bool
		want            int
	}{
		{"a token survives a lost reply", withToken{}, true, false, 1},
		{"a token survives a lost request", withToken{}, false, false, 1},
		{"act-first duplicates after a lost reply", actFirst{}, true, true, 2},
		{"mark-first never retries a lost request", markFirst{}, false, false, 0},
		{"two-phase finds the first resource", twoPhase{time.Second}, true, true, 1},
		{"two-phase retries a lost request", twoPhase{time.Second}, false, false, 1},
		{"two-phase waits for reads that lag", twoPhase{time.Hour}, true, false, 1},
		{"two-phase duplicates if reads lag beyond tagWait", twoPhase{time.Second}, true, false, 2},
	} {
		controllertest.Run(t, func(ctx *client.Context) {
			ledgers, cluster := newLedgers(ctx, t)
			var tokens []string // one for each resource that exists
			for _, fails := range []bool{true, false} {
				current, err := ledgers.clusters.Get(ctx, cluster.Key)
				if err != nil {
					t.Error(err)
				}
				rec := newReconciliation(ctx, current, ledgers)
				create := func(token string) (api.CloudID, error) {
					if (!fails || c.landed) && (token == "" || !slices.Contains(tokens, token)) {
						tokens = append(tokens, token)
					}
					if fails {
						return "", errOutage
					}
					return "id", nil
				}
				find := func() (api.CloudID, error) {
					if c.visible {
						return "id", nil
					}
					return "", nil
				}
				_, _ = c.once.do(rec, &rec.ledger.Steps[0], call{token: "token", make: create, find: find}) // only the effect matters
				ctx.Sleep(time.Minute)
			}
			if len(tokens) != c.want {
				t.Errorf("%s: %d resources exist, want %d", c.name, len(tokens), c.want)
			}
		})
	}
}
