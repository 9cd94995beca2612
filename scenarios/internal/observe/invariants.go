package observe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Invariants are checked in every lane, though most can be broken only with some part of the plant.
var Invariants = []decl.Invariant{
	{Name: record.Converges, Doc: "At the end replicas equals desired, every other setting of the spec is in effect, and a deleted cluster has gone with its Pods. In a database, every instance is healthy too. " +
		"With a cloud, no cluster is out of sync with it. " +
		"Under an autoscaler, replicas is within its tolerance of needed, rounded up to a Pod. A linear plant's output is within 2% of its target, and does not swing out of that."},
	{Name: record.NoDoubleCreate, Doc: "No create lifts its owner's Pod count above that owner's spec, as the author last read it."},
	{Name: record.GoesQuiet, Doc: "No object changes in the last tenth of the time after the last action. A Lease's renewals, scheduled backups, the growing of volumes, answers to a load that is still changing and the writes of a controller alongside that has goesQuiet: false do not count."},
	withinBounds,
	{Name: record.OnePrimary, Doc: "No two instances would take a write at once."},
	{Name: record.NoLostWrites, Doc: "No commit that a client was told of goes missing."},
	{Name: record.DiskNotFull, Doc: "No disk fills."},
	{Name: record.NoLostVolume, Doc: "No claim of a live cluster is deleted, but for that of an instance which its spec no longer asks for."},
	{Name: record.NoLostFinalizer, Doc: "No controller's write removes a finalizer that another controller put on a cluster."},
	{Name: record.NoLeaks, Doc: "At the end, every resource in the cloud is named in the status of a cluster that still exists."},
	{Name: record.NoDuplicates, Doc: "No cluster ever has two cloud resources of one type, and no generation of a spec is announced twice."},
	{Name: record.HonestStatus, Doc: "The status never says Ready about an earlier spec, while the present one is not met, with nothing to tell a reader so."},
}

type invariants struct {
	// violations are the first breach of each that is checked as things happen.
	violations []record.Violation
	// partUnmet is how an optional part is not as it should be at the end.
	partUnmet  string
	partCause  sim.Cause
	lastAction sim.Time
	// stopped means that the lane never reached its end, to be judged on it.
	stopped    bool
	lastChange kube.Event
	// excused are the processes whose writes do not count against goes-quiet.
	excused []string
	// claimChange is the last change to a claim.
	claimChange sim.Cause
	// calm is the outcome of a lane that has no findings.
	calm        string
	lostVolumes int
	volumeLoss  *record.Episode
}

// Excuse lets a controller go on writing for ever, as a heartbeat does.
func (o *Observer) Excuse(g *manager.Group) {
	for _, h := range g.Hosts {
		o.excused = append(o.excused, h.Conn.Name)
	}
}

// Acted notes that a timeline action is firing.
func (o *Observer) Acted() {
	if o.lastAction = o.kernel.Now(); o.analog != nil {
		o.analog.acted()
		o.analog.noteAction()
	}
}

func (o *Observer) objectChanged(e kube.Event) {
	switch kind := e.Object.Kind; {
	case kind == api.Claims.Kind:
		o.claimChange = e.Cause
	case e.Object.Labels[api.ClusterLabel] != "" && !o.census.Observes(api.ClusterOf(&e.Object.Meta)):
	case slices.Contains(o.excused, o.server.Author()):
	case kind == api.Leases.Kind || kind == api.Volumes.Kind || isScheduledWork(e):
	case o.database == nil || !onlyDiskSpace(e):
		o.lastChange = e
	}
}

// onlyDiskSpace reports whether a change is a status following a disk that fills.
func onlyDiskSpace(e kube.Event) bool {
	if e.Object.Kind != api.Clusters.Kind || e.Type != kube.Modified || !e.Old.Body.SameSpec(e.Object.Body) {
		return false
	}
	before, after := api.Clusters.View(e.Old).Status, api.Clusters.View(e.Object).Status
	before.Conditions.DiskSpace = after.Conditions.DiskSpace
	return before == after
}

// checkCreate reports whether a Pod that was just created is one too many.
func (o *Observer) checkCreate(author *Controller, pod *kube.Object, owner *plant.Tally) bool {
	lastRead, _ := author.lastRead(owner.UID)
	if owner.Replicas <= lastRead {
		return false
	}
	if !o.violated(record.NoDoubleCreate) {
		o.violate(record.NoDoubleCreate, fmt.Sprintf("%s created %s, making %d of %d replicas", author.name, pod.Name, owner.Replicas, lastRead), o.lastChange.Cause)
	}
	return true
}

func (o *Observer) breach(invariant, detail string, cause sim.Cause) record.Violation {
	defer o.kernel.SetCause(o.kernel.Cause())
	o.kernel.SetCause(cause)
	id := o.recorder.Emit(record.Event{Type: record.Breach, Actor: record.World, Name: invariant, Text: detail})
	return record.Violation{Invariant: invariant, At: record.Time(o.kernel.Now()), Detail: detail, Event: id}
}

