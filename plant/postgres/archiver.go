package postgres

import (
	"cmp"
	"math"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// archiverWake is PGARCH_AUTOWAKE_INTERVAL. After a failure, the archiver tries again this often, and whenever
	// another segment is closed.
	archiverWake = time.Minute
	// batchPeriod is the least time between two uploads. Under heavy load an upload takes several segments, so that
	// the cost of a run does not grow with the bytes written.
	batchPeriod = 5 * time.Second
)

// archiver is a primary's progress in archiving one timeline. Its zero value archives nothing.
type archiver struct {
	timeline *timeline
	// The WAL up to archived is in the bucket, and the WAL up to closed is in segments that are complete.
	archived, closed float64
	closedAt         sim.Time
	// unused is the empty part of the segments that were closed early and are not archived. Each takes 16MiB on the disk.
	unused float64

	// upload carries the WAL up to uploadTo. It began at uploadAt.
	upload   transfer
	uploadTo float64
	uploadAt sim.Time

	// failing lasts from an upload that failed, at failedAt, until the next try. closedBefore is where closed was
	// when the bucket was last known to be down.
	failing      bool
	failedAt     sim.Time
	closedBefore float64
	cause        sim.Cause
	// behind means that the last upload left complete segments waiting.
	behind bool
}

// runningBackup is a base backup that has not ended.
type runningBackup struct {
	baseBackup
	transfer
	of    *instance
	run   int
	cause sim.Cause
}

// archiving is one database's archive, and the work on it.
type archiving struct {
	repository
	backup *runningBackup
	// last is the archiver that ran last, and its instance.
	last     archiver
	lastName string
	restores
}

func (c *Cluster) seedArchive() {
	c.archive = &archiving{}
	if t := c.timelines; len(t) > 0 {
		d := c.instances[0].disk
		end := d.flushed.pos
		d.archiver = archiver{timeline: t[0], archived: end, closed: end, uploadAt: -batchPeriod}
		c.archive.store(t[0], end, end)
		c.archive.backups = []baseBackup{{timeline: t[0], start: end, end: end, size: t[0].pointAt(end).rows}}
	}
}

// takeOver returns the archiver of a new timeline. A standby keeps no record of what its primary had archived, and
// starts from its own last segment. So if the old archiver was failing or behind, the archive has a gap.
func (s *archiving) takeOver(t *timeline, now sim.Time, end float64) archiver {
	from := end
	if old := &s.last; old.timeline != nil && old.timeline != t && old.timeline.version == t.version {
		if shared, related := old.timeline.shared(end, t); related && (old.failing || old.behind) {
			from = min(old.closed, shared)
		} else if related {
			from = min(old.archived, shared)
		}
	}
	return archiver{timeline: t, archived: from, closed: from, closedAt: now, uploadAt: now - batchPeriod}
}

// planArchiver closes a primary's segments and uploads them.
func (in *instance) planArchiver(a *alarm) {
	c, d, spec := in.cluster, in.disk, in.cluster.spec().Archive
	w := &d.archiver
	if !spec.Enabled {
		*w, d.padding, c.archive.last = archiver{}, 0, archiver{}
		return
	}
	if w.timeline != d.timeline {
		*w = c.archive.takeOver(d.timeline, a.now, d.flushed.pos)
	}
	if whole := math.Floor((d.flushed.pos - w.closed + 1) / segment); whole > 0 {
		w.closed = min(w.closed+whole*segment, d.flushed.pos)
		w.closedAt = min(sim.Time(record.FromSeconds(d.timeline.pointAt(w.closed).reached)), a.now)
	}
	if written := d.flushed.pos > w.closed+1; spec.Timeout > 0 && (written || d.flushed.rate > 0) && a.due(w.closedAt+sim.Time(spec.Timeout)) {
		w.closeEarly(d.flushed.pos, a.now)
		a.due(w.closedAt + sim.Time(spec.Timeout))
	}
	in.upload(a)
	d.padding = min(max(d.flushed.pos-w.archived+w.unused-d.wal().pos, 0), w.unused) // recycled segments are used first
	if d.timeline.serial >= cmp.Or(c.archive.last.timeline, d.timeline).serial {
		c.archive.last, c.archive.lastName = *w, in.name
	}
}

