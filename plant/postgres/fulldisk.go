package postgres

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// pageSize is the least by which a table grows.
	pageSize = 8 * decl.KiB
	// recoveryTime is how long the postmaster takes to restart its processes after a
	// checkpoint has panicked. Real servers took between 0.1 s and 0.3 s.
	recoveryTime = 200 * time.Millisecond
)

// shortage is the kind of write that Postgres had no room for on a full disk.
type shortage int

const (
	noShortage shortage = iota
	// forInserts is a primary that cannot extend its tables. It recycles its WAL, so it stays up.
	forInserts
	// forRecovery is a server that needs a new WAL segment, or a standby that needs a new page.
	// It stops, and each start fails at the same place in recovery.
	forRecovery
)

func (d *disk) lacksRoom(s shortage) bool { return d.shortage == s && d.full() }

// refusesInserts reports whether the instance is a running primary whose tables have filled its disk.
func (in *instance) refusesInserts() bool { return in.isPrimary() && in.disk.lacksRoom(forInserts) }

// updateShortage clears a shortage when the disk has room again, and finishes crash recovery when it is due.
func (in *instance) updateShortage(a *alarm) {
	if d := in.disk; d.shortage != noShortage && !d.full() {
		if d.shortage == forInserts && in.isPrimary() {
			in.cluster.clientCause = in.emit("", in.cluster.trigger, "has room for inserts again")
		}
		d.shortage = noShortage
	}
	if in.recovering && a.due(in.recoveredAt) {
		in.recovering, in.trouble = false, ""
		in.up, in.run, in.fencing = true, in.run+1, fencing{fenced: true}
		in.emit("", in.cause, "has finished crash recovery, and accepts connections")
	}
}

// planRoom sets the alarm for when the disk will be full. If the disk is already full, it makes Postgres fail as a
// real server would.
func (in *instance) planRoom(a *alarm) {
	d := in.disk
	wanted := d.wanted()
	room := d.size - wanted.pos
	if d.standby {
		// A standby can hold exactly what fills a primary's disk of the same size.
		// It fails only when it needs a page more.
		room += pageSize
	}
	if in.isRemote() {
		return
	}
	a.whenGapCloses(room, wanted.rate)
	switch {
	case room > 1, !d.standby && wanted.rate <= 0 && d.padding == 0:
	case d.wal().rate > 0, d.padding > 0:
		in.reportFull("cannot write WAL, because its disk is full")
		d.shortage = forRecovery
		in.container.Crash("Postgres panics")
	case d.standby:
		in.reportFull("cannot extend a table to replay its WAL, because its disk is full")
		d.shortage = forRecovery
		in.container.Crash("Postgres exits")
	case d.shortage != forInserts:
		in.reportFull("cannot extend its tables, because its disk is full: inserts fail, but reads still work")
		d.shortage, in.cluster.clientCause = forInserts, in.cause
		in.cluster.markDirty()
	}
}

// panicAtCheckpoint drops every connection, because a checkpoint must write a small
// file and cannot. The postmaster survives and runs crash recovery, so the container
// does not restart, and the settings in effect stay as they are.
func (in *instance) panicAtCheckpoint(now sim.Time) {
	in.cluster.kernel.SetCause(in.emit(record.Troubled, in.cause, "panics at a checkpoint, because its disk is full"))
	in.Halt(false)
	in.trouble, in.recovering, in.recoveredAt = api.DiskFull, true, now+recoveryTime+in.replayTime()
}

// reportFull records what failed on a full disk, and the violation with its likely reason.
func (in *instance) reportFull(failure string) {
	c, d := in.cluster, in.disk
	full, cause := FullDisk{Instance: in.name}, c.loadCause
	detail := fmt.Sprintf("the %s disk of %s is full", decl.RoundSize(d.size), in.name)
	if wal := d.wal().pos + d.padding; wal > float64(in.settings.MaxWALSize)+d.size/10 {
		retainedBy := "the next checkpoint would have freed"
		if d.replayed.pos <= d.oldest.pos+negligibleWAL {
			retainedBy = in.name + " had not yet replayed"
		}
		for _, s := range d.slots {
			if !s.lost && s.pos <= d.oldest.pos+negligibleWAL {
				retainedBy, cause = "the slot of "+s.name+" held", c.causeOf(s.name)
			}
		}
		if w := &d.archiver; w.timeline != nil && (w.archived <= d.oldest.pos+negligibleWAL || d.padding > 0) {
			retainedBy, cause = "had not been archived", w.cause
		}
		full.WAL = fmt.Sprintf("%s of it was WAL that %s", decl.RoundSize(wal), retainedBy)
		detail += ": " + full.WAL
	}
	switch now := c.kernel.Now(); {
	case d.volume == nil:
		full.Volume = "an ephemeral disk cannot grow"
	case d.volume.Failures > 1:
		full.Volume = "its resize kept failing"
	case d.volume.Failures == 1:
		full.Volume = "its resize had failed once"
	case d.volume.Resizing():
		full.Volume = "its resize began too late to finish"
	case d.volume.NextResize() > now:
		full.Volume = "the provider did not allow a resize for another " + record.Time(d.volume.NextResize()-now).String()
	}
	if full.Volume != "" {
		detail += "; " + full.Volume
	}
	full.Cause = in.emit(record.Troubled, cause, failure)
	if c.firstFull == nil {
		c.firstFull = &full
	}
	c.kernel.SetCause(full.Cause)
	c.recordViolation(DiskNotFull, detail)
}
