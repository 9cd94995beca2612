package api

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// ArchivePart is a bucket that holds the databases' WAL and base backups.
const ArchivePart Part = "archive"

// ArchiveSpec says how a database is archived. It is zero in a plant that has no bucket.
type ArchiveSpec struct {
	Enabled bool `json:"enabled"`
	// Schedule is a five-field cron expression for base backups, or empty for none.
	Schedule string `json:"schedule,omitempty"`
	// Retention is how many base backups are kept.
	Retention int `json:"retention"`
	// Timeout is archive_timeout, or zero if it is off.
	Timeout record.Time `json:"timeout,omitempty"`
}

// RestoreSpec asks for the database to be replaced with what it held at an earlier time.
type RestoreSpec struct {
	// RequestedAt identifies the request. It is zero if there has been none, and a later request has a larger value.
	RequestedAt record.Time `json:"requestedAt"`
	// To is the time to go back to, unless Latest asks for all that the archive has.
	To     record.Time `json:"to,omitempty"`
	Latest bool        `json:"latest,omitempty"`
}

func (r RestoreSpec) String() string {
	if r.Latest {
		return "the end of the archive"
	}
	return r.To.String()
}

// Archive calls the backup tool that runs beside Postgres in each Pod. Its calls are like those of a [Database].
type Archive interface {
	ArchiveStatus(ctx *client.Context, instance string, timeout time.Duration) (ArchiveStatus, error)
	// BackUp starts a base backup of a primary, and returns at once.
	BackUp(ctx *client.Context, instance string, timeout time.Duration) error
	// Restore erases the instance's data, and starts to rebuild it from the archive. It does not first check that
	// the archive reaches the target.
	Restore(ctx *client.Context, instance string, timeout time.Duration, r RestoreSpec) error
	// NextBackup returns the first time after another at which a schedule is due, or [sim.Never].
	NextBackup(schedule string, after sim.Time) sim.Time
}

// ArchiveStatus is what an instance knows of its archiver and of the bucket.
type ArchiveStatus struct {
	// Failing means that the bucket cannot be reached, or that the archiver has not yet retried since it could not.
	Failing bool
	// Pending is the bytes of WAL that the instance has written and not archived.
	Pending   int64
	BackingUp bool
	// Backups counts the base backups in the bucket. LastBackup is when the newest began.
	Backups    int
	LastBackup sim.Time
	// Restorable means that some backup can be restored. A restore can then stop at a time from Earliest, and before
	// Latest, that is not in one of the Gaps.
	Restorable       bool
	Earliest, Latest sim.Time
	Gaps             []ArchiveGap
	// Unbroken means that a backup and the archived WAL lead without a gap to the WAL that the instance has yet to archive.
	Unbroken bool
	// Restoring says which step of a restore the instance is at, if any.
	Restoring string
	// Restored and Unrestorable are the RequestedAt of the last restore that made this data, and of the last that failed here.
	Restored, Unrestorable record.Time
}

// ArchiveGap is a period that cannot be restored. It lasts from the last commit that one base backup leads to, until
// the end of the next backup.
type ArchiveGap struct{ Start, End sim.Time }

// InGap reports whether a time is in one of the gaps.
func (s ArchiveStatus) InGap(t sim.Time) bool {
	return slices.ContainsFunc(s.Gaps, func(g ArchiveGap) bool { return g.Start <= t && t < g.End })
}

func (s ArchiveStatus) String() string {
	switch {
	case s.Restoring != "":
		return s.Restoring
	case s.Failing:
		return fmt.Sprintf("archiving fails, with %s of WAL waiting", size(s.Pending))
	case !s.Restorable:
		return "no backup can be restored"
	default:
		text := fmt.Sprintf("%s; restorable from %s to %s", record.Plural(s.Backups, "backup"), record.Time(s.Earliest), record.Time(s.Latest))
		if len(s.Gaps) > 0 {
			text += ", with " + record.Plural(len(s.Gaps), "gap")
		}
		return text
	}
}

// Archive returns the client for the backup tool, or nil if the plant has no bucket.
func (s Sensors) Archive() Archive { return offered[Archive](s, ArchivePart) }
