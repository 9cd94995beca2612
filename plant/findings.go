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

// Assign says which controller has a role. It must be tracked, if the lane keeps findings.
func (l *LaneObserver) Assign(role *api.Role, g *manager.Group) {
	if l.keepers == nil {
		l.keepers = map[api.Part][]*manager.Group{}
	}
	for _, part := range role.LooksAfter {
		if !slices.Contains(l.keepers[part], g) {
			l.keepers[part] = append(l.keepers[part], g)
		}
	}
}

// ManagersOf returns the controllers that look after a part.
func (l *LaneObserver) ManagersOf(part api.Part) []*manager.Group { return l.keepers[part] }

// IsManaged reports whether some controller looks after a part. If none does, the part does not judge the lane.
func (l *LaneObserver) IsManaged(part api.Part) bool { return l.keepers[part] != nil }

// Condition is something that can be wrong with each cluster. It keeps a finding open while it is.
type Condition struct {
	Lane     *Observer
	Template record.Finding
	// IfOpen is the severity of a finding that is still open at the end.
	IfOpen record.Severity
	// Duty, unless empty, is the part whose controllers should put it right.
	Duty api.Part
	// Holder says what a problem waits for, and Describe words one that is kept.
	Holder   func(*Problem) record.Hold
	Describe func(*Problem, *record.Finding)
	// Open has the problem of each cluster for which the condition holds.
	Open map[*Tally]*Problem
}

// Problem is one time that a condition held for a cluster.
type Problem struct {
	*record.Episode
	Lane    *Observer
	Cluster *Tally
	// Demand is what a controller must do about it.
	Demand manager.Demand
	// ControllerHold is what the controller was last held up by, other than its own work.
	ControllerHold record.Hold
	// State is how things stood last, in its part's words, and Counts are the cluster's at the end.
	State  string
	Counts Counts
	// versions are the first few writes that would tell a controller of it.
	versions []int64
	// The rest are for the condition's own use.
	Worst, Wanted int
	Notes         any
}

// Set says whether the condition holds for a cluster now, and returns its problem if it does. A lane
// that keeps no findings has none.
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

// Moved notes that the store's last write has changed the problem, so that its event matters.
func (p *Problem) Moved() {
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

// Stands notes how a problem stands, and returns it.
func (p *Problem) Stands(state string) *Problem {
	if p != nil {
		p.State = state
	}
	return p
}

// On says what keeps the controllers that look after a part from solving the problem. Of several, one
// that is not in trouble is the one to wait for.
func (p *Problem) On(duty api.Part) record.Hold {
	hold := p.Lane.HoldOf(duty, p.Cluster.Cluster, &p.Demand)
	if !hold.Obvious {
		p.ControllerHold = hold
	}
	return hold
}

// HoldOf says what keeps the controllers that look after a part from acting on a cluster.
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

// OrTrouble returns a part's own account of a wait, unless the controller that must act is in trouble.
func (p *Problem) OrTrouble(own record.Hold, duty api.Part) record.Hold {
	if hold := p.On(duty); hold.Trouble || !own.Known() {
		return hold
	}
	return own
}

// When writes a time as the scenario does.
func (o *Observer) When(t record.Time) string {
	if o.Ledger == nil { // a run that keeps no findings, and so will not show this
		return t.String()
	}
	return o.Ledger.Clock.When(t)
}

// Lasted returns the length of a finding that has closed.
func Lasted(f *record.Finding) record.Time { return f.To - f.From }

// Report keeps a finding that takes no time, of the cluster with a key.
func (o *Observer) Report(cluster kube.Key, f record.Finding, mistake sim.Cause, describe func(*record.Finding)) *record.Episode {
	if o.Ledger == nil {
		return nil
	}
	f.Subject = o.subject(cluster)
	return o.Ledger.Add(f, mistake, describe)
}

// Recurrence follows something that happens again and again.
type Recurrence struct {
	// First is when it first happened.
	First, last sim.Time
	count       int
}

// Add notes one more time that it happened.
func (r *Recurrence) Add(at sim.Time) {
	if r.count == 0 {
		r.First = at
	}
	r.last, r.count = at, r.count+1
}

// Persists reports whether it has happened often, since the last action too, and is no less frequent at the end.
func (o *Observer) Persists(r Recurrence) bool {
	const often = 3
	return r.count >= often && r.last > o.LastAction && o.Kernel.Now()-r.last <= 3*(r.last-r.First)/sim.Time(r.count-1)
}

// Drifting returns the condition of a part that is not as it should be, which breaks converges if it lasts.
func (o *Observer) Drifting(duty api.Part, f record.Finding, holder func(*Problem) record.Hold, describe func(*Problem, *record.Finding)) Condition {
	f.Breaks = []string{Converges}
	if f.Harm == "" {
		f.Harm = record.Drift
	}
	return Condition{Lane: o, Duty: duty, Template: f, Holder: holder, Describe: describe}
}

// OpenOr words a finding by how it stood last if it is open, and otherwise by a format that takes its length.
func OpenOr(open, closed string) func(*Problem, *record.Finding) {
	return func(p *Problem, f *record.Finding) {
		if f.Open() {
			f.Detail = fmt.Sprintf(open, p.Lane.When(f.From), p.State)
		} else {
			f.Detail = fmt.Sprintf(closed, Lasted(f))
		}
	}
}
