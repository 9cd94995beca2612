package operator

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// backup reports whether WAL reaches the bucket, and takes base backups. If the spec asks for a restore, it does that instead.
func (r *operator) backup(ctx *client.Context, s snapshot) outcome {
	if r.archive == nil || !s.primary().answered || s.Spec.Follower {
		return outcome{}
	}
	a, err := r.archive.ArchiveStatus(ctx, s.Status.Primary, r.probeTimeout)
	switch {
	case err != nil: // as with a probe, no answer means unknown
		return wait(later)
	case s.needsRestore():
		return r.restore(ctx, s, a)
	case !s.Spec.Archive.Enabled:
		return reportArchiving("archiving is off")
	case a.Failing: // an error would only add a backoff, and nothing here can repair the bucket
		return reportArchiving("the bucket cannot be reached")
	case !s.settled():
		return outcome{}
	}
	// After a gap in the WAL, such as a failover leaves while the bucket is down, no older backup leads to the present.
	done, due := reportArchiving(""), r.archive.NextBackup(s.Spec.Archive.Schedule, a.LastBackup)
	switch {
	case a.BackingUp:
	case !a.Unbroken || due <= s.now:
		done.err = r.archive.BackUp(ctx, s.Status.Primary, r.probeTimeout)
	case due != sim.Never:
		done.merge(wait(max(due-ctx.Now(), atOnce)))
	}
	return done
}

func reportArchiving(problem string) outcome {
	return editStatus(func(status *api.ClusterStatus) { status.Conditions.Archiving = api.Unless(problem) })
}

func (s snapshot) needsRestore() bool { return s.Spec.Restore.RequestedAt > s.Status.RestoreEnded }

// restore rebuilds the primary from the archive. The standbys then find that they have diverged or have no data,
// and the role step rewinds or clones them. Its progress is read from the instance, so a crash loses nothing.
func (r *operator) restore(ctx *client.Context, s snapshot, a api.ArchiveStatus) outcome {
	want, primary := s.Spec.Restore, s.primary()
	tooLate := !want.Latest && sim.Time(want.To) >= a.Latest
	switch {
	case a.Restored >= want.RequestedAt:
		return s.endRestore("")
	case a.Restoring != "":
		return s.restoring(primary.name + " " + a.Restoring)
	case a.Unrestorable == want.RequestedAt:
		return s.endRestore("the archive ended before the target")
	case a.Failing:
		return reportRestore("it waits for the bucket")
	// A restore erases the data before it finds out how far the archive reaches, so check that first.
	case !a.Restorable:
		return s.endRestore("the archive has no usable base backup")
	case !want.Latest && sim.Time(want.To) < a.Earliest:
		return s.endRestore(fmt.Sprintf("the target is %s before the end of the oldest base backup", record.Time(a.Earliest)-want.To))
	// A target within an outage can be reached only after the next commit, which comes when the failover is over.
	case tooLate && primary.Up && (a.Pending > 0 || s.recovering()) && want.To < want.RequestedAt && s.Spec.Archive.Timeout > 0:
		return reportRestore("it waits for the WAL up to the target to be archived")
	case tooLate:
		return s.endRestore(fmt.Sprintf("the archive ends %s before the target", want.To-record.Time(a.Latest)))
	case !want.Latest && a.InGap(sim.Time(want.To)):
		return s.endRestore("the target is in a gap in the archive")
	case s.Status.Failover.Phase == api.Promoting || primary.Busy != "":
		return reportRestore("it waits for " + primary.name)
	}
	err := r.confirm(ctx, s) // a stale status could repeat a restore that has failed, or erase a former primary
	if err == nil {
		err = r.archive.Restore(ctx, primary.name, r.probeTimeout, want)
	}
	if err != nil {
		return result(err)
	}
	return s.restoring(primary.name + " is starting to restore")
}

// recovering reports whether a failover is in progress, or some instance has yet to follow the primary.
func (s snapshot) recovering() bool {
	return !s.settled() || slices.ContainsFunc(s.instances, func(in instance) bool {
		return s.wanted(in) && in.name != s.Status.Primary && !in.Streaming
	})
}

// restoring records that the restore has begun, which keeps a failover from going back to the standbys' older data.
func (s snapshot) restoring(progress string) outcome {
	done := reportRestore(progress)
	done.merge(editStatus(func(status *api.ClusterStatus) { status.RestoreBegun = s.Spec.Restore.RequestedAt }))
	return done
}

func reportRestore(progress string) outcome {
	done := editStatus(func(status *api.ClusterStatus) { status.Conditions.Restored = api.Unless(progress) })
	done.merge(wait(later))
	return done
}

// endRestore records that the restore has succeeded, or else why it has failed.
func (s snapshot) endRestore(failure string) outcome {
	return editStatus(func(status *api.ClusterStatus) {
		status.RestoreEnded, status.Conditions.Restored = s.Spec.Restore.RequestedAt, api.Unless(failure)
		if failure == "" { // the primary is still starting, and must not be taken for failed
			status.RestoreBegun, status.RestartedAt = status.RestoreEnded, cmp.Or(status.RestartedAt, record.Time(s.now))
		} else if status.RestoreBegun == status.RestoreEnded { // the standbys have the only data that is left
			status.RestoreBegun = 0
		}
	})
}
