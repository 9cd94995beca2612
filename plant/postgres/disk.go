package postgres

import (
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// A new database has this much in its tables, and one segment of WAL.
	emptySize, segment = 40 * decl.MiB, 16 * decl.MiB
	// negligibleWAL is too little WAL to trigger a checkpoint, or for a standby to miss.
	negligibleWAL = decl.MiB
)

// disk is one filesystem, and the data directory on it. It holds the WAL too.
type disk struct {
	// name is the name of the instance that mounts the disk, or that last mounted it.
	name string
	// volume is nil for an ephemeral disk, which is deleted with its Pod.
	volume *storage.Volume
	size   float64
	// wiped means that the disk once held data, which has been erased.
	wiped bool
	directory
}

// directory is the data directory: the state that survives a restart. Its timeline is nil if the disk has no data.
type directory struct {
	timeline *timeline
	standby  bool
	// The WAL on the disk runs from oldest to flushed, and the tables are as of
	// replayed. On a primary the last two are the end of the timeline.
	oldest, replayed, flushed boundedPosition
	file                      api.Parameters
	// upstream names the instance that a standby follows. upstreamIP is the address that instance had when the standby
	// was configured.
	upstream, upstreamIP string
	slots                []*slot
	held                 bool
	stage                api.Stage
	nextVersion          int
	// disabled means that pg_upgrade has renamed pg_control, so that Postgres cannot start here.
	disabled bool
	archiver archiver
	// padding is the space that segments which were closed early take, beyond the WAL that is kept anyway.
	padding float64
	// shortage lasts from when the disk fills until there is room.
	shortage shortage
	redo

	// The next checkpoint that has work to do runs at checkpointAt, or when the WAL reaches checkpointPos.
	checkpointAt  sim.Time
	checkpointPos float64
}

// slot keeps the WAL that one standby has yet to flush.
type slot struct {
	name string
	line
	lost bool
}

func (d *disk) isPrimary() bool { return d.timeline != nil && !d.standby }

func (d *disk) slot(name string) *slot {
	if i := slices.IndexFunc(d.slots, func(s *slot) bool { return s.name == name }); i >= 0 {
		return d.slots[i]
	}
	return nil
}

// start sets the directory to a position on a timeline, with wal bytes of WAL retained before that position.
func (d *directory) start(t *timeline, pos, wal float64) {
	d.timeline, d.redo = t, redo{checkpointed: pos}
	d.flushed.place(pos)
	d.replayed.place(pos)
	d.oldest.place(pos - wal)
}

func (d *disk) wal() line {
	return line{d.flushed.pos - d.oldest.pos, d.flushed.rate - d.oldest.rate}
}

func (d *disk) used() line {
	wanted := d.wanted()
	return line{min(wanted.pos, d.size), wanted.rate}
}

// wanted returns the size of the tables and the WAL, whether or not they fit.
func (d *disk) wanted() line {
	if d.timeline == nil {
		return line{}
	}
	tables, wal := d.timeline.pointAt(d.replayed.pos), d.wal()
	return line{tables.rows + wal.pos + d.padding, float64(tables.rowsPerByte*d.replayed.rate) + wal.rate}
}

func (d *disk) full() bool { return d.timeline != nil && d.used().pos >= d.size-1 }

// requiredMaxConnections returns the primary's max_connections as of the last replayed record. A standby's own value may not be
// lower.
func (d *disk) requiredMaxConnections() int { return d.timeline.pointAt(d.replayed.pos).maxConnections }

func (d *disk) advance(now sim.Time, seconds float64) {
	if d.isPrimary() {
		end, _ := d.timeline.at(now)
		d.flushed.line, d.replayed.line = end.wal, end.wal
	} else {
		d.flushed.advance(seconds)
		d.replayed.advance(seconds)
		d.replayed.pos = min(d.replayed.pos, d.flushed.pos)
	}
	d.oldest.advance(seconds)
	for _, s := range d.slots {
		s.pos = s.after(seconds)
	}
}

