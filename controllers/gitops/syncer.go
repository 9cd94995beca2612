package gitops

import (
	"errors"
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// syncer watches the cluster, and polls Git. So it knows of an edit at once,
// and of a commit only minutes later.
type syncer struct {
	apps     api.ApplicationClient
	clusters api.ClusterClient
	git      api.Repository
	period   func() time.Duration
	fetched  map[kube.Key]fetch
	// ignored keys are not compared, and spared keys are not applied.
	ignored, spared []api.SpecKey
	healAt          func(last api.Sync) sim.Time
	// answer deals with a cluster that is OutOfSync, and returns when to look at it again.
	answer func(*client.Context, api.Application, api.Cluster, api.Commit, *api.ApplicationStatus) (sim.Time, error)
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
	status.Commit, status.OutOfSync = head.Number, err != nil || head.Over(cluster.Spec).Keeping(cluster.Spec, r.ignored) != cluster.Spec

	if err = nil; status.OutOfSync && !cluster.Terminating() {
		var again sim.Time
		again, err = r.answer(ctx, app, cluster, head.Commit, &status)
		wake = min(wake, again)
	}
	if err == nil && status != app.Status {
		err = r.apps.PatchStatus(ctx, app, status)
	}
	return manager.Result{RequeueAfter: max(wake-ctx.Now(), 1)}, err
}

// autoSync applies a new commit at once, and the same one again only when a self-heal is due.
func (r *syncer) autoSync(ctx *client.Context, app api.Application, cluster api.Cluster, head api.Commit, status *api.ApplicationStatus) (sim.Time, error) {
	switch last, due := status.LastSync, r.healAt(status.LastSync); {
	case last.Commit != head.Number:
		return sim.Never, r.sync(ctx, app, cluster, head, 0, status)
	case last.Failed || due > ctx.Now():
		return putOff(ctx, app, last, due), nil
	default:
		return sim.Never, r.sync(ctx, app, cluster, head, last.Heals+1, status)
	}
}

// head returns the newest commit that it knows of, and fetches if it is time to.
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
func (r *syncer) sync(ctx *client.Context, app api.Application, cluster api.Cluster, commit api.Commit, heals int, status *api.ApplicationStatus) (err error) {
	about, what := record.Applied, "syncs"
	if heals > 0 {
		about, what = record.Healed, "self-heals to"
	}
	if cluster.UID == 0 {
		ctx.Remark(about, func() string { return fmt.Sprintf("%s commit %d: creates the cluster", what, commit.Number) })
		err = r.clusters.Create(ctx, api.Cluster{Meta: kube.Meta{Key: api.ClusterOf(&app.Meta), Labels: app.Labels}, Spec: commit.Spec})
	} else {
		spec := commit.Over(cluster.Spec).Keeping(cluster.Spec, r.spared)
		ctx.Remark(about, func() string { return fmt.Sprintf("%s commit %d: %s", what, commit.Number, spec.Since(cluster.Spec)) })
		err = r.clusters.Patch(ctx, cluster, spec)
	}
	if errors.Is(err, kube.ErrInvalid) {
		ctx.Remark(record.Left, func() string {
			return fmt.Sprintf("is refused as Invalid, and will not try commit %d again", commit.Number)
		})
	} else if err != nil {
		return err
	}
	status.OutOfSync, status.LastSync = err != nil, api.Sync{Commit: commit.Number, Finished: record.Time(ctx.Now()), Heals: heals, Failed: err != nil}
	return nil
}
