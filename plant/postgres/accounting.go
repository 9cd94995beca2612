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

// Totals are the losses, downtime and incidents of a database over a run.
type Totals struct {
	LostWrites int
	// Downtime is in seconds, each weighted by the share of clients that could not commit.
	Downtime                            float64
	Failovers, FalseAlarms, Switchovers int
	// OwnRestarts are the failovers of a primary that a controller was only restarting.
	OwnRestarts           int
	ReplayPauses, Resizes int
	// Phases are the seconds of each stage of the failovers; see failoverStages.
	Phases [5]float64
}

// Add adds the totals of another database.
func (t *Totals) Add(other Totals) {
	t.LostWrites += other.LostWrites
	t.Downtime += other.Downtime
	t.Failovers += other.Failovers
	t.FalseAlarms += other.FalseAlarms
	t.OwnRestarts += other.OwnRestarts
	t.Switchovers += other.Switchovers
	t.ReplayPauses += other.ReplayPauses
	t.Resizes += other.Resizes
	for i, seconds := range other.Phases {
		t.Phases[i] += seconds
	}
}

// accounting keeps count of lost commits and of downtime.
type accounting struct {
	Totals
	timelines []*timeline
	// current is the timeline of the primary that the Service last routed to. It defines the contents of the database:
	// a commit that is not in it is lost.
	current     *timeline
	primaryName string
	// change describes how the current timeline replaced the previous one. It is reported if writes turn out to be
	// lost.
	change      string
	changeCause sim.Cause

	// lossExpected is set from the cluster's deletion until a new cluster with the same name serves. Data lost in that
	// time was deleted on purpose. expectedLosses counts those commits, which are not reported as lost.
	lossExpected   bool
	expectedLosses int

	// writable is the share of clients that can commit. It counts toward downtime only while open is set: from the
	// first commit, for as long as the spec asks for replicas.
	writable      float64
	expectsWrites bool
	outage        *outage
	// These are the times at which each step of a failover last happened.
	detected, ordered, promoted record.Time
	// hungAt is when commits began to hang on the current primary, if hung.
	hung   bool
	hungAt record.Time
	// needless means that the primary was healthy when the controller decided to replace it.
	needless bool
	// onlyRestarting means that the primary was down at that moment only because of a restart command.
	onlyRestarting bool

	breaches []Breach
}

// Breach is the first violation of an invariant.
type Breach struct {
	Invariant, Detail string
	At                sim.Time
	Event             sim.Cause
}

// recordViolation records the first violation of an invariant, with the kernel's current cause.
func (c *Cluster) recordViolation(invariant, detail string) {
	if !slices.ContainsFunc(c.breaches, func(b Breach) bool { return b.Invariant == invariant }) {
		if c.several && !strings.Contains(detail, c.key.Name) {
			detail += ", in " + c.key.Name
		}
		id := c.recorder.Emit(record.Event{Type: record.Breach, Actor: record.World, Name: invariant, Text: detail})
		c.breaches = append(c.breaches, Breach{invariant, detail, c.kernel.Now(), id})
	}
}

// Finish advances the database to the end of the run, and returns its totals and violations.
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
	if route := c.route(); c.lossExpected && route.accepts() && c.owns(route) {
		c.lossExpected, c.expectedLosses = false, int(math.Round(c.lostFrom(c.current, math.Inf(1))))-c.LostWrites
	}
	c.countLost()
	c.countPrimaries()
	c.countOutage()
	c.trimHistory()
}

// owns reports whether an instance belongs to the live cluster or has no owner. It is false for an instance that a
// deleted cluster has left for the garbage collector.
func (c *Cluster) owns(in *instance) bool {
	if c.hosting != nil {
		return !c.deleted
	}
	pod := c.server.Get(api.Pods.Kind, in.pod.Key)
	return !c.deleted && pod != nil && !pod.Terminating() && (pod.Controller().Kind != api.Clusters.Name || pod.Controller().UID == c.last.UID)
}

func (c *Cluster) countPrimaries() {
	var first *instance
	for _, in := range c.instances {
		if !in.accepts() {
			continue
		}
		if first != nil {
			c.kernel.SetCause(max(first.cause, in.cause))
			c.recordViolation(OnePrimary, fmt.Sprintf("%s and %s would both accept a write", first.name, in.name))
		}
		first = in
	}
}

// trimHistory drops the part of the WAL's history that every disk has already replayed.
func (c *Cluster) trimHistory() {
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
	if c.archive != nil {
		oldest = min(oldest, c.archive.oldestNeeded(t))
	}
	t.trimHistory(oldest)
}
