package gitops

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// never is the default: each commit is synced once, and an edit made after that
// is reported, and stays.
func never(api.Sync) sim.Time { return sim.Never }

// backoff slows a fight with another writer down. It does not end it.
type backoff struct {
	base, most time.Duration
	factor     int
}

// healAt returns when a commit may be applied again: the first time at once, and
// then base, base × factor and so on after the last.
func (b backoff) healAt(last api.Sync) sim.Time {
	if last.Heals == 0 {
		return 0
	}
	wait := float64(b.base)
	for n := 1; n < last.Heals && wait < float64(b.most); n++ {
		wait *= float64(b.factor)
	}
	return sim.Time(last.Finished) + time.Duration(min(wait, float64(b.most)))
}

// putOff leaves a difference be, and returns until when. It says why the first time.
func putOff(ctx *client.Context, app api.Application, last api.Sync, due sim.Time) sim.Time {
	about, why := record.Left, "with no selfHeal it syncs each commit only once"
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
