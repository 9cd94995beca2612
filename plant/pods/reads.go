package pods

import (
	"math"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/informer"
)

// process follows what one process of a controller has read. It is a [plant.Listener].
type process struct {
	*team
	Name string
	// desired is each cluster's spec.replicas, as this process last read it.
	desired map[kube.UID]int
	// indirect is set once the process has shown that it takes its count
	// from events or a sensor, and not from the Pods that it lists.
	indirect, sensed bool
	depth            int
	behindSince      sim.Time
}

// team is what a controller's processes have in common.
type team struct {
	*plant.Team
	lane    *plant.Observer
	members []*process
	// first is each cluster's spec.replicas at time zero, which every process has read.
	first map[kube.UID]int
	// counts is each cluster's number of Pods as the team last observed it, and seen is their sum.
	counts map[kube.UID]int
	seen   int
	queued int
	// lagsSince is the time of the oldest change that any of their caches lacks.
	lagsSince sim.Time
}

func (w *Watcher) listen(c *plant.Controller) plant.Listener {
	p := &process{Name: c.Name, desired: map[kube.UID]int{}, behindSince: sim.Never}
	if first := c.Team.Members[0]; first != c {
		p.team = w.processes[first.Place].team
	} else {
		p.team = newTeam(w.lane, c.Team)
	}
	p.members, w.processes = append(p.members, p), append(w.processes, p)
	return p
}

func newTeam(o *plant.Observer, of *plant.Team) *team {
	t := &team{Team: of, lane: o, counts: map[kube.UID]int{}, first: map[kube.UID]int{}, seen: o.Census.Total.Replicas, lagsSince: sim.Never}
	for _, tally := range o.Census.Tallies {
		t.first[tally.UID] = tally.Desired
		if t.UnderTest() {
			t.counts[tally.UID] = tally.Replicas
		}
	}
	return t
}

// LastRead returns a cluster's replicas as a process last read them, if it has.
func (w *Watcher) LastRead(c *plant.Controller, cluster kube.UID) (replicas int, known bool) {
	return w.processes[c.Place].lastRead(cluster)
}

// lastRead returns a cluster's replicas as this process last read them, if it has.
func (c *process) lastRead(cluster kube.UID) (replicas int, known bool) {
	replicas, known = c.desired[cluster]
	if !known {
		replicas, known = c.first[cluster]
	}
	return replicas, known
}

// subjectName names the process in a sentence about its lane.
func (c *process) subjectName() string {
	if c.UnderTest() && c == c.members[0] {
		return "it"
	}
	return c.Name
}

func (t *team) setObservedCount(cluster kube.UID, count int) {
	if tally := t.lane.Census.Of(cluster); t.UnderTest() && (tally == nil || t.lane.Census.Observes(tally.Cluster)) {
		t.seen, t.counts[cluster] = t.seen+count-t.counts[cluster], count
		t.lane.Set(seen, t.seen)
		t.lane.Recorder.Measured(api.Pods.Counted)
	}
}

// Read notes the specs and the Pods that the controller has read.
func (c *process) Read(kind *kube.Kind, sel kube.Selector, objects []*kube.Object) {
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
	t := c.lane.Census.Of(sel.Owner)
	if len(sel.Labels) == 1 && sel.Labels[0].Key == api.ClusterLabel {
		t = c.lane.Census.Named(kube.Key{Namespace: sel.Namespace, Name: sel.Labels[0].Value})
	}
	if t != nil {
		c.setObservedCount(t.UID, kube.Active(objects))
	}
}

// Sensed notes a count that came from a sensor.
func (c *process) Sensed(cluster kube.UID, value float64) {
	c.indirect, c.sensed = true, true
	c.setObservedCount(cluster, max(int(math.Round(value)), 0))
}

// Handling records an event that the process handled. A controller that acts on a change of spec without listing the
// Pods assumes that the new spec is then met.
func (c *process) Handling(e informer.Event) {
	c.indirect = true
	if e.Object.Kind == api.Clusters.Kind {
		want := api.Clusters.View(e.Object).Spec.Replicas
		c.desired[e.Object.UID] = want
		c.setObservedCount(e.Object.UID, want)
	}
}

// QueueDepth updates the queueDepth signal.
func (c *process) QueueDepth(n int) {
	c.queued, c.depth = c.queued+n-c.depth, n
	if c.UnderTest() {
		c.lane.Set(queueDepth, c.queued)
	}
}

// CacheBehind updates the cacheLag signal, which grows by one second per second while the same change is missing
// from a cache.
func (c *process) CacheBehind(since sim.Time) {
	c.behindSince = since
	for _, other := range c.members {
		since = min(since, other.behindSince)
	}
	if !c.UnderTest() || since == c.lagsSince {
		return
	}
	c.lagsSince = since
	if since == sim.Never {
		c.lane.Plot(cacheLag, 0, 0)
	} else {
		c.lane.Plot(cacheLag, (c.lane.Kernel.Now() - since).Seconds(), 1)
	}
}

// readSets notes the size of a ReplicaSet that was read by name, as its own
// controller does. The Deployment controller, in the same process, lists them.
func (c *process) readSets(sel kube.Selector, sets []*kube.Object) {
	if len(sets) == 1 && sel.Owner == 0 && sel.Labels == nil {
		c.desired[sets[0].UID] = api.ReplicaSets.View(sets[0]).Spec.Replicas
	}
}
