package postgres

import (
	"math"
	"slices"
	"sort"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// recordSize is the length of the WAL record in which a primary logs its max_connections, when it starts with a
// new value or on a new timeline. The shutdown checkpoint is modelled as a record of the same kind.
const recordSize = 128

// timeline is one history of the database. Only one instance ever writes to it.
type timeline struct {
	// number is the timeline ID in Postgres, which an upgrade resets. serial is the timeline's index among all that
	// the cluster has had.
	number, serial int
	version        int
	// The timeline shares its parent's WAL up to the position fork. That WAL holds forkCommits commits.
	parent            *timeline
	fork, forkCommits float64
	// log is the WAL, oldest first. It includes the part that is shared with the parent.
	log []walPeriod
	// acknowledged counts the commits that were acknowledged to clients. It has the same origin as the counts in log.
	acknowledged float64
	// acknowledgedAt is when the last of them was written, in seconds.
	acknowledgedAt float64
	// demoted means that the timeline's primary was demoted cleanly, so that the next promotion is a switchover.
	demoted bool
	// bestStandby is the standby that had the most WAL of the previous timeline when this timeline began.
	bestStandby replica
	// restored is the RequestedAt of the last restore in this history. isRestore means that it began this timeline.
	restored  record.Time
	isRestore bool
	// cause is the event that started the timeline.
	cause sim.Cause
}

// walPeriod is a period in which WAL was written at a constant rate.
type walPeriod struct {
	at sim.Time
	// Each of these is a running total: the position in the WAL, the commits
	// since time zero, and the bytes of the tables.
	wal, commits, rows line
	maxConnections     int
}

func (s walPeriod) later(at sim.Time) walPeriod {
	seconds := (at - s.at).Seconds()
	s.at, s.wal.pos, s.commits.pos, s.rows.pos = at, s.wal.after(seconds), s.commits.after(seconds), s.rows.after(seconds)
	return s
}

// at returns the log as it was at a time, and when its rates next changed.
func (t *timeline) at(when sim.Time) (s walPeriod, until sim.Time) {
	i := sort.Search(len(t.log), func(i int) bool { return t.log[i].at > when })
	until = sim.Never
	if i < len(t.log) {
		until = t.log[i].at
	}
	if i == 0 {
		return walPeriod{at: when, wal: line{pos: t.log[0].wal.pos}}, until
	}
	return t.log[i-1].later(when), until
}

// write sets the rates from now on.
func (t *timeline) write(now sim.Time, wal, commits, rows float64) {
	last := &t.log[len(t.log)-1]
	if last.wal.rate == wal && last.commits.rate == commits && last.rows.rate == rows {
		return
	}
	if last.at < now {
		t.log = append(t.log, last.later(now))
		last = &t.log[len(t.log)-1]
	}
	last.wal.rate, last.commits.rate, last.rows.rate = wal, commits, rows
}

// logParameters writes the WAL record that tells standbys the primary's max_connections.
func (t *timeline) logParameters(now sim.Time, maxConnections int) {
	s := t.log[len(t.log)-1].later(now)
	s.wal.pos, s.maxConnections = s.wal.pos+recordSize, maxConnections
	t.log = append(t.log, s)
}

// walPoint describes a position in the WAL, and what had been written up to it.
type walPoint struct {
	index          int
	commits, rows  float64
	maxConnections int
	// reached is when the WAL reached the position, in seconds. written is when the next byte was written, or +Inf if
	// it has not been.
	reached, written float64
	// Up to the position edge, each further byte of WAL stands for secondsPerByte of time and rowsPerByte of table
	// data.
	edge, secondsPerByte, rowsPerByte float64
}

func (t *timeline) pointAt(pos float64) walPoint {
	i := max(sort.Search(len(t.log), func(i int) bool { return t.log[i].wal.pos > pos+epsilon(pos) })-1, 0)
	s, inf := t.log[i], math.Inf(1)
	p := walPoint{index: i, maxConnections: s.maxConnections, written: inf, edge: inf}
	seconds, end := 0.0, inf
	if i+1 < len(t.log) {
		next := t.log[i+1]
		seconds = (next.at - s.at).Seconds()
		end, p.edge, p.written = min(s.wal.after(seconds), next.wal.pos), next.wal.pos, next.at.Seconds()
	}
	if s.wal.rate > 0 && pos < end-epsilon(pos) {
		seconds = max(pos-s.wal.pos, 0) / s.wal.rate
		p.edge, p.written, p.secondsPerByte, p.rowsPerByte = end, s.at.Seconds()+seconds, 1/s.wal.rate, s.rows.rate/s.wal.rate
	}
	p.commits, p.rows, p.reached = s.commits.after(seconds), s.rows.after(seconds), s.at.Seconds()+seconds
	return p
}

// firstAbove returns the position of the first record after a spot with a
// max_connections above a value, or +Inf.
func (t *timeline) firstAbove(from walPoint, maxConnections int) float64 {
	for _, s := range t.log[from.index:] {
		if s.maxConnections > maxConnections {
			return s.wal.pos
		}
	}
	return math.Inf(1)
}

// branch returns a new timeline that forks from this one at a position.
func (t *timeline) branch(pos float64, now sim.Time) *timeline {
	p := t.pointAt(pos)
	end := walPeriod{
		at:  max(t.log[p.index].at, sim.Time(min(p.written, now.Seconds())*1e9)),
		wal: line{pos: pos}, commits: line{pos: p.commits}, rows: line{pos: p.rows}, maxConnections: p.maxConnections,
	}
	end.at = min(end.at, now)
	return &timeline{
		version: t.version, parent: t.containing(pos), fork: pos, forkCommits: p.commits, acknowledged: p.commits, restored: t.restored,
		log: append(slices.Clone(t.log[:p.index+1]), end),
	}
}

// containing returns the timeline, this one or an ancestor, that contains the last byte of WAL before a position.
func (t *timeline) containing(pos float64) *timeline {
	for t.parent != nil && pos <= t.fork+epsilon(pos) {
		t = t.parent
	}
	return t
}

// shared returns the position, at most pos, up to which two timelines have the same WAL. It returns false if they
// have no common history.
func (t *timeline) shared(pos float64, other *timeline) (float64, bool) {
	for t != other {
		if t == nil || other == nil {
			return 0, false
		}
		if t.serial < other.serial {
			t, other = other, t
		}
		pos, t = min(pos, t.fork), t.parent
	}
	return pos, t != nil
}

// trimHistory drops the periods that end before a position.
func (t *timeline) trimHistory(pos float64) {
	if i := t.pointAt(pos).index; i > len(t.log)/2 {
		t.log = slices.Delete(t.log, 0, i)
	}
}
