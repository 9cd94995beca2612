package postgres

import (
	"fmt"
	"math"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// restoreJob is a restore that an instance is carrying out.
type restoreJob struct {
	api.RestoreSpec
	recovery
	transfer
	// replaying is set once the backup has been downloaded. missesTarget means that the WAL will end too soon.
	replaying, missesTarget bool
}

// restores is the history of a database's restores.
type restores struct {
	// failed is the RequestedAt of the last restore that ended before its target, and failure is that event.
	failed  record.Time
	failure sim.Cause
}

func (j *restoreJob) step() string {
	if j.replaying {
		return "is replaying WAL from the archive"
	}
	return "is downloading a base backup"
}

// startRestore erases the instance's data, unless there is no backup to put in its place.
func (in *instance) startRestore(spec api.RestoreSpec) error {
	c, by := in.cluster, sim.Time(spec.To)
	if spec.Latest {
		by = sim.Never
	}
	_, found := c.archive.newest(by)
	switch {
	case in.task.verb == api.Restore:
		return nil
	case in.task.verb != "":
		return errBusy
	case c.bucket.rateFor(in, c.bucket.download) == 0:
		return errNoBucket
	case !found:
		return errNoBackup
	}
	in.container.Restart() // which archives the last of the WAL, if it can
	job := &restoreJob{RestoreSpec: spec}
	job.recovery, _ = c.archive.newest(by)
	if !spec.Latest {
		// Postgres stops at the first commit after the target, so the archive must hold one.
		target, _ := job.timeline.at(by)
		job.missesTarget = job.lastCommit() <= by
		job.to = min(job.to, max(target.wal.pos, job.backup.end))
	}
	job.transfer = transfer{left: job.backup.size, since: c.kernel.Now()}
	in.disk.directory, in.disk.wiped, in.trouble = directory{}, true, ""
	cause := in.emit("", c.kernel.Cause(), fmt.Sprintf("erases its data, and begins to download a base backup of %s", decl.RoundSize(job.backup.size)))
	in.task, c.lossCause = task{verb: api.Restore, cause: cause, restore: job}, cause
	return nil
}

func (in *instance) continueRestore(a *alarm) {
	c, job := in.cluster, in.task.restore
	rate := c.bucket.rateFor(in, c.bucket.download) // the tool waits for a bucket that is down
	if job.replaying {
		rate = min(rate, c.config.ReplayRate)
	}
	if !job.finished(a, rate) {
		return
	}
	c.markDirty()
	switch {
	case !job.replaying:
		job.replaying, job.transfer = true, transfer{left: job.to - job.backup.start, since: a.now}
		in.task.cause = in.emit("", in.task.cause, "has the base backup, and begins to replay "+decl.RoundSize(job.left)+" of WAL")
	case job.missesTarget:
		c.archive.failed, c.archive.failure = job.RequestedAt, in.emit(record.Troubled, in.task.cause, "exits, because "+string(api.TargetMissed))
		in.task, in.trouble = task{}, api.TargetMissed
	default:
		in.finishRestore(a, job)
	}
}

func (in *instance) finishRestore(a *alarm, job *restoreJob) {
	c, d := in.cluster, in.disk
	t := c.begin(job.timeline.branch(job.to, a.now), c.lastNumber+1)
	d.file, t.restored, t.isRestore = c.spec().Parameters, job.RequestedAt, true
	t.logParameters(a.now, d.file.MaxConnections)
	d.start(t, job.to+recordSize, segment)
	d.archiver = archiver{timeline: t, archived: job.to, closed: job.to, closedAt: a.now}
	if !job.Latest { // the user has chosen to give up the commits after the target
		c.expectedLosses = max(int(math.Round(c.lostFrom(t, math.Inf(1))))-c.LostWrites, c.expectedLosses)
	}
	t.cause = in.emit("", in.task.cause, fmt.Sprintf("is restored, and begins timeline %d", t.number))
	in.task = task{}
	c.kernel.SetCause(t.cause)
	in.container.Retry()
}

// DestroyData erases every disk in this region, as a failure of the storage or an attacker would. It reports whether
// there was any data.
func (c *Cluster) DestroyData() (destroyed bool) {
	c.markDirty()
	cause := c.kernel.Cause()
	for _, in := range c.instances {
		if in.disk != nil && !in.isRemote() && in.running() {
			c.kernel.SetCause(cause)
			in.container.Crash("Postgres panics, because its files are gone")
		}
	}
	for _, d := range c.disks {
		if d.timeline != nil && (c.remote == nil || d != c.remote.disk) {
			d.directory, d.wiped, destroyed = directory{}, true, true
		}
	}
	for _, in := range c.instances {
		if !in.isRemote() {
			in.task = task{}
		}
	}
	c.lossCause = cause
	return destroyed
}

// RestoreState says how far the restore that the spec asks for has got.
type RestoreState struct {
	// Serving means that clients can commit on the restored data.
	Serving bool
	// Hold is what the database is doing for it, if anything.
	Hold record.Hold
	// Failure is the event in which it ended before its target, if Failed.
	Failed  bool
	Failure sim.Cause
}

// RestoreState returns the state of a request, as of the last recompute.
func (c *Cluster) RestoreState(requestedAt record.Time) RestoreState {
	s := RestoreState{Failed: c.archive.failed == requestedAt, Failure: c.archive.failure}
	if t := c.current; t != nil && t.restored >= requestedAt {
		s.Serving, s.Hold = c.writable > 0, c.ClientBlocker().Hold
	} else if b, busy := c.restoreBlocker(); busy {
		s.Hold = b.Hold
	}
	return s
}

// restoreBlocker returns the wait for a restore that is under way, if there is one.
func (c *Cluster) restoreBlocker() (Blocker, bool) {
	if c.archive == nil || len(c.timelines) == 0 {
		return Blocker{}, false
	}
	in := c.find(func(in *instance) bool { return in.task.verb == api.Restore })
	if in == nil {
		in = c.find(func(in *instance) bool {
			t := c.timelines[len(c.timelines)-1]
			return t.isRestore && t != c.current && in.disk != nil && in.disk.timeline == t && !in.accepts() && in.present() && c.alive(in.node)
		})
		if in == nil {
			return Blocker{}, false
		}
		return blocker("restore-start", in.name, in.name+" was starting on the restored data").routine(), true
	}
	job := in.task.restore
	switch fault := c.bucket.Fault(); {
	case fault != nil:
		return blocker("bucket", bucketActor, "the restore of "+in.name+" waited for the bucket").trouble(fault.Cause), true
	case job.replaying:
		text := fmt.Sprintf("%s was replaying the %s of WAL since its base backup", in.name, decl.RoundSize(job.to-job.backup.start))
		return blocker("restore-replay", in.name, text), true
	default:
		return blocker("restore-download", in.name, fmt.Sprintf("%s was downloading a base backup of %s", in.name, decl.RoundSize(job.backup.size))), true
	}
}

// ArchiveStatus asks an instance about its archiver and the bucket.
func (g *Agents) ArchiveStatus(ctx *client.Context, name string, timeout time.Duration) (api.ArchiveStatus, error) {
	return probe(ctx, g, aboutArchive, name, timeout, (*instance).archiveStatus)
}

func (in *instance) archiveStatus() api.ArchiveStatus {
	c, d, w := in.cluster, in.disk, &in.disk.archiver
	s := api.ArchiveStatus{Failing: w.failing || c.bucket.rateFor(in, 1) == 0, BackingUp: c.archive.backup != nil, Backups: len(c.archive.backups), Unrestorable: c.archive.failed}
	if s.Backups > 0 {
		s.LastBackup = c.archive.backups[s.Backups-1].began
	}
	if r, found := c.archive.newest(sim.Never); found {
		s.Restorable, s.Earliest, s.Gaps = true, c.archive.earliest(), c.archive.gaps()
		s.Latest = min(r.lastCommit(), c.kernel.Now())
	}
	if in.task.verb == api.Restore {
		s.Restoring = in.task.restore.step()
	}
	if d.timeline != nil {
		reach, found := c.archive.reachAlong(d.timeline)
		s.Restored, s.Unbroken = d.timeline.restored, found && reach >= w.archived-1
	}
	if d.isPrimary() && w.timeline != nil {
		s.Pending = int64(d.flushed.pos - w.archived)
	}
	return s
}

// BackUp starts a base backup of a primary.
func (g *Agents) BackUp(ctx *client.Context, name string, timeout time.Duration) error {
	return g.runTool(ctx, name, timeout, api.TakeBackup, (*instance).startBackup)
}

// Restore starts to rebuild an instance from the archive.
func (g *Agents) Restore(ctx *client.Context, name string, timeout time.Duration, spec api.RestoreSpec) error {
	return g.runTool(ctx, name, timeout, api.Restore, func(in *instance) error { return in.startRestore(spec) })
}

func (g *Agents) runTool(ctx *client.Context, name string, timeout time.Duration, verb api.Verb, run func(*instance) error) error {
	return ctx.CallOutside(client.Outside{
		Call: client.Call{Verb: kube.VerbExec, Kind: api.Postgres, Name: name, Command: string(verb)}, Timeout: timeout, What: api.Command{Verb: verb},
		Serve: func() (fmt.Stringer, error) {
			in, err := g.agent(name)
			if err != nil {
				return nil, err
			}
			in.cluster.markDirty()
			return nil, run(in)
		},
	})
}
