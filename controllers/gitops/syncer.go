package gitops

import (
	"cmp"
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// syncer watches the cluster, and polls Git. So it sees an edit at once, but a commit only
// minutes later.
type syncer struct {
	apps     api.ApplicationClient
	clusters api.ClusterClient
	git      api.Repository
	period   func() time.Duration
	fetched  map[kube.Key]fetch
	// ignored keys are not compared, and preserved keys are not applied.
	ignored, preserved  []api.SpecKey
	automated, selfHeal bool
	backoff             backoff
	retryLimit          int
}

type fetch struct {
	api.Commit
	next sim.Time
}

func (r *syncer) Reconcile(ctx *client.Context, key kube.Key) (manager.Result, error) {
	app, err := r.apps.Get(ctx, key)
	if err != nil {
		return manager.Result{}, kube.IgnoreNotFound(err)
	}
	head, err := r.head(ctx, key)
	if err != nil {
		return manager.Result{}, err
	}
	cluster, err := r.clusters.Get(ctx, api.ClusterOf(&app.Meta))
	if kube.IgnoreNotFound(err) != nil {
		return manager.Result{}, err
	}
	status, wake := app.Status, head.next
	status.Commit, status.OutOfSync = head.Number, err != nil || r.differs(head.Commit, cluster.Spec)

	if (status.OutOfSync || status.LastSync.Retrying) && !cluster.Terminating() {
		if r.automated {
			next := r.autoSync(ctx, app, cluster, head.Commit, &status)
			wake = min(wake, next)
		} else {
			alertOnly(ctx, app, head.Commit)
		}
	}
	if status != app.Status {
		if err := r.apps.PatchStatus(ctx, app, status); err != nil {
			return manager.Result{}, err
		}
	}
	return manager.Result{RequeueAfter: max(wake-ctx.Now(), 1)}, nil
}

func (r *syncer) differs(commit api.Commit, live api.ClusterSpec) bool {
	return commit.Over(live).Keeping(live, r.ignored) != live
}

// autoSync applies a new commit at once, and applies the same commit again only when a retry
// or a self-heal is due. A sync that is being retried keeps its commit, and blocks any newer
// commit. It returns when to reconcile again.
func (r *syncer) autoSync(ctx *client.Context, app api.Application, cluster api.Cluster, head api.Commit, status *api.ApplicationStatus) sim.Time {
	last, next := status.LastSync, api.Sync{Commit: head.Number}
	switch due := r.healAt(last); {
	case last.Retrying && retryAt(last) > ctx.Now():
		ctx.Decline("sync-retry", func() string { return "waited to retry a sync that had failed" })
		return retryAt(last)
	case last.Retrying:
		next = api.Sync{Commit: last.Commit, Heals: last.Heals, Retries: last.Retries}
	case last.Commit != head.Number:
	case last.Failed || due > ctx.Now():
		return postpone(ctx, app, last, due)
	default:
		next.Heals = last.Heals + 1
	}
	err := r.sync(ctx, app, cluster, next)
	next.Finished = record.Time(ctx.Now())
	if err != nil {
		next = r.failed(ctx, next, err)
	} else {
		status.OutOfSync = next.Commit != head.Number
	}
	status.LastSync = next
	if next.Commit != head.Number && !next.Retrying {
		return ctx.Now()
	}
	return retryAt(next)
}

// head returns the newest known commit, after a fetch if one is due.
func (r *syncer) head(ctx *client.Context, app kube.Key) (fetch, error) {
	if ctx.Now() >= r.fetched[app].next {
		commit, err := r.git.Fetch(ctx)
		if err != nil {
			return fetch{}, err
		}
		r.fetched[app] = fetch{commit, ctx.Now() + r.period()}
	}
	return r.fetched[app], nil
}

// sync applies the whole manifest, and not just what the commit changed.
func (r *syncer) sync(ctx *client.Context, app api.Application, cluster api.Cluster, attempt api.Sync) error {
	commit := r.git.Fetched(attempt.Commit)
	about, what := remarkApplied, "syncs"
	if attempt.Heals > 0 {
		about, what = remarkHealed, "self-heals to"
	}
	if cluster.UID == 0 {
		ctx.Remark(about, func() string { return fmt.Sprintf("%s commit %d: creates the cluster", what, commit.Number) })
		return r.clusters.Create(ctx, api.Cluster{Meta: kube.Meta{Key: api.ClusterOf(&app.Meta), Labels: app.Labels}, Spec: commit.Spec})
	}
	spec := commit.Over(cluster.Spec).Keeping(cluster.Spec, r.preserved)
	remark := ctx.Remark
	if attempt.Heals > 0 {
		remark = ctx.RemarkSafeguard
	}
	remark(about, func() string {
		return fmt.Sprintf("%s commit %d: %s", what, commit.Number, cmp.Or(spec.Since(cluster.Spec), "nothing differs"))
	})
	return r.clusters.Patch(ctx, cluster, spec)
}
