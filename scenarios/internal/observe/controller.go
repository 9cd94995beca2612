package observe

import (
	"math"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
)

// Controller watches one controller. It is a [manager.Observer].
type Controller struct {
	lane *Observer
	name string
	// subject is set for the controller under test, the only one that signals
	// and counters are about.
	subject   bool
	committed func(client.Call)

	beliefs map[kube.UID]*belief
	seen    int
	// indirect is set once the controller has shown that it takes its count
	// from events or a sensor, and not from the Pods that it lists.
	indirect    bool
	behindSince sim.Time
}

// belief is what a controller last read of a cluster.
type belief struct{ desired, count int }

// Subject returns the observer of the controller under test. It passes on each
// of that controller's calls as it commits.
func (o *Observer) Subject(name string, committed func(client.Call)) *Controller {
	c := o.Other(name)
	c.subject, c.committed = true, committed
	return c
}

// Other returns the observer of a controller that runs alongside.
func (o *Observer) Other(name string) *Controller {
	c := &Controller{lane: o, name: name, beliefs: map[kube.UID]*belief{}, seen: o.census.Total.Replicas, behindSince: sim.Never}
	for _, t := range o.census.Tallies {
		c.beliefs[t.UID] = &belief{t.Desired, t.Replicas}
	}
	return c
}

func (c *Controller) belief(cluster kube.UID) *belief {
	b := c.beliefs[cluster]
	if b == nil {
		b = &belief{}
		c.beliefs[cluster] = b
	}
	return b
}

func (c *Controller) believe(cluster kube.UID, count int) {
	b := c.belief(cluster)
	c.seen, b.count = c.seen+count-b.count, count
	if c.subject {
		c.lane.set(seen, c.seen)
	}
}

// Read notes the specs and the Pods that the controller has read.
func (c *Controller) Read(kind *kube.Kind, sel kube.Selector, objects []*kube.Object) {
	if kind == api.Clusters.Kind {
		for _, o := range objects {
			c.belief(o.UID).desired = api.Clusters.View(o).Spec.Replicas
		}
	} else if kind == api.Pods.Kind && sel.Owner != 0 && !c.indirect {
		c.believe(sel.Owner, kube.Active(objects))
	}
}

// Sensed notes a count that came from a sensor.
func (c *Controller) Sensed(cluster kube.UID, value float64) {
	c.indirect = true
	c.believe(cluster, max(int(math.Round(value)), 0))
}

// Told notes an event. Whoever acts on a change of spec without looking
// believes that the new spec is then met.
func (c *Controller) Told(e informer.Event) {
	c.indirect = true
	if e.Object.Kind == api.Clusters.Kind {
		want := api.Clusters.View(e.Object).Spec.Replicas
		c.belief(e.Object.UID).desired = want
		c.believe(e.Object.UID, want)
	}
}

// Committed counts the Pods that the controller creates and deletes.
func (c *Controller) Committed(call client.Call, written *kube.Object) {
	o := c.lane
	if call.Kind == api.Pods.Kind && written != nil {
		owner := written.Controller().UID
		double := call.Verb == kube.VerbCreate && o.checkCreate(c.name, written, o.census.Of(owner), c.belief(owner).desired)
		switch {
		case !c.subject:
		case double:
			o.creates++
			o.doubleCreates++
		case call.Verb == kube.VerbCreate:
			o.creates++
		case call.Verb == kube.VerbDelete:
			o.deletes++
		}
	}
	if c.subject {
		c.committed(call)
	}
}

// QueueDepth follows the signal of that name.
func (c *Controller) QueueDepth(n int) {
	if c.subject {
		c.lane.set(queueDepth, n)
	}
}

// CacheBehind follows cacheLag, which grows by a second each second for as
// long as the same change is missing.
func (c *Controller) CacheBehind(since sim.Time) {
	if !c.subject || since == c.behindSince || c.lane.analog != nil {
		return
	}
	if c.behindSince = since; since == sim.Never {
		c.lane.plot(cacheLag, 0, 0)
	} else {
		c.lane.plot(cacheLag, (c.lane.kernel.Now() - since).Seconds(), 1)
	}
}
