package observe

import (
	"math"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Controller watches one process of a controller. It is a [manager.Observer].
type Controller struct {
	*Team
	name string
	// desired is each cluster's spec, as this process last read it.
	desired map[kube.UID]int
	// indirect is set once the process has shown that it takes its count
	// from events or a sensor, and not from the Pods that it lists.
	indirect, sensed bool
	running, paused  bool
	depth            int
	behindSince      sim.Time
}

// Team is what a controller's processes have in common.
type Team struct {
	lane *Observer
	// committed is set for the controller under test, the only one that signals
	// and counters are about.
	committed func(client.Call)
	members   []*Controller
	makesPods bool
	// first is each cluster's spec at time zero, which all of them have read.
	first map[kube.UID]int

	// counts are each cluster's Pods as any of them last believed, and seen the sum.
	counts map[kube.UID]int
	seen   int
	queued int
	// lagsSince is the time of the oldest change that any of their caches lacks.
	lagsSince sim.Time
}

// Subject returns the team of the controller under test. It passes on each of that
// controller's calls as it commits.
func (o *Observer) Subject(committed func(client.Call)) *Team {
	t := o.Other()
	t.committed = committed
	for _, tally := range o.census.Tallies {
		t.counts[tally.UID] = tally.Replicas
	}
	return t
}

// Other returns the team of a controller that runs alongside.
func (o *Observer) Other() *Team {
	t := &Team{lane: o, counts: map[kube.UID]int{}, first: map[kube.UID]int{}, seen: o.census.Total.Replicas, lagsSince: sim.Never}
	for _, tally := range o.census.Tallies {
		t.first[tally.UID] = tally.Desired
	}
	return t
}

// lastRead returns a cluster's replicas as this process last read them, if it has.
func (c *Controller) lastRead(cluster kube.UID) (replicas int, known bool) {
	if replicas, known = c.desired[cluster]; !known {
		replicas, known = c.first[cluster]
	}
	return replicas, known
}

// Join returns the observer of one more process.
func (t *Team) Join(name string) manager.Observer {
	c := &Controller{Team: t, name: name, desired: map[kube.UID]int{}, behindSince: sim.Never}
	t.members = append(t.members, c)
	return c
}

// who names the process in a sentence about its lane.
func (c *Controller) who() string {
	if c.isSubject() && c == c.members[0] {
		return "it"
	}
	return c.name
}

func (t *Team) isSubject() bool { return t.committed != nil }

func (t *Team) believe(cluster kube.UID, count int) {
	if tally := t.lane.census.Of(cluster); t.isSubject() && (tally == nil || t.lane.census.Observes(tally.Cluster)) {
		t.seen, t.counts[cluster] = t.seen+count-t.counts[cluster], count
		t.lane.set(seen, t.seen)
		t.lane.recorder.Measured(api.Pods.Counted)
	}
}

// Meter measures the controller under test, if it looks after a fleet.
func (c *Controller) Meter() manager.Meter {
	if e := watcherOf[*effort](c.lane); e != nil && c.isSubject() {
		return e.join()
	}
	return nil
}

// Acting follows the signal of that name.
func (c *Controller) Acting(running, paused bool) {
	c.running, c.paused = running, paused
	if p := watcherOf[*processes](c.lane); p != nil && c.isSubject() {
		p.update(c.members)
	}
}

// Read notes the specs and the Pods that the controller has read.
func (c *Controller) Read(kind *kube.Kind, sel kube.Selector, objects []*kube.Object) {
	if kind == api.Clusters.Kind {
		for _, o := range objects {
			c.desired[o.UID] = api.Clusters.View(o).Spec.Replicas
		}
	}
	if kind == api.ReplicaSets.Kind {
		c.readSets(sel, objects)
	}
	if kind != api.Pods.Kind || c.indirect {
		return
	}
	t := c.lane.census.Of(sel.Owner)
	if len(sel.Labels) == 1 && sel.Labels[0].Key == api.ClusterLabel {
		t = c.lane.census.Named(kube.Key{Namespace: sel.Namespace, Name: sel.Labels[0].Value})
	}
	if t != nil {
		c.believe(t.UID, kube.Active(objects))
	}
}

// Sensed notes a count that came from a sensor.
func (c *Controller) Sensed(cluster kube.UID, value float64) {
	c.indirect, c.sensed = true, true
	c.believe(cluster, max(int(math.Round(value)), 0))
}

// Told notes an event. Whoever acts on a change of spec without looking
// believes that the new spec is then met.
func (c *Controller) Told(e informer.Event) {
	c.indirect = true
	if e.Object.Kind == api.Clusters.Kind {
		want := api.Clusters.View(e.Object).Spec.Replicas
		c.desired[e.Object.UID] = want
		c.believe(e.Object.UID, want)
	}
}

// Committed counts the Pods that the controller creates and deletes.
func (c *Controller) Committed(call client.Call, written *kube.Object) {
	o := c.lane
	if written != nil && o.convergence != nil {
		o.convergence.answered(written)
	}
	if call.Kind == api.Claims.Kind && call.Verb == kube.VerbDelete && written != nil {
		c.checkClaim(written)
	}
	if call.Kind == api.Pods.Kind && written != nil && o.census.Observes(api.ClusterOf(&written.Meta)) && call.Verb&(kube.VerbCreate|kube.VerbDelete) != 0 {
		owner := o.census.Of(written.Controller().UID)
		if len(written.Owners) == 0 {
			owner = o.census.Named(api.ClusterOf(&written.Meta))
		} else if set := written.Controller(); set.Kind == api.ReplicaSets.Name {
			owner = o.ofSet(set.UID)
		}
		double := call.Verb == kube.VerbCreate && owner != nil && o.checkCreate(c, written, owner)
		if o.pods != nil {
			t := o.census.Of(o.census.ClusterOf(&written.Meta))
			o.pods.wrote(c, call.Verb, t)
			if double {
				o.pods.doubleCreated(t)
			}
		}
		switch {
		case !c.isSubject():
		case double:
			o.creates++
			o.doubleCreates++
		case call.Verb == kube.VerbCreate:
			o.creates++
		case call.Verb == kube.VerbDelete:
			o.deletes++
		}
	}
	if call.Kind == api.Clusters.Kind && written != nil {
		if f := watcherOf[*finalizerList](o); f != nil {
			f.wrote(c)
		}
	}
	for _, w := range o.watchers {
		if a, ok := w.(auditor); ok {
			a.committed(c, call, written)
		}
	}
	if c.isSubject() {
		c.committed(call)
	}
}

// QueueDepth follows the signal of that name.
func (c *Controller) QueueDepth(n int) {
	if c.queued, c.depth = c.queued+n-c.depth, n; c.isSubject() {
		c.lane.set(queueDepth, c.queued)
	}
}

// CacheBehind follows cacheLag, which grows by a second each second for as
// long as the same change is missing.
func (c *Controller) CacheBehind(since sim.Time) {
	c.behindSince = since
	for _, other := range c.members {
		since = min(since, other.behindSince)
	}
	if !c.isSubject() || since == c.lagsSince || c.lane.analog != nil {
		return
	}
	if c.lagsSince = since; since == sim.Never {
		c.lane.plot(cacheLag, 0, 0)
	} else {
		c.lane.plot(cacheLag, (c.lane.kernel.Now() - since).Seconds(), 1)
	}
}
