package postgres

import (
	"math"
	"testing"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// steadyTimeline writes 1,000 bytes of WAL, 10 commits and 400 bytes of rows each second, from position 0 at time 0.
func steadyTimeline() *timeline {
	t := &timeline{number: 1, log: []walPeriod{{maxConnections: 100}}}
	t.write(0, 1000, 10, 400)
	return t
}

// fork adds a timeline to a cluster, as a promotion at a position does.
func fork(c *Cluster, parent *timeline, pos float64) *timeline {
	return c.begin(parent.branch(pos, time.Hour), c.lastNumber+1)
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= 1e-6) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestWALIsTheIntegralOfTheWriteRate(t *testing.T) {
	wal := steadyTimeline()
	wal.write(10*time.Second, 0, 0, 0)
	wal.write(20*time.Second, 3000, 5, 0)
	for _, c := range []struct {
		at, until          sim.Time
		pos, commits, rows float64
	}{
		{4 * time.Second, 10 * time.Second, 4000, 40, 1600},
		{15 * time.Second, 20 * time.Second, 10_000, 100, 4000},
		{22 * time.Second, sim.Never, 16_000, 110, 4000},
	} {
		got, until := wal.at(c.at)
		if got.wal.pos != c.pos || got.commits.pos != c.commits || got.rows.pos != c.rows || until != c.until {
			t.Errorf("at %s the log is %+v until %s, want %+v", c.at, got, until, c)
		}
	}

	// The WAL reached byte 10,000 when the pause began, and the next byte was written when it ended.
	point := wal.pointAt(10_000)
	near(t, "the time of the byte after the pause", point.written, 20)
	near(t, "the commits before the pause", point.commits, 100)
	near(t, "the time of byte 13,000", wal.pointAt(13_000).written, 21)
}

func TestAChangeOfMaxConnectionsHasAPositionInTheWAL(t *testing.T) {
	wal := steadyTimeline()
	wal.logParameters(5*time.Second, 200)
	start := wal.pointAt(0)
	near(t, "where a standby with 100 pauses", wal.firstAbove(start, 100), 5000+recordSize)
	near(t, "where a standby with 200 pauses", wal.firstAbove(start, 200), math.Inf(1))
}

// pg_rewind finds the same point by comparing the timeline history files of two servers.
func TestTimelinesShareTheWALBeforeTheirEarliestFork(t *testing.T) {
	c := new(Cluster)
	first := c.begin(steadyTimeline(), 1)
	second, sibling := fork(c, first, 5000), fork(c, first, 3000)
	second.write(time.Hour, 1000, 10, 0)
	grandchild := fork(c, second, 8000)
	for _, pair := range []struct {
		name      string
		a, b      *timeline
		pos, want float64
	}{
		{"the same timeline", first, first, 9000, 9000},
		{"a standby before the fork", first, second, 4000, 4000},
		{"an old primary after the fork", first, second, 9000, 5000},
		{"two promotions from one primary", second, sibling, 9000, 3000},
		{"two promotions in a row", first, grandchild, 9000, 5000},
	} {
		for _, order := range [][2]*timeline{{pair.a, pair.b}, {pair.b, pair.a}} {
			if got, related := order[0].shared(pair.pos, order[1]); got != pair.want || !related {
				t.Errorf("%s: shared up to %v (related: %t), want %v", pair.name, got, related, pair.want)
			}
		}
	}
	if _, related := first.shared(1000, c.begin(steadyTimeline(), 1)); related {
		t.Error("a database from another initdb has a common history")
	}
	for pos, want := range map[float64]*timeline{5000: first, 5001: second, 8001: grandchild} {
		if got := grandchild.containing(pos); got != want {
			t.Errorf("position %v is on timeline %d, want %d", pos, got.number, want.number)
		}
	}
}

func TestAcknowledgedCommitsAfterAForkAreLost(t *testing.T) {
	c := new(Cluster)
	first := c.begin(steadyTimeline(), 1)
	first.acknowledged = 100
	second := fork(c, first, 7000) // it has 70 of those commits
	second.acknowledged = 75
	near(t, "the loss if the new timeline survives", c.lostFrom(second, math.Inf(1)), 30)
	near(t, "the loss if the old timeline survives", c.lostFrom(first, math.Inf(1)), 5)
	near(t, "the loss if only 2,000 bytes survive", c.lostFrom(first, 2000), 80+5)
	near(t, "the loss if nothing survives", c.lostFrom(nil, 0), 100+5)
}

func TestAPositionCatchesUpAtTheDifferenceOfTheRates(t *testing.T) {
	var standby boundedPosition
	primary, a := line{pos: 600, rate: 40}, alarm{next: sim.Never}
	standby.advanceToward(&a, 100, primary)
	if want := 10 * time.Second; a.next != want { // 600 / (100 - 40)
		t.Fatalf("it catches up at %s, want %s", a.next, want)
	}
	standby.advance(11)
	near(t, "its position after a late alarm", standby.pos, primary.after(11))
	standby.advanceToward(&a, 100, line{primary.after(11), 40})
	near(t, "its rate once it has caught up", standby.rate, 40)
}

func TestTheMaximumChangesWhereLinesCross(t *testing.T) {
	tracker := newMaxTracker(3)
	for i, l := range []record.Point{{Value: 100}, {Value: 50, Slope: 5}, {Value: -100, Slope: 10}} {
		tracker.Set(i, l, 0)
	}
	// 50 + 5t passes 100 at t = 10, and -100 + 10t passes that at t = 30.
	for _, c := range []struct{ second, want int }{{9, 0}, {11, 1}, {29, 1}, {31, 2}} {
		if got, _ := tracker.top(time.Duration(c.second) * time.Second); got != c.want {
			t.Errorf("at %d s line %d is highest, want line %d", c.second, got, c.want)
		}
	}
}