// stopRates sets all of the disk's rates to zero when Postgres stops.
func (d *disk) stopRates(now sim.Time) {
	if d.isPrimary() {
		d.timeline.write(now, 0, 0, 0)
	}
	for _, m := range []*boundedPosition{&d.oldest, &d.replayed, &d.flushed} {
		m.place(m.pos)
	}
	for _, s := range d.slots {
		s.rate = 0
	}
}

// retentionLimits returns the positions beyond which WAL may not be recycled. Postgres always keeps max_wal_size for
// reuse, all WAL that it has not replayed, all WAL that its slots need, and all WAL that it has not archived.
func (in *instance) retentionLimits() []line {
	d := in.disk
	retentionLimits := []line{d.flushed.plus(-float64(in.settings.MaxWALSize)), d.replayed.line}
	for _, s := range d.slots {
		if !s.lost {
			retentionLimits = append(retentionLimits, s.line)
		}
	}
	if w := &d.archiver; w.timeline != nil {
		retentionLimits = append(retentionLimits, line{pos: w.archived})
	}
	return retentionLimits
}

// planDisk sets the rate at which WAL is recycled. WAL is never recycled faster than it is written, because pg_wal
// shrinks only at a checkpoint.
func (in *instance) planDisk(a *alarm) {
	d := in.disk
	switch {
	case !in.needsCheckpoint(a):
		d.checkpointAt = 0
	case d.checkpointAt == 0:
		period := in.cluster.config.Checkpoint
		d.checkpointAt, d.checkpointPos = nextTick(a.now+1, period, period), d.flushed.pos+float64(in.settings.MaxWALSize)
		fallthrough
	default:
		a.whenGapCloses(d.checkpointPos-d.flushed.pos, d.flushed.rate)
		if !a.due(d.checkpointAt) && d.flushed.pos < d.checkpointPos-1 {
			break
		}
		if in.refusesInserts() {
			in.panicAtCheckpoint(a.now)
			in.checkpoint() // the end-of-recovery checkpoint has room, because recovery deletes some cache files
			return
		}
		in.checkpoint()
	}
	d.oldest.advanceToward(a, d.flushed.rate, in.retentionLimits()...)
	a.whenGapCloses(d.timeline.pointAt(d.replayed.pos).edge-d.replayed.pos, d.replayed.rate)
	in.planRoom(a)
}

func lowest(lines []line) float64 {
	least := math.Inf(1)
	for _, l := range lines {
		least = min(least, l.pos)
	}
	return least
}

func (in *instance) needsCheckpoint(a *alarm) bool {
	d := in.disk
	for _, s := range d.slots {
		if limit := float64(in.settings.MaxSlotWAL); limit != api.NoLimit && !s.lost {
			if in.overLimit(s) {
				return true
			}
			a.whenGapCloses(s.pos+limit+negligibleWAL-d.flushed.pos, d.flushed.rate-s.rate)
		}
	}
	return in.refusesInserts() || lowest(in.retentionLimits()) > d.oldest.pos+negligibleWAL
}

func (in *instance) overLimit(s *slot) bool {
	return in.settings.MaxSlotWAL != api.NoLimit && !s.lost && in.disk.flushed.pos-s.pos >= float64(in.settings.MaxSlotWAL)+negligibleWAL-1
}

func (in *instance) checkpoint() {
	d := in.disk
	for _, s := range d.slots {
		if in.overLimit(s) {
			s.lost = true
			text := fmt.Sprintf("invalidates the slot of %s, which held %s of WAL", s.name, decl.RoundSize(d.flushed.pos-s.pos))
			in.cause = in.cluster.emit(record.Event{Actor: instanceActor, Kind: api.Pods.Name, Name: in.name, Reason: record.Troubled, Text: text, Safeguard: true}, 0)
			in.cluster.markDirty()
		}
	}
	if freed := lowest(in.retentionLimits()) - d.oldest.pos; freed > negligibleWAL {
		d.oldest.place(d.oldest.pos + freed)
		in.emit("", 0, "a checkpoint frees "+decl.RoundSize(freed)+" of WAL")
	}
	d.checkpointAt = 0
}
