package plant

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Assign records that a controller has a role. If the lane keeps findings, the caller must also call
// [manager.Group.Track].
func (l *LaneObserver) Assign(role *api.Role, g *manager.Group) {
	if l.managers == nil {
		l.managers = map[api.Part][]*manager.Group{}
	}
	if g.UnderTest {
		l.Subject = g
	}
	for _, part := range role.LooksAfter {
		if !slices.Contains(l.managers[part], g) {
			l.managers[part] = append(l.managers[part], g)
		}
	}
}

// ManagersOf returns the controllers that manage a part.
func (l *LaneObserver) ManagersOf(part api.Part) []*manager.Group { return l.managers[part] }

// IsManaged reports whether some controller manages a part. A part that no controller manages does not affect the
// lane's verdict.
func (l *LaneObserver) IsManaged(part api.Part) bool { return l.managers[part] != nil }

// Condition is something that can be wrong with a cluster. It keeps a finding open for each cluster while the
// condition holds.
type Condition struct {
	Lane     *Observer
	Template record.Finding
	// IfOpen is the severity of a finding that is still open at the end.
	IfOpen record.Severity
	// Duty, unless empty, is the part whose controllers should fix the problem.
	Duty api.Part
	// Holder returns what a problem is waiting for. Describe writes the text of a finding that is kept.
	Holder   func(*Problem) record.Hold
	Describe func(*Problem, *record.Finding)
	// Open has the problem of each cluster for which the condition holds.
	Open map[*Tally]*Problem
}

// Problem is one period in which a condition held for a cluster.
type Problem struct {
	*record.Episode
	Lane    *Observer
	Cluster *Tally
	// Demand is the work that a controller must do to fix the problem.
	Demand manager.Demand
	// ControllerHold is the last thing that delayed the controller, other than its own work.
	ControllerHold record.Hold
	// State is the part's latest description of the problem. Counts are the cluster's counts when the problem was last
	// updated.
	State  string
	Counts Counts
	// versions are the resourceVersions of the first few writes whose events would notify a controller of the problem.
	versions []int64
	// The part that owns the condition uses these fields as it likes.
	Worst, Wanted int
	Notes         any
}

// Set records whether the condition holds for a cluster now, and returns the open problem if it does. It always
// returns nil in a lane that keeps no findings.
func (c *Condition) Set(t *Tally, holds bool) *Problem {
	if c.Lane.Ledger == nil || t == nil {
		return nil
	}
	p := c.Open[t]
	switch {
	case holds && p == nil:
		p = c.begin(t)
	case !holds && p != nil:
		p.Counts = t.Counts
		p.Close()
		delete(c.Open, t)
		return nil
	case p == nil:
		return nil
	}
	p.Counts = t.Counts
	return p
}

func (c *Condition) begin(t *Tally) *Problem {
	o := c.Lane
	p := &Problem{Episode: o.Ledger.Open(c.Template), Lane: o, Cluster: t}
	p.Subject, p.Demand.Since = o.subject(t.Cluster), o.Kernel.Now()
	p.Describe = func(f *record.Finding) {
		f.Aside = c.Duty != "" && len(o.ManagersOf(c.Duty)) > 0 && !slices.ContainsFunc(o.ManagersOf(c.Duty), func(g *manager.Group) bool { return g.UnderTest })
		c.Describe(p, f)
	}
	if c.IfOpen != "" {
		p.IfOpen = c.IfOpen
	}
	if o.Ledger.Sampling() {
		p.Holder = func() record.Hold { return c.Holder(p) }
	}
	if c.Open == nil {
		c.Open = map[*Tally]*Problem{}
	}
	c.Open[t] = p
	return p
}

// subject names a cluster, if the lane has several.
func (o *Observer) subject(cluster kube.Key) string {
	if o.Several {
		return cluster.Name
	}
	return ""
}

// NoteWrite records that the API server's last write changed the problem, so a controller needs that write's event. It
// does nothing on a nil problem.
func (p *Problem) NoteWrite() {
	const most = 64
	if p == nil || !p.Lane.Ledger.Sampling() || len(p.versions) == most {
		return
	}
	if p.versions == nil {
		p.Demand.Kind = p.Lane.Server.LastKind()
		p.Demand.Matters = func(version int64) bool { return slices.Contains(p.versions, version) }
	}
	p.versions = append(p.versions, p.Lane.Server.Version())
}

