package observe

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// Duty is something that a controller looks after. Its value completes "no controller in this lane".
type Duty string

// The duties.
const (
	Pods    Duty = "makes the Pods"
	Scaling Duty = "scales the Pods to the load"
	Control Duty = "drives the plant"
	Cloud   Duty = "looks after the cloud"
	Sync    Duty = "syncs from Git"
	Backups Duty = "looks after the backups"
	Access  Duty = "looks after the Logins and Proxies"
	Status  Duty = "reports the ready Pods"
	Cleanup Duty = "holds a finalizer"
)

// Assign says that a controller, which must be tracked, has a duty.
func (o *Observer) Assign(duty Duty, g *manager.Group, team *Team) {
	team.makesPods = team.makesPods || duty == Pods
	if o.duties == nil {
		o.duties = map[Duty][]*manager.Group{}
	}
	o.duties[duty] = append(o.duties[duty], g)
}

// attends reports whether some controller has a duty. What none looks after does not judge the lane.
func (o *Observer) attends(duty Duty) bool { return duty == "" || o.duties[duty] != nil }

// Suspect names an option of a controller that is worth trying if its loop does not settle.
func (o *Observer) Suspect(option record.Option) { o.tuning = append(o.tuning, option) }

// condition is something that can be wrong with each cluster. It keeps a finding open while it is.
type condition struct {
	lane     *Observer
	template record.Finding
	ifOpen   record.Severity
	// duty, unless empty, is that of the controllers whose business it is.
	duty Duty
	// holder says what a problem waits for, and describe words one that is kept.
	holder   func(*problem) record.Hold
	describe func(*problem, *record.Finding)
	open     map[*plant.Tally]*problem
}

// problem is one time that a condition held for a cluster.
type problem struct {
	*record.Episode
	lane    *Observer
	cluster *plant.Tally
	demand  manager.Demand
	// controller is what the controller was last held up by, other than its own work.
	controller record.Hold
	// state is how things stood last, in its part's words, and counts are the cluster's at the end.
	state  string
	counts plant.Counts
	// versions are the first few writes that would tell a controller of it.
	versions []int64
	// The rest are for the condition's own use.
	worst, wanted int
	notes         any
}

// set says whether the condition holds for a cluster now, and returns its problem if it does. A lane
// that keeps no findings has none.
func (c *condition) set(t *plant.Tally, holds bool) *problem {
	if c.lane.ledger == nil || t == nil {
		return nil
	}
	p := c.open[t]
	switch {
	case holds && p == nil:
		p = c.begin(t)
	case !holds && p != nil:
		p.counts = t.Counts
		p.Close()
		delete(c.open, t)
		return nil
	case p == nil:
		return nil
	}
	p.counts = t.Counts
	return p
}

// forget drops a cluster's problem, as another finding has taken its place.
func (c *condition) forget(t *plant.Tally) {
	if p := c.open[t]; p != nil {
		p.Discard()
		delete(c.open, t)
	}
}

func (c *condition) begin(t *plant.Tally) *problem {
	o := c.lane
	p := &problem{Episode: o.ledger.Open(c.template), lane: o, cluster: t}
	p.Subject, p.demand.Since = o.subject(t.Cluster), o.kernel.Now()
	p.Describe = func(f *record.Finding) {
		f.Aside = c.duty != "" && !slices.ContainsFunc(o.duties[c.duty], func(g *manager.Group) bool { return g.UnderTest })
		c.describe(p, f)
	}
	if c.ifOpen != "" {
		p.IfOpen = c.ifOpen
	}
	if o.ledger.Sampling() {
		p.Holder = func() record.Hold { return c.holder(p) }
	}
	if c.open == nil {
		c.open = map[*plant.Tally]*problem{}
	}
	c.open[t] = p
	return p
}

// subject names a cluster, if the lane has several.
func (o *Observer) subject(cluster kube.Key) string {
	if o.several {
		return cluster.Name
	}
	return ""
}

// moved notes that the store's last write has changed the problem, so that its event matters.
func (p *problem) moved() {
	const most = 64
	if p == nil || !p.lane.ledger.Sampling() || len(p.versions) == most {
		return
	}
	if p.versions == nil {
		p.demand.Kind = p.lane.server.LastKind()
		p.demand.Matters = func(version int64) bool { return slices.Contains(p.versions, version) }
	}
	p.versions = append(p.versions, p.lane.server.Version())
}

// stands notes how a problem stands, and returns it.
func (p *problem) stands(state string) *problem {
	if p != nil {
		p.state = state
	}
	return p
}

// on says what keeps the controllers that have a duty from solving the problem. Of several, one
// that is not in trouble is the one to wait for.
func (p *problem) on(duty Duty) record.Hold {
	hold := p.lane.holdOf(duty, p.cluster.Cluster, &p.demand)
	if !hold.Obvious {
		p.controller = hold
	}
	return hold
}

func (o *Observer) holdOf(duty Duty, cluster kube.Key, d *manager.Demand) record.Hold {
	if o.duties[duty] == nil {
		return record.Hold{Code: "no-controller", Holder: "nobody", Trouble: true, Text: "no controller in this lane " + string(duty)}
	}
	if object := o.server.Get(api.Clusters.Kind, cluster); object != nil {
		d.Object = object
	}
	var first record.Hold
	for _, g := range o.duties[duty] {
		if hold := g.Hold(d); !hold.Trouble {
			return hold
		} else if !first.Known() {
			first = hold
		}
	}
	return first
}

// orTrouble returns a part's own account of a wait, unless the controller that must act is in trouble.
func (p *problem) orTrouble(own record.Hold, duty Duty) record.Hold {
	if hold := p.on(duty); hold.Trouble || !own.Known() {
		return hold
	}
	return own
}

// onPods says what keeps a cluster's Pods from serving, those that have yet to be made first.
func (p *problem) onPods() record.Hold {
	if p.cluster.Replicas < p.cluster.Desired {
		return p.on(Pods)
	}
	return p.lane.plant.PodHold(p.cluster.Cluster, "")
}

func (o *Observer) when(t record.Time) string { return o.ledger.Clock.When(t) }

// lasted returns the length of a finding that has closed.
func lasted(f *record.Finding) record.Time { return f.To - f.From }

// report keeps a finding that takes no time, of the cluster with a key.
func (o *Observer) report(cluster kube.Key, f record.Finding, mistake sim.Cause, describe func(*record.Finding)) *record.Episode {
	if o.ledger == nil {
		return nil
	}
	f.Subject = o.subject(cluster)
	return o.ledger.Add(f, mistake, describe)
}

// recurrence follows something that happens again and again.
type recurrence struct {
	first, last sim.Time
	count       int
}

func (r *recurrence) add(at sim.Time) {
	if r.count == 0 {
		r.first = at
	}
	r.last, r.count = at, r.count+1
}

// goesOn reports whether it has happened often, since the last action too, and is no less frequent at the end.
func (o *Observer) goesOn(r recurrence) bool {
	const often = 3
	return r.count >= often && r.last > o.lastAction && o.kernel.Now()-r.last <= 3*(r.last-r.first)/sim.Time(r.count-1)
}
