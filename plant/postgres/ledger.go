package postgres

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// Totals are what the customers of a database have been through.
type Totals struct {
	LostWrites int
	// Downtime is in seconds, each weighted by the share of clients that could not commit.
	Downtime                            float64
	Failovers, FalseAlarms, Switchovers int
	ReplayPauses, Resizes               int
	// Phases are the seconds of each of [record.Downtime.Phases].
	Phases [5]float64
}

// Add takes in another database's.
func (t *Totals) Add(other Totals) {
	t.LostWrites += other.LostWrites
	t.Downtime += other.Downtime
	t.Failovers += other.Failovers
	t.FalseAlarms += other.FalseAlarms
	t.Switchovers += other.Switchovers
	t.ReplayPauses += other.ReplayPauses
	t.Resizes += other.Resizes
	for i, seconds := range other.Phases {
		t.Phases[i] += seconds
	}
}

// ledger keeps the accounts of commits and of downtime.
type ledger struct {
	Totals
	timelines []*timeline
	// current is the history that the Service last led to, which is to say the
	// database. A commit that is not in it is lost.
	current     *timeline
	primaryName string
	// change is how current came to be so, for the day that it has cost something.
	change      string
	changeCause sim.Cause
	// blamed is the cause of the last loss.
	blamed sim.Cause

	// writtenOff holds from the cluster's deletion until another of its name serves:
	// what is lost meanwhile was asked for. Of all that is missing, forgiven was lost so.
	writtenOff bool
	forgiven   int

	// writable is the share of clients that can commit. It counts once the
	// database is open: from its first commit, for as long as it is wanted.
	writable float64
	open     bool
	outage   *record.Downtime
	// These are the last of each step of a failover.
	detected, ordered, promoted record.Time
	// hungAt is when commits began to hang on the current primary, if hung.
	hung   bool
	hungAt record.Time
	// needless means that the primary was well when its replacement was resolved on.
	needless bool

	breaches []Breach
}

// Breach is the first violation of an invariant.
type Breach struct {
	Invariant, Detail string
	At                sim.Time
	Event             sim.Cause
}

// breach notes a violation, whose cause is the kernel's.
func (c *Cluster) breach(invariant, detail string) {
	if !slices.ContainsFunc(c.breaches, func(b Breach) bool { return b.Invariant == invariant }) {
		if c.several && !strings.Contains(detail, c.key.Name) {
			detail += ", in " + c.key.Name
		}
		id := c.recorder.Emit(record.Event{Type: record.Breach, Actor: record.World, Name: invariant, Text: detail})
		c.breaches = append(c.breaches, Breach{invariant, detail, c.kernel.Now(), id})
	}
}

// Finish closes the accounts.
func (c *Cluster) Finish() (Totals, []Breach) {
	c.advance()
	c.countLost()
	return c.Totals, c.breaches
}

func (c *Cluster) account() {
	if route := c.route(); route.accepts() && route.disk.timeline != c.current {
		c.change, c.changeCause = c.describeChange(route), cmp.Or(route.disk.timeline.cause, route.cause)
		c.current, c.primaryName = route.disk.timeline, route.name
	}
	if route := c.route(); c.writtenOff && route.accepts() && c.owns(route) {
		c.writtenOff, c.forgiven = false, int(math.Round(c.lostFrom(c.current, math.Inf(1))))-c.LostWrites
	}
	c.countLost()
	c.countPrimaries()
	c.countOutage()
	c.recordWait()
	c.forget()
}

// owns reports whether an instance is the live cluster's, or no one's: not one that
// a deleted cluster has left for the garbage collector.
func (c *Cluster) owns(in *instance) bool {
	pod := c.server.Get(api.Pods.Kind, in.pod.Key)
	return !c.deleted && pod != nil && !pod.Terminating() && (pod.Controller().Kind != api.Clusters.Name || pod.Controller().UID == c.last.UID)
}

// describeChange says what a new primary lacks of the history that it ends.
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
	if primary := c.named(c.primaryName); primary.accepts() && primary != to {
		return fmt.Sprintf("%s took over, while %s went on taking writes", to.name, c.primaryName)
	}
	span := record.FromSeconds(max(old.acknowledgedAt-old.spot(shared).written, 0))
	text := fmt.Sprintf("%s was promoted without the last %s of %s's commits", to.name, span, c.primaryName)
	// It may have been rewound since the promotion, or have received more.
	best := c.bestReplica(to.disk.timeline.passedOver)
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

// bestReplica returns the standby that has the most of the current timeline,
// unless that is no more than one which is known had.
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
		kept = t.spot(pos).commits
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
	if c.current == nil || c.writtenOff {
		return
	}
	c.kernel.Scanned(len(c.timelines))
	how, cause := c.change, c.changeCause
	lost := c.lostFrom(c.current, math.Inf(1))
	if !slices.ContainsFunc(c.disks, func(d *disk) bool { return d.timeline == c.current && !d.standby }) {
		// Its primary's disk has gone, or moved on: what is left is the best copy.
		best := c.lostFrom(nil, 0)
		for _, d := range c.disks {
			if d.timeline != nil {
				best = min(best, c.lostFrom(d.timeline, d.flushed.pos))
			}
		}
		if best > lost {
			lost, how, cause = best, "their only copy went with the disk of "+c.primaryName, cmp.Or(c.lossCause, c.trigger)
		}
	}
	if n := int(math.Round(lost)) - c.forgiven; n > c.LostWrites {
		c.recordLoss(n-c.LostWrites, how, cause)
		c.LostWrites = n
		c.kernel.SetCause(cause)
		c.breach(record.NoLostWrites, how)
	}
}