func (w *archiver) closeEarly(end float64, now sim.Time) {
	if end > w.closed+1 {
		w.unused += segment - math.Mod(end-w.closed, segment)
	}
	w.closed, w.closedAt = end, now
}

func (in *instance) upload(a *alarm) {
	c, d, w := in.cluster, in.disk, &in.disk.archiver
	rate := c.bucket.rateFor(in, c.bucket.upload)
	if w.uploadTo > 0 && w.upload.finished(a, rate) {
		c.archive.store(w.timeline, w.archived, w.uploadTo)
		w.unused *= (w.closed - w.uploadTo) / (w.closed - w.archived)
		w.archived, w.uploadTo = w.uploadTo, 0
		c.markDirty() // a standby or a backup may be waiting for that WAL
	}
	waiting := w.closed > w.archived+1
	switch {
	case rate == 0 && waiting:
		if !w.failing {
			w.failing, w.failedAt = true, a.now
			w.cause = in.emit(record.Troubled, c.bucketCause(in), "cannot archive its WAL, so it keeps all of it")
		}
		w.uploadTo, w.closedBefore = 0, w.closed
		return
	case w.uploadTo > 0:
		return
	case !waiting:
		w.behind = false
	case w.failing && w.closed <= w.closedBefore && !a.tick(w.failedAt, archiverWake):
	case !a.due(w.uploadAt + batchPeriod):
		return
	default:
		if w.failing {
			w.failing = false
			in.emit("", c.trigger, "archives its WAL again, with "+decl.RoundSize(w.closed-w.archived)+" to catch up")
		}
		w.uploadTo, w.uploadAt = min(w.closed, w.archived+math.Ceil(rate*batchPeriod.Seconds()/segment)*segment), a.now
		if behind := w.uploadTo < w.closed; behind != w.behind {
			w.behind, w.cause = behind, cmp.Or(c.bucketCause(in), w.cause, c.loadCause)
		}
		w.upload = transfer{left: max(w.uploadTo-w.archived, 1), since: a.now}
		w.upload.finished(a, rate)
		return
	}
	a.whenGapCloses(w.closed+segment-d.flushed.pos, d.flushed.rate)
}

// bucketCause returns the event that slowed the bucket, or that cut an instance off from it.
func (c *Cluster) bucketCause(in *instance) sim.Cause {
	if f := c.bucket.Fault(); f != nil {
		return f.Cause
	}
	cause, _ := c.cuts.Between(in.node, network.Clients)
	return cause
}

// flushArchiver is what a clean shutdown does: it closes the last segment, and waits for the archiver. The model
// does not wait for one that is failing or behind.
func (in *instance) flushArchiver() {
	c, d, w := in.cluster, in.disk, &in.disk.archiver
	if w.timeline == d.timeline && !w.behind && c.bucket.rateFor(in, c.bucket.upload) > 0 {
		c.archive.store(w.timeline, w.archived, d.flushed.pos)
		*w = archiver{timeline: w.timeline, archived: d.flushed.pos, closed: d.flushed.pos, closedAt: c.kernel.Now()}
		d.padding, c.archive.last = 0, *w
	}
}

func (in *instance) startBackup() error {
	c, d := in.cluster, in.disk
	switch {
	case !in.up:
		return errDown
	case d.standby:
		return errNotPrimary
	case c.archive.backup != nil:
		return nil
	case !c.spec().Archive.Enabled:
		return errNoArchiving
	case c.bucket.rateFor(in, c.bucket.upload) == 0:
		return errNoBucket
	}
	b := baseBackup{timeline: d.timeline, start: d.flushed.pos, size: d.timeline.pointAt(d.flushed.pos).rows, began: c.kernel.Now()}
	cause := c.emitOfBackup(in, "", c.kernel.Cause(), "begins a base backup of "+decl.RoundSize(b.size))
	c.archive.backup = &runningBackup{baseBackup: b, transfer: transfer{left: b.size, since: b.began}, of: in, run: in.run, cause: cause}
	return nil
}