// QuietSince returns when an object last changed, or Never if the plant is off its
// spec now. A transfer function has no objects, and so cannot be known to be quiet.
func (o *Observer) QuietSince() sim.Time {
	if o.analog != nil {
		return sim.Never
	}
	if unmet, _ := o.unmet(); unmet != "" {
		return sim.Never
	}
	return o.lastChange.At
}

// unmet says how the plant is not as its spec asks, or returns "".
func (o *Observer) unmet() (string, sim.Cause) {
	if o.analog != nil {
		return o.analog.unmet(), 0
	}
	first, others, cause := "", 0, sim.Cause(0)
	for _, t := range o.census.Tallies {
		if unmet, why := o.unmetIn(t); unmet != "" && first == "" {
			first, cause = unmet, why
		} else if unmet != "" && o.several {
			others++
		}
	}
	if others > 0 {
		first += fmt.Sprintf("; %s in all are off their spec", record.Plural(others+1, "cluster"))
	}
	return first, cause
}

// unmetIn is unmet, of one cluster.
func (o *Observer) unmetIn(t *plant.Tally) (string, sim.Cause) {
	switch {
	case !o.census.Observes(t.Cluster):
	case t.Going != nil && !t.Gone:
		return fmt.Sprintf("%s is still terminating, and waits for %s", t.Cluster.Name, decl.And(t.Going.Finalizers)), 0
	case t.Gone && t.Replicas > 0:
		return fmt.Sprintf("%s is gone, and has left %s behind", t.Cluster.Name, record.Plural(t.Replicas, "Pod")), 0
	case t.Replicas != t.Desired:
		return o.having(t.Cluster, fmt.Sprintf("%d of %d replicas", t.Replicas, t.Desired)), 0
	case o.database != nil && !t.Gone:
		v := &o.database.byKey[t.Cluster].Vitals
		if o.several && v.Unmet != "" && !strings.HasPrefix(v.Unmet, t.Cluster.Name) {
			return "in " + t.Cluster.Name + ", " + v.Unmet, v.UnmetCause
		}
		if v.Unmet != "" {
			return v.Unmet, v.UnmetCause
		}
	}
	if !o.census.Observes(t.Cluster) {
		return "", 0
	}
	unmet, _ := o.settings.unmet(t)
	return unmet, 0
}

// having says whose count it is, if there are several.
func (o *Observer) having(cluster kube.Key, count string) string {
	if o.several {
		return cluster.Name + " has " + count
	}
	return count
}

// checkClaim judges the deletion of a claim. That of an instance past the spec, as it
// is or as the author last read it, is scaling down.
func (c *Controller) checkClaim(claim *kube.Object) {
	o := c.lane
	t := o.census.Named(api.ClusterOf(&claim.Meta))
	if owner := claim.Controller(); owner.Kind == api.Clusters.Name {
		t = o.census.Of(owner.UID)
	}
	if t == nil || !o.census.Observes(t.Cluster) {
		return
	}
	if lastRead, known := c.lastRead(t.UID); api.Ordinal(claim.Name) < t.Desired && (!known || api.Ordinal(claim.Name) < lastRead) {
		o.lostVolumes++
		o.reportLostVolume(t)
		o.violate(record.NoLostVolume, fmt.Sprintf("%s deleted %s, a claim of the live cluster %s", c.name, claim.Name, t.Cluster.Name), o.claimChange)
	}
}

// judge returns the violations, in order of time.
func (o *Observer) judge(ranToEnd bool) []record.Violation {
	o.finishGuards()
	violations := o.violations
	if o.database != nil {
		violations = append(violations, o.database.violations...)
	}
	slices.SortStableFunc(violations, func(a, b record.Violation) int { return cmp.Compare(a.At, b.At) })
	if !ranToEnd {
		return violations
	}
	unmet, cause := o.unmet()
	if unmet == "" && o.load != nil {
		unmet = o.load.unmet()
	}
	if unmet == "" {
		unmet, cause = o.partUnmet, o.partCause
	}
	if unmet != "" {
		violations = append(violations, o.breach(record.Converges, unmet, cause))
	}
	if e := o.lastChange; o.restless() && (o.load == nil || !o.load.moving()) {
		detail := fmt.Sprintf("%s %s was %s at %s", e.Object.Kind.Name, e.Object.Name, e.Type, record.Time(e.At))
		violations = append(violations, o.breach(record.GoesQuiet, detail, e.Cause))
	}
	return violations
}

// restless reports whether an object has changed in the last tenth of the time since the last action.
func (o *Observer) restless() bool {
	end := o.kernel.Now()
	return o.lastChange.Object != nil && o.lastChange.At > end-(end-o.lastAction)/10
}
