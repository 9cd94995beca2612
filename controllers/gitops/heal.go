package gitops

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// healAt returns when a commit that was synced may be applied again. Without selfHeal, which is
// the default, that is never: a later edit is reported, and stays.
func (r *syncer) healAt(last api.Sync) sim.Time {
	if !r.selfHeal {
		return sim.Never
	}
	return r.backoff.healAt(last)
}

// backoff slows down a fight with another writer. It does not end the fight.
type backoff struct {
	base, max time.Duration
	factor    int
}

// healAt returns when a commit may be applied again. The first self-heal is immediate. Later
// ones wait base, base × factor and so on after the previous sync.
func (b backoff) healAt(last api.Sync) sim.Time {
	if last.Heals == 0 {
		return 0
	}
	wait := float64(b.base)
	for n := 1; n < last.Heals && wait < float64(b.max); n++ {
		wait *= float64(b.factor)
	}
	return sim.Time(last.Finished) + time.Duration(min(wait, float64(b.max)))
}

// postpone leaves the cluster out of sync, and returns until when. It logs the reason the
// first time.
func postpone(ctx *client.Context, app api.Application, last api.Sync, due sim.Time) sim.Time {
	about, why := record.Left, "without selfHeal it syncs each commit only once"
	switch {
	case last.Failed:
		due, why = sim.Never, "its sync of that commit failed, so it waits for a new one"
	case due != sim.Never:
		about, why = record.Deferred, fmt.Sprintf("after %s it backs off for %s", record.Plural(last.Heals, "self-heal"), record.Time(due)-last.Finished)
	}
	ctx.Decline("sync-put-off", func() string { return "left the cluster out of sync: " + why })
	if !app.Status.OutOfSync {
		ctx.Remark(about, func() string {
			return fmt.Sprintf("finds the cluster OutOfSync with commit %d, but %s", last.Commit, why)
		})
	}
	return due
}