// emitOfBackup is like [instance.emit], but a backup is not the cause of what happens to the instance next.
func (c *Cluster) emitOfBackup(in *instance, why record.Reason, cause sim.Cause, text string) sim.Cause {
	return c.emit(record.Event{Actor: instanceActor, Kind: api.Pods.Name, Name: in.name, Reason: why, Text: text}, cause)
}

// updateBackup copies the tables, closes the segment as pg_backup_stop does, and waits until that is archived.
func (c *Cluster) updateBackup(a *alarm) {
	b := c.archive.backup
	if b == nil {
		return
	}
	in, rate := b.of, c.bucket.rateFor(b.of, c.bucket.upload)
	switch w := &in.disk.archiver; {
	case !in.isPrimary() || in.run != b.run || rate == 0 || !c.spec().Archive.Enabled:
		c.archive.backup = nil
		c.emitOfBackup(in, record.Troubled, c.trigger, "abandons its base backup")
	case b.ended == 0:
		if b.finished(a, rate) && w.timeline == b.timeline {
			b.end, b.ended = in.disk.flushed.pos, a.now
			w.closeEarly(b.end, a.now)
		}
	case w.archived >= b.end-1:
		c.archive.backup = nil
		c.archive.add(b.baseBackup, c.spec().Archive.Retention)
		c.emitOfBackup(in, "", b.cause, "completes its base backup")
	}
}

// Archived is the state of a database's archive, for an observer.
type Archived struct {
	// AtRisk is the commits since time 0 that a restore could not bring back.
	AtRisk record.Ramp
	// Waiting is the bytes of WAL that the primary has not archived.
	Waiting record.Ramp
	// From names the instance that archives, if one does.
	From           string
	Backups, Taken int
	BackingUp      bool
	// Problem says why a restore could not reach the primary's recent commits, or is empty. Cause is the event behind it.
	Problem ArchiveProblem
	Cause   sim.Cause
}

// ArchiveProblem is what is wrong with an archive.
type ArchiveProblem string

// The problems of an archive.
const (
	ArchiveFailing ArchiveProblem = "the bucket cannot be reached"
	ArchiveBehind  ArchiveProblem = "WAL is written faster than it is uploaded"
	ArchiveBroken  ArchiveProblem = "no backup leads to the present without a gap"
	ArchiveOff     ArchiveProblem = "archiving is off"
)

// Archived returns the state of the archive, as of the last recompute.
func (c *Cluster) Archived() Archived {
	s, t := c.archive, c.current
	v := Archived{Backups: len(s.backups), Taken: s.taken, BackingUp: s.backup != nil}
	if t == nil || c.deleted {
		return v
	}
	end, _ := t.at(c.kernel.Now())
	reach, found := s.reachAlong(t)
	v.AtRisk = end.commits.ramp()
	if found {
		v.AtRisk.Value = max(end.commits.pos-t.pointAt(reach).commits, 0)
	}
	w := &s.last
	if in := c.instanceNamed(s.lastName); in != nil && in.disk != nil && in.disk.archiver.timeline != nil && in.disk.isPrimary() {
		v.Waiting = in.disk.flushed.plus(-w.archived).ramp()
		if in.up {
			v.From = in.name
		}
	}
	switch {
	case !c.spec().Archive.Enabled:
		v.Problem = ArchiveOff
	case w.failing:
		v.Problem, v.Cause = ArchiveFailing, w.cause
	case w.behind:
		v.Problem, v.Cause = ArchiveBehind, w.cause
	case w.timeline == t && (!found || reach < w.archived-1):
		v.Problem, v.Cause = ArchiveBroken, t.cause
	}
	return v
}

// reachAlong returns the furthest position of a timeline that can be restored.
func (r *repository) reachAlong(t *timeline) (pos float64, found bool) {
	for i := len(r.backups) - 1; i >= 0 && !found; i-- {
		pos, found = r.reachOf(&r.backups[i], t)
	}
	return pos, found
}
