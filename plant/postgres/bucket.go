package postgres

import (
	"math"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Bucket is the object store that all the databases archive to. Each transfer gets the full rate.
type Bucket struct {
	fleet *Fleet
	// upload and download are in bytes per second.
	upload, download float64
	faults           []*BucketFault
}

// BucketFault limits the bucket's rate. A rate of zero is an outage.
type BucketFault struct {
	Rate  float64
	Cause sim.Cause
}

// AddBucket makes the databases archive their WAL. It must be called before they are seeded.
func (f *Fleet) AddBucket(upload, download float64) *Bucket {
	f.bucket = &Bucket{fleet: f, upload: upload, download: download}
	return f.bucket
}

// Limit slows the bucket for d, or stops it if the rate is zero.
func (b *Bucket) Limit(rate float64, d time.Duration) {
	f := b.fleet
	fault := &BucketFault{rate, f.kernel.Cause()}
	f.markAllDirty(f.Clusters)
	b.faults = append(b.faults, fault)
	f.kernel.After(d, func() {
		f.server.Recorder.EmitCause(record.Event{Type: record.Plant, Actor: bucketActor, Text: "works normally again", Notable: true})
		f.markAllDirty(f.Clusters)
		b.faults = slices.DeleteFunc(b.faults, func(other *BucketFault) bool { return other == fault })
	})
}

// Fault returns the worst fault that is in force, or nil.
func (b *Bucket) Fault() (worst *BucketFault) {
	for _, f := range b.faults {
		if worst == nil || f.Rate < worst.Rate {
			worst = f
		}
	}
	return worst
}

// rate returns the usual rate of a transfer, as the faults limit it.
func (b *Bucket) rate(usual float64) float64 {
	if f := b.Fault(); f != nil {
		return min(usual, f.Rate)
	}
	return usual
}

// rateFor is like rate, and is zero for an instance that is cut off from both the clients and the other nodes. Such
// an instance is taken to have no network at all.
func (b *Bucket) rateFor(in *instance, usual float64) float64 {
	_, fromClients := b.fleet.cuts.Between(in.node, network.Clients)
	_, fromNodes := b.fleet.cuts.Between(in.node, "an unnamed node")
	if fromClients && fromNodes {
		return 0
	}
	return b.rate(usual)
}

// transfer is bytes on their way to or from the bucket, at a rate that may change.
type transfer struct {
	left, rate float64
	since      sim.Time
}

// finished continues the transfer at a rate, and reports whether it is over. If not, it sets the alarm for its end.
func (t *transfer) finished(a *alarm, rate float64) bool {
	t.left, t.rate, t.since = t.left-float64(t.rate*(a.now-t.since).Seconds()), rate, a.now
	if t.left < 1 {
		return true
	}
	a.whenGapCloses(t.left, rate)
	return false
}

// repository is what one database has in the bucket.
type repository struct {
	// ranges are the archived WAL, and backups the base backups. Both are oldest first.
	ranges  []walRange
	backups []baseBackup
	// taken counts the backups that have been completed.
	taken int
}

type walRange struct {
	timeline *timeline
	from, to float64
}

// baseBackup is a copy of the tables. It is consistent once the WAL from start to end has been replayed.
type baseBackup struct {
	timeline         *timeline
	start, end, size float64
	began, ended     sim.Time
}

func (r *repository) store(t *timeline, from, to float64) {
	for i := range r.ranges {
		if w := &r.ranges[i]; w.timeline == t && w.from <= from && from <= w.to+epsilon(from) {
			w.to = max(w.to, to)
			return
		}
	}
	r.ranges = append(r.ranges, walRange{t, from, to})
}

// reach returns how far along a timeline the archived WAL leads from a position, before it ends or has a gap.
func (r *repository) reach(t *timeline, pos float64) float64 {
	for _, w := range r.ranges {
		if to, related := w.timeline.shared(w.to, t); related && w.timeline.version == t.version && w.from <= pos+epsilon(pos) {
			pos = max(pos, to)
		}
	}
	return pos
}

// reachOf returns how far a backup can be replayed along a timeline. It reports false if the backup is not part of
// that history, or if the WAL that makes it consistent is missing.
func (r *repository) reachOf(b *baseBackup, t *timeline) (float64, bool) {
	shared, related := b.timeline.shared(b.end, t)
	if !related || shared < b.end-epsilon(shared) || b.timeline.version != t.version {
		return 0, false
	}
	pos := r.reach(t, b.start)
	return pos, pos >= b.end-epsilon(pos)
}

// recovery is a way to rebuild a database: a backup, and the timeline to replay up to a position.
type recovery struct {
	backup   baseBackup
	timeline *timeline
	to       float64
}

// lastCommit returns when the last commit that the recovery reaches was made, or when its backup ended if that is later.
func (r *recovery) lastCommit() sim.Time {
	end := r.timeline.pointAt(r.to - 1)
	at := sim.Time(record.FromSeconds(end.reached))
	for i := end.index; i >= 0 && r.timeline.log[i].commits.rate == 0; i-- { // other records, such as checkpoints, do not count
		at = r.timeline.log[i].at
	}
	return max(at, r.backup.ended)
}

// gaps returns the periods before a backup that the backup before it cannot be replayed through.
func (r *repository) gaps() (gaps []api.ArchiveGap) {
	for i := 1; i < len(r.backups); i++ {
		ended := r.backups[i].ended
		if before, found := r.newest(ended - 1); found && before.lastCommit() < ended {
			gaps = append(gaps, api.ArchiveGap{Start: before.lastCommit(), End: ended})
		}
	}
	return gaps
}

// newest returns the newest usable backup that had ended by a time, with the newest timeline that continues it.
// This is how recovery_target_timeline = latest works.
func (r *repository) newest(by sim.Time) (best recovery, found bool) {
	for i := len(r.backups) - 1; i >= 0 && !found; i-- {
		b := &r.backups[i]
		if b.ended > by {
			continue
		}
		for _, w := range r.ranges {
			if to, usable := r.reachOf(b, w.timeline); usable && (!found || w.timeline.serial > best.timeline.serial) {
				best, found = recovery{*b, w.timeline, to}, true
			}
		}
	}
	return best, found
}

// earliest returns when the oldest usable backup ended.
func (r *repository) earliest() sim.Time {
	for i := range r.backups {
		if b := &r.backups[i]; slices.ContainsFunc(r.ranges, func(w walRange) bool { _, usable := r.reachOf(b, w.timeline); return usable }) {
			return b.ended
		}
	}
	return sim.Never
}

// add keeps a new backup, and applies the retention.
func (r *repository) add(b baseBackup, retention int) {
	r.backups, r.taken = append(r.backups, b), r.taken+1
	r.backups = r.backups[max(len(r.backups)-max(retention, 1), 0):]
	oldest := r.backups[0]
	r.ranges = slices.DeleteFunc(r.ranges, func(w walRange) bool { return w.timeline.serial < oldest.timeline.serial && w.to < oldest.start })
}

// oldestNeeded returns the first position of a timeline whose history a restore may need.
func (r *repository) oldestNeeded(t *timeline) float64 {
	oldest := math.Inf(1)
	for i := range r.backups {
		if shared, related := r.backups[i].timeline.shared(r.backups[i].start, t); related {
			oldest = min(oldest, shared)
		}
	}
	return oldest
}