// recordLoss adds to the last loss if the reason is the same, since a deposed
// primary may go on taking writes for long.
func (c *Cluster) recordLoss(writes int, how string, cause sim.Cause) {
	if !c.recorder.Keeps() || c.several {
		return
	}
	d := c.recorder.Database()
	if n := len(d.Losses); n == 0 || d.Losses[n-1].Detail != how || c.blamed != cause {
		d.Losses = append(d.Losses, record.Loss{At: record.Time(c.kernel.Now()), Detail: how})
	}
	d.Losses[len(d.Losses)-1].Writes += writes
	c.blamed = cause
}

func (c *Cluster) countPrimaries() {
	var first *instance
	for _, in := range c.instances {
		if !in.accepts() {
			continue
		}
		if first != nil {
			c.kernel.SetCause(max(first.cause, in.cause))
			c.breach(record.OnePrimary, fmt.Sprintf("%s and %s would both take a write", first.name, in.name))
		}
		first = in
	}
}

func (c *Cluster) countPromotion(t *timeline) {
	if c.promoted = record.Time(c.kernel.Now()); t.parent.retired {
		c.Switchovers++
	} else {
		c.Failovers++
		c.FalseAlarms += count(c.needless)
	}
}

// judgeReplacement notes whether the primary is well, as a controller sets about replacing it.
func (c *Cluster) judgeReplacement() {
	primary := c.route()
	c.needless = c.writable == 1 && primary != nil && !primary.cutOff() && slices.ContainsFunc(c.instances, (*instance).replicates)
}

// countOrder notes the order to promote. A controller that keeps no status
// shows what it has detected only by that.
func (c *Cluster) countOrder() {
	if c.ordered = record.Time(c.kernel.Now()); c.status().Failover.Phase != api.Promoting {
		c.detected = c.ordered
		c.judgeReplacement()
	}
}

func (c *Cluster) countDowntime(seconds float64) {
	if c.open {
		c.Downtime += float64((1 - c.writable) * seconds)
	}
}

func (c *Cluster) countOutage() {
	was := c.writable
	c.writable = 0
	for _, in := range c.instances {
		c.writable += in.share
	}
	c.writable = record.Tidy(c.writable)
	c.open = !c.writtenOff && c.spec().Replicas > 0 && (c.open || c.writable > 0)
	var event sim.Cause
	if c.writable != was && c.shown {
		text := record.Number(100*c.writable) + "% of the clients can commit"
		switch c.writable {
		case 0:
			text = "no client can commit"
		case 1:
			text = "all the clients can commit"
		}
		event = c.tell(record.Event{Actor: record.Clients, Text: text}, cmp.Or(c.clientCause, c.trigger, c.told))
	}
	switch now, down := record.Time(c.kernel.Now()), c.open && c.writable == 0; {
	case down && c.outage == nil:
		c.outage = &record.Downtime{From: now, Detected: record.Never, Ordered: record.Never, Promoted: record.Never, To: record.Never, Began: event}
		c.recordOutage(true)
	case !down && c.outage != nil:
		c.endOutage(now, event)
	}
	if !c.hung {
		c.hungAt = record.Time(c.kernel.Now())
	}
	c.hung = slices.ContainsFunc(c.instances, func(in *instance) bool { return in.hanging && in.disk.timeline == c.current })
}

func (c *Cluster) endOutage(now record.Time, event sim.Cause) {
	o := c.outage
	if o.To, o.Ended = now, event; c.promoted > o.From {
		o.Promoted, o.Ordered = c.promoted, min(max(c.ordered, o.From), c.promoted)
		o.Detected = min(max(c.detected, o.From), o.Ordered)
		if c.hung {
			o.Hung = now - max(c.hungAt, o.Promoted)
		}
	}
	for i, phase := range o.Phases() {
		c.Phases[i] += (phase.To - phase.From).Seconds()
	}
	c.recordOutage(false)
	c.outage = nil
}

func (c *Cluster) recordOutage(isNew bool) {
	if r := c.recorder; r.Keeps() && !c.several {
		if d := r.Database(); isNew {
			d.Outages = append(d.Outages, *c.outage)
		} else if n := len(d.Outages); n > 0 {
			d.Outages[n-1] = *c.outage
		}
	}
}

// forget drops the WAL's history from before anything that could ask about it.
func (c *Cluster) forget() {
	const worthIt = 64
	t := c.current
	if t == nil || len(t.log) < worthIt {
		return
	}
	oldest := math.Inf(1)
	for _, d := range c.disks {
		if d.timeline != nil {
			shared, _ := d.timeline.shared(d.replayed.pos, t)
			oldest = min(oldest, shared)
		}
	}
	t.forget(oldest)
}
