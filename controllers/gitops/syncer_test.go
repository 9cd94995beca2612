package gitops

import (
	"testing"
	"time"

	"github.com/loopsim/loopsim/controllers/internal/controllertest"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

func TestSelfHealBackoff(t *testing.T) {
	b := backoff{base: 2 * time.Second, factor: 3, max: 5 * time.Minute}
	const finished = time.Hour
	if at := b.healAt(api.Sync{Finished: record.Time(finished)}); at > finished {
		t.Errorf("the first self-heal waits until %v, want no wait", at)
	}
	for heals, want := range map[int]time.Duration{1: 2, 2: 6, 3: 18, 5: 162, 6: 300, 1_000_000: 300} {
		if got := b.healAt(api.Sync{Heals: heals, Finished: record.Time(finished)}) - finished; got != want*time.Second {
			t.Errorf("after %d self-heals: waits %v, want %v", heals, got, want*time.Second)
		}
	}
}

func TestRetryWaitDoublesUpToThreeMinutes(t *testing.T) {
	for n, want := range map[int]time.Duration{1: 10, 2: 20, 5: 160, 6: 180, 1_000_000: 180} {
		if got := retryWait(n); got != want*time.Second {
			t.Errorf("retry %d: waits %v, want %v", n, got, want*time.Second)
		}
	}
}

// repository has commits in which commit n asks for n replicas.
type repository struct{ api.Repository }

func (repository) Fetched(n int) api.Commit {
	return api.Commit{Number: n, Spec: api.ClusterSpec{Replicas: n}}
}

// The live cluster has 9 replicas, and the head is commit 2.
func TestAutoSync(t *testing.T) {
	const now = time.Hour
	justNow, longAgo := record.Time(now-time.Second), record.Time(0)
	for _, c := range []struct {
		name     string
		selfHeal bool
		last     api.Sync
		want     int
	}{
		{"a new commit is applied", false, api.Sync{Commit: 1}, 2},
		{"drift stays without selfHeal", false, api.Sync{Commit: 2}, 9},
		{"selfHeal undoes drift", true, api.Sync{Commit: 2, Finished: justNow}, 2},
		{"selfHeal backs off", true, api.Sync{Commit: 2, Heals: 1, Finished: justNow}, 9},
		{"a new commit ignores the backoff", true, api.Sync{Commit: 1, Heals: 5, Finished: justNow}, 2},
		{"a failed commit is not self-healed", true, api.Sync{Commit: 2, Failed: true, Finished: longAgo}, 9},
		{"a pending retry blocks a newer commit", false, api.Sync{Commit: 1, Retrying: true, Retries: 1, Finished: justNow}, 9},
		{"a retry keeps its own commit", false, api.Sync{Commit: 1, Retrying: true, Retries: 1, Finished: longAgo}, 1},
	} {
		controllertest.Run(t, func(ctx *client.Context) {
			ctx.Sleep(now)
			r := &syncer{
				clusters: client.For(api.Clusters, client.Live), git: repository{},
				selfHeal: c.selfHeal, backoff: backoff{base: 2 * time.Second, factor: 3, max: 5 * time.Minute},
			}
			cluster, createErr := r.clusters.CreateAndGet(ctx, api.NewCluster(kube.Key{Namespace: "default", Name: "db"}, api.ClusterSpec{Replicas: 9}))
			status := api.ApplicationStatus{LastSync: c.last}
			r.autoSync(ctx, api.Application{}, cluster, r.git.Fetched(2), &status)
			cluster, err := r.clusters.Get(ctx, cluster.Key)
			if cluster.Spec.Replicas != c.want {
				t.Errorf("%s: got %d replicas (%v, %v), want %d", c.name, cluster.Spec.Replicas, createErr, err, c.want)
			}
		})
	}
}

func TestSyncFailsOnceNoRetryIsLeft(t *testing.T) {
	controllertest.Run(t, func(ctx *client.Context) {
		r := &syncer{retryLimit: 2}
		for retries, want := range []api.Sync{{Retries: 1, Retrying: true}, {Retries: 2, Retrying: true}, {Retries: 2, Failed: true}} {
			if got := r.failed(ctx, api.Sync{Retries: retries}, kube.ErrInvalid); got != want {
				t.Errorf("after %d retries: got %+v, want %+v", retries, got, want)
			}
		}
	})
}
