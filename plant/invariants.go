package plant

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// These invariants are checked in every lane.
const (
	Converges = "converges"
	GoesQuiet = "goes-quiet"
)

// Invariants declares the invariants that all parts contribute to.
var Invariants = []decl.Invariant{
	{Name: Converges, Doc: "At the end, replicas equals desired, every other setting of the spec is in effect, and a deleted cluster and its Pods are gone. In a database, every instance is also healthy. " +
		"With a cloud, no cluster is out of sync with it. No drain is still waiting. " +
		"No object of a scenario's own kinds is still terminating, or has a status.observedGeneration that is behind its generation. " +
		"Under an autoscaler, replicas is within its tolerance of needed, rounded up to a Pod. A linear plant's output is within 2% of its target, and does not swing out of that."},
	{Name: GoesQuiet, Doc: "No object changes in the last tenth of the time after the last action. These do not count: Lease renewals, scheduled backups, volume expansion, responses to a load that is still changing, and the writes of a controller alongside that has goesQuiet: false."},
}

type invariants struct {
	// LastAction is when the timeline, or a load, last disturbed the plant.
	LastAction sim.Time
	// LastChange is the last change to an object that was not routine.
	LastChange kube.Event
	// Stopped means that the lane stopped early, so its final state is not checked.
	Stopped bool
	// UnrestExplained means that some part's finding accounts for a violation of goes-quiet.
	UnrestExplained bool

	// violations holds the first violation of each invariant that is checked during the run. added holds the
	// violations that parts report at the end.
	violations, added []record.Violation
	// partUnmet describes how a part differs from its desired state at the end.
	partUnmet string
	partCause sim.Cause
	// exempt holds the processes whose writes do not count against goes-quiet.
	exempt []string
}

// ExemptFromQuiet exempts a controller from goes-quiet, so that it may keep writing, as a heartbeat does.
func (l *LaneObserver) ExemptFromQuiet(g *manager.Group) {
	for _, h := range g.Hosts {
		l.exempt = append(l.exempt, h.Conn.Name)
	}
}

func (l *LaneObserver) objectChanged(e kube.Event) {
	if e.Object.Labels[api.ClusterLabel] != "" && !l.Census.Observes(api.ClusterOf(&e.Object.Meta)) || e.Object.Kind == api.Leases.Kind {
		return
	}
	if slices.Contains(l.exempt, l.Server.Author()) {
		return
	}
	for i := range l.parts {
		if routine := l.parts[i].Routine; routine != nil && routine(e) {
			return
		}
	}
	l.LastChange = e
}

// Breach records that an invariant is broken now, and returns the violation.
func (l *LaneObserver) Breach(invariant, detail string, cause sim.Cause) record.Violation {
	defer l.Kernel.SetCause(l.Kernel.Cause())
	l.Kernel.SetCause(cause)
	id := l.Recorder.Emit(record.Event{Type: record.Breach, Actor: record.World, Name: invariant, Text: detail})
	return record.Violation{Invariant: invariant, At: record.Time(l.Kernel.Now()), Detail: detail, Event: id}
}

// Violate notes that an invariant is broken now, unless it has been before.
func (l *LaneObserver) Violate(invariant, detail string, cause sim.Cause) {
	if !l.Violated(invariant) {
		l.violations = append(l.violations, l.Breach(invariant, detail, cause))
	}
}

// Violated reports whether Violate has been called for an invariant.
func (l *LaneObserver) Violated(invariant string) bool {
	return slices.ContainsFunc(l.violations, func(v record.Violation) bool { return v.Invariant == invariant })
}

// AddViolations adds violations that a part has collected itself.
func (l *LaneObserver) AddViolations(violations []record.Violation) {
	l.added = append(l.added, violations...)
}

// QuietSince returns when an object last changed, or Never if the plant does not match its spec now. It also
// returns Never for a standalone part, which has no objects to tell by.
func (l *LaneObserver) QuietSince() sim.Time {
	if unmet, _ := l.unmet(); unmet != "" || l.Plant.Config.Standalone != nil {
		return sim.Never
	}
	return l.LastChange.At
}

func (l *LaneObserver) unmet() (unmet string, cause sim.Cause) {
	for i := 0; i < len(l.parts) && unmet == ""; i++ {
		if ask := l.parts[i].Unmet; ask != nil {
			unmet, cause = ask()
		}
	}
	return unmet, cause
}

// WithClusterName prefixes a count with the cluster's name, if several clusters are observed.
func (l *LaneObserver) WithClusterName(cluster kube.Key, count string) string {
	if l.Several {
		return cluster.Name + " has " + count
	}
	return count
}

// finalViolations returns the violations, in order of time.
func (l *LaneObserver) finalViolations() []record.Violation {
	l.finishBounds()
	violations := slices.Concat(l.violations, l.added)
	slices.SortStableFunc(violations, func(a, b record.Violation) int { return cmp.Compare(a.At, b.At) })
	if l.Stopped {
		return violations
	}
	unmet, cause := l.unmet()
	if unmet == "" {
		unmet, cause = l.partUnmet, l.partCause
	}
	if unmet != "" {
		violations = append(violations, l.Breach(Converges, unmet, cause))
	}
	if e := l.LastChange; l.ChangedRecently() && !l.moving() {
		detail := fmt.Sprintf("%s %s was %s at %s", e.Object.Kind.Name, e.Object.Name, e.Type, record.Time(e.At))
		violations = append(violations, l.Breach(GoesQuiet, detail, e.Cause))
	}
	return violations
}

func (l *LaneObserver) moving() bool {
	for i := range l.parts {
		if moving := l.parts[i].Moving; moving != nil && moving() {
			return true
		}
	}
	return false
}

// ChangedRecently reports whether an object has changed in the last tenth of the time since the last action.
func (l *LaneObserver) ChangedRecently() bool {
	end := l.Kernel.Now()
	return l.LastChange.Object != nil && l.LastChange.At > end-(end-l.LastAction)/10
}