// SetState sets the problem's State, and returns the problem. It does nothing on a nil problem.
func (p *Problem) SetState(state string) *Problem {
	if p != nil {
		p.State = state
	}
	return p
}

// HoldFor returns what keeps the controllers that manage a part from fixing the problem. If there are several
// controllers, it prefers one that is not in trouble.
func (p *Problem) HoldFor(duty api.Part) record.Hold {
	hold := p.Lane.HoldOf(duty, p.Cluster.Cluster, &p.Demand)
	if !hold.Obvious {
		p.ControllerHold = hold
	}
	return hold
}

// HoldOf returns what keeps the controllers that manage a part from acting on a cluster.
func (o *Observer) HoldOf(duty api.Part, cluster kube.Key, d *manager.Demand) record.Hold {
	if o.ManagersOf(duty) == nil {
		return record.Hold{Code: "no-controller", Holder: "nobody", Trouble: true, Text: "no controller in this lane " + o.Plant.Config.Known.Named(duty).Duty}
	}
	if object := o.Server.Get(api.Clusters.Kind, cluster); object != nil {
		d.Object = object
	}
	var first record.Hold
	for _, g := range o.ManagersOf(duty) {
		if hold := g.Hold(d); !hold.Trouble {
			return hold
		} else if !first.Known() {
			first = hold
		}
	}
	return first
}

// OrControllerTrouble returns own, a part's explanation of a wait. It returns the controller's hold instead if the
// controller is in trouble or own is unknown.
func (p *Problem) OrControllerTrouble(own record.Hold, duty api.Part) record.Hold {
	if hold := p.HoldFor(duty); hold.Trouble || !own.Known() {
		return hold
	}
	return own
}

// When formats a time as the scenario does.
func (o *Observer) When(t record.Time) string {
	if o.Ledger == nil { // a run that keeps no findings, and so will not show this
		return t.String()
	}
	return o.Ledger.Clock.When(t)
}

// Lasted returns the length of a finding that has closed.
func Lasted(f *record.Finding) record.Time { return f.To - f.From }

// Report adds a finding without a duration for a cluster.
func (o *Observer) Report(cluster kube.Key, f record.Finding, mistake sim.Cause, describe func(*record.Finding)) *record.Episode {
	if o.Ledger == nil {
		return nil
	}
	f.Subject = o.subject(cluster)
	return o.Ledger.Add(f, mistake, describe)
}

// Recurrence tracks something that happens repeatedly.
type Recurrence struct {
	// First is when it first happened.
	First, last sim.Time
	count       int
}

// Add records one more occurrence.
func (r *Recurrence) Add(at sim.Time) {
	if r.count == 0 {
		r.First = at
	}
	r.last, r.count = at, r.count+1
}

// Persists reports whether something is still recurring at the end of the run: it has happened at least three
// times, also after the last action, and has not become much less frequent.
func (o *Observer) Persists(r Recurrence) bool {
	const often = 3
	return r.count >= often && r.last > o.LastAction && o.Kernel.Now()-r.last <= 3*(r.last-r.First)/sim.Time(r.count-1)
}

// DriftCondition returns a condition for a part that differs from its desired state. The condition violates the
// converges invariant if it lasts to the end.
func (o *Observer) DriftCondition(duty api.Part, f record.Finding, holder func(*Problem) record.Hold, describe func(*Problem, *record.Finding)) Condition {
	f.Breaks = []string{Converges}
	if f.Harm == "" {
		f.Harm = record.Drift
	}
	return Condition{Lane: o, Duty: duty, Template: f, Holder: holder, Describe: describe}
}

// OpenOr returns a function that describes a finding. The format open takes the start time and the problem's
// State, and the format closed takes the duration.
func OpenOr(open, closed string) func(*Problem, *record.Finding) {
	return func(p *Problem, f *record.Finding) {
		if f.Open() {
			f.Detail = fmt.Sprintf(open, p.Lane.When(f.From), p.State)
		} else {
			f.Detail = fmt.Sprintf(closed, Lasted(f))
		}
	}
}
