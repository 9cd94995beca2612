package postgres

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loopsim/loopsim/sim/record"
)

// describeChange describes which commits of the previous timeline a new primary lacks.
func (c *Cluster) describeChange(to *instance) string {
	old := c.current
	if old == nil {
		return ""
	}
	end, _ := old.at(c.kernel.Now())
	shared, related := old.shared(end.wal.pos, to.disk.timeline)
	if !related {
		return to.name + " started again from an empty database"
	}
	if to.disk.timeline.isRestore {
		return fmt.Sprintf("%s was restored from an archive that lacked the last %s of commits", to.name, record.FromSeconds(max(old.acknowledgedAt-old.pointAt(shared).written, 0)))
	}
	if primary := c.instanceNamed(c.primaryName); primary.accepts() && primary != to {
		return fmt.Sprintf("%s took over, while %s kept accepting writes", to.name, c.primaryName)
	}
	span := record.FromSeconds(max(old.acknowledgedAt-old.pointAt(shared).written, 0))
	text := fmt.Sprintf("%s was promoted without the last %s of %s's commits", to.name, span, c.primaryName)
	// The best standby may have been rewound since the promotion, or may have received more WAL.
	best := c.bestReplica(to.disk.timeline.bestStandby)
	if best.of != old {
		return text + ", which no standby had"
	}
	before := c.lostFrom(old, math.Inf(1))
	lost, lacked := math.Round(c.lostFrom(to.disk.timeline, math.Inf(1))-before), math.Round(c.lostFrom(old, best.flushed)-before)
	switch {
	case lacked >= lost:
		return text + ", which no standby had"
	case lacked == 0:
		return text + ", which " + best.name + " had"
	case lacked < lost/2:
		return fmt.Sprintf("%s, of which %s had all but %.0f", text, best.name, lacked)
	default:
		return fmt.Sprintf("%s, of which %s had %.0f", text, best.name, lost-lacked)
	}
}

// replica is how much of a timeline a standby has.
type replica struct {
	name    string
	of      *timeline
	flushed float64
}

// bestReplica returns the standby that has flushed the most of the current timeline. It returns known if no
// standby has more than that.
func (c *Cluster) bestReplica(known replica) replica {
	for _, d := range c.disks {
		if d.standby && d.timeline == c.current && d.name != c.primaryName && (known.of != c.current || d.flushed.pos > known.flushed) {
			known = replica{d.name, d.timeline, d.flushed.pos}
		}
	}
	return known
}

// lostFrom counts the acknowledged commits that are missing from a timeline up
// to a position, which may be +Inf.
func (c *Cluster) lostFrom(t *timeline, pos float64) (lost float64) {
	kept := math.Inf(1)
	if t != nil && !math.IsInf(pos, 1) {
		kept = t.pointAt(pos).commits
	}
	for _, other := range slices.Backward(c.timelines) {
		switch {
		case other != t:
			lost += max(other.acknowledged-other.forkCommits, 0)
		case t.parent == nil:
			lost, t = lost+max(t.acknowledged-kept, 0), nil
		default:
			lost += max(t.acknowledged-max(kept, t.forkCommits), 0)
			kept, t = min(kept, t.forkCommits), t.parent
		}
	}
	return lost
}

func (c *Cluster) countLost() {
	if c.current == nil || c.lossExpected {
		return
	}
	c.kernel.Scanned(len(c.timelines))
	how, cause := c.change, c.changeCause
	lost := c.lostFrom(c.current, math.Inf(1))
	if !slices.ContainsFunc(c.disks, func(d *disk) bool { return d.timeline == c.current && !d.standby }) {
		// The primary's disk is gone, or is on another timeline. Only the best remaining copy survives.
		best := c.lostFrom(nil, 0)
		for _, d := range c.disks {
			if d.timeline != nil {
				best = min(best, c.lostFrom(d.timeline, d.flushed.pos))
			}
		}
		only := "their only copy was lost with the disk of " + c.primaryName
		if c.archive != nil {
			if reach, found := c.archive.reachAlong(c.current); found && c.lostFrom(c.current, reach) < best {
				span := record.FromSeconds(max(c.current.acknowledgedAt-c.current.pointAt(reach).written, 0))
				best, only = c.lostFrom(c.current, reach), fmt.Sprintf("the disks were lost, and the last %s of commits had not been archived", span)
			}
		}
		if best > lost {
			lost, how, cause = best, only, cmp.Or(c.lossCause, c.trigger)
			// The other copies may have been rewound onto a new primary that has no clients yet.
			if next := c.find(func(in *instance) bool { return in.isPrimary() && in.disk.timeline.serial > c.current.serial }); next != nil {
				how, cause = c.describeChange(next), next.disk.timeline.cause
			}
		}
	}
	if n := int(math.Round(lost)) - c.expectedLosses; n > c.LostWrites {
		c.lossText, c.loss = how, cause
		c.LostWrites = n
		c.kernel.SetCause(cause)
		c.recordViolation(NoLostWrites, how)
	}
}
