package observe

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var rolloutOutcomes = []Outcome{
	ofPart(api.Rollouts, decl.Metric{Name: "surge", Unit: decl.Pods, Whole: true, Headline: true, Doc: "The most Pods that a cluster had above its replicas, during a rollout."},
		func(r *rollouts, _ *manager.Group) float64 { return float64(r.surge) }),
	ofPart(api.Rollouts, decl.Metric{Name: "unavailable", Unit: decl.Pods, Whole: true, Headline: true, Doc: "The most that its ready Pods fell short of its replicas, during one."},
		func(r *rollouts, _ *manager.Group) float64 { return float64(r.unavailable) }),
	ofPart(api.Rollouts, decl.Metric{Name: "rolloutTime", Unit: decl.Seconds, Headline: true, Doc: "The time in which some rollout was under way: from a change of image until every Pod has it, and is ready."},
		func(r *rollouts, _ *manager.Group) float64 { return r.time.total.Seconds() }),
}

var withinBounds = decl.Invariant{Name: record.WithinBounds, Doc: "During a deployment's rollout, no create lifts the Pods above replicas plus maxSurge, and no delete takes the ready ones below replicas less maxUnavailable. " +
	"Pods above their ReplicaSet's size are not counted, since Kubernetes bounds the sizes and does not wait for the deletes. " +
	"If the replicas change meanwhile, the first goes by the most that they have been, and once they have fallen the second is not judged."}

// rollouts watches which image each cluster's Pods have. It goes by the Pods, and
// not by any ReplicaSet's status.
type rollouts struct {
	lane     *Observer
	server   *kube.Server
	strategy *api.Strategy // nil if no controller has promised any bounds
	// homes are the cluster that each Pod is counted for.
	byCluster, homes map[kube.UID]*rollout
	// rolling counts the clusters that are, and updated the ready Pods of the right image.
	rolling, updated   int
	surge, unavailable int
	time               stopwatch
	finding            condition
}

type rollout struct {
	*plant.Tally
	image   string
	byImage map[string]plant.Counts
	updated int
	// While it is under way, least and most are what the replicas have been since it began.
	underWay, shrunk bool
	least, most      int
	cause            sim.Cause
}

func watchRollouts(o *Observer, server *kube.Server, p *plant.Plant) watcher {
	r := &rollouts{lane: o, server: server, strategy: p.Needs.Strategy, byCluster: map[kube.UID]*rollout{}, homes: map[kube.UID]*rollout{}}
	r.startFindings()
	o.followKind(server, api.Clusters.Kind, r.clusterChanged)
	o.followKind(server, api.Pods.Kind, r.podChanged)
	o.followKind(server, api.ReplicaSets.Kind, r.setChanged)
	o.plot(updated, float64(r.updated), 0)
	o.recorder.Stand("rollout", "on "+p.Config().Spec.Image, false)
	return r
}

func (r *rollouts) clusterChanged(e kube.Event) {
	cluster := api.Clusters.View(e.Object)
	c := r.byCluster[cluster.UID]
	if c == nil {
		c = &rollout{Tally: r.lane.census.Of(cluster.UID), image: cluster.Spec.Image, byImage: map[string]plant.Counts{}}
		r.byCluster[cluster.UID] = c
	}
	if cluster.Spec.Image != c.image {
		c.image, c.cause = cluster.Spec.Image, e.Cause
		r.begin(c)
	}
	r.update(c, e)
}

func (r *rollouts) podChanged(e kube.Event) {
	c := r.homes[e.Object.UID]
	if c != nil {
		c.count(e.Old, -1)
		delete(r.homes, e.Object.UID)
	}
	if e.Type != kube.Deleted {
		former := c
		if c = r.byCluster[r.lane.census.ClusterOf(&e.Object.Meta)]; former != nil && former != c {
			r.update(former, e)
		}
		if c != nil {
			c.count(e.Object, +1)
			r.homes[e.Object.UID] = c
		}
	}
	if c != nil {
		r.update(c, e)
	}
}

// setChanged counts the Pods of a ReplicaSet again if it has been adopted.
func (r *rollouts) setChanged(e kube.Event) {
	if e.Type == kube.Modified && e.Old.Controller() != e.Object.Controller() {
		for _, pod := range r.server.Append(nil, api.Pods.Kind, kube.OwnedBy(e.Object.Meta)) {
			r.podChanged(kube.Event{Type: kube.Modified, Old: pod, Object: pod})
		}
	}
}

func (c *rollout) count(o *kube.Object, by int) {
	if pod := api.Pods.View(o); o != nil && !pod.Terminating() {
		n := c.byImage[pod.Spec.Image]
		if n.Replicas += by; pod.Status.Ready {
			n.Ready += by
		}
		c.byImage[pod.Spec.Image] = n
	}
}

func (r *rollouts) begin(c *rollout) {
	if !c.underWay {
		c.underWay, c.shrunk, c.least, c.most = true, false, c.Desired, c.Replicas
		r.rolling++
	}
}

func (r *rollouts) update(c *rollout, e kube.Event) {
	now := c.byImage[c.image]
	if r.updated, c.updated = r.updated+now.Ready-c.updated, now.Ready; e.At == beforeTime {
		return
	}
	if c.underWay && (c.Going != nil || now.Replicas == c.Replicas && now.Ready >= c.Desired) {
		c.underWay = false
		r.rolling--
	}
	if c.underWay {
		c.shrunk, c.least, c.most = c.shrunk || c.Desired < c.most, min(c.least, c.Desired), max(c.most, c.Desired)
		r.surge, r.unavailable = max(r.surge, c.Replicas-c.Desired), max(r.unavailable, c.Desired-c.Ready)
	}
	r.time.set(r.lane.kernel.Now(), r.rolling > 0)
	r.lane.set(updated, r.updated)
	r.updateFinding(c)
	r.stand(c)
}

func (r *rollouts) stand(c *rollout) {
	switch recorder := r.lane.recorder; {
	case !recorder.Follows():
	case r.lane.several && r.rolling > 0:
		recorder.Stand("rollout", record.Plural(r.rolling, "cluster")+" under way", false)
	case c.underWay:
		overdue := api.Clusters.View(r.server.Get(api.Clusters.Kind, c.Cluster)).Status.Rollout.Progress == api.PastDeadline
		recorder.Stand("rollout", map[bool]string{true: "overdue: "}[overdue]+c.String(), overdue)
	case c.Going == nil || r.rolling == 0:
		recorder.Stand("rollout", "on "+c.image, false)
	}
}

func (c *rollout) String() string {
	now := c.byImage[c.image]
	return fmt.Sprintf("%d of %d ready on %s, %d old", now.Ready, c.Desired, c.image, c.Replicas-now.Replicas)
}

// committed judges a controller's create or delete of a Pod.
func (r *rollouts) committed(by *Controller, call client.Call, written *kube.Object) {
	if r.strategy == nil || call.Kind != api.Pods.Kind || written == nil || r.lane.violated(record.WithinBounds) {
		return
	}
	t := r.lane.census.Named(api.ClusterOf(&written.Meta))
	if t == nil || r.byCluster[t.UID] == nil || !r.byCluster[t.UID].underWay {
		return
	}
	c, cause := r.byCluster[t.UID], r.lane.lastChange.Cause
	surge, _ := r.strategy.Bounds(c.most)
	_, unavailable := r.strategy.Bounds(c.least)
	switch {
	case call.Verb == kube.VerbCreate && c.Replicas > c.most+surge:
		if pods := c.Replicas - r.awaitingDeletion(t.UID); pods > c.most+surge {
			r.lane.violate(record.WithinBounds, fmt.Sprintf("%s created %s, making %d Pods where %d are allowed", by.name, written.Name, pods, c.most+surge), cause)
		}
	case call.Verb == kube.VerbDelete && api.Pods.View(written).Status.Ready && !c.shrunk && c.Ready < c.least-unavailable:
		r.lane.violate(record.WithinBounds, fmt.Sprintf("%s deleted %s, leaving %d ready where %d must be", by.name, written.Name, c.Ready, c.least-unavailable), cause)
	}
}

// awaitingDeletion returns how many Pods a cluster's ReplicaSets have above their sizes.
// The Deployment controller adds up spec.replicas (NewRSNewReplicas), so it grows the new
// set as soon as it has shrunk an old one, whose deletes may still be waiting for a worker.
func (r *rollouts) awaitingDeletion(cluster kube.UID) (pods int) {
	for _, set := range r.server.Append(nil, api.ReplicaSets.Kind, kube.Selector{Owner: cluster}) {
		pods += max(r.lane.ofSet(set.UID).Replicas-api.ReplicaSets.View(set).Spec.Replicas, 0)
	}
	return pods
}

func (r *rollouts) finish() (string, sim.Cause) {
	r.time.set(r.lane.kernel.Now(), false)
	for _, t := range r.lane.census.Tallies {
		if c := r.byCluster[t.UID]; c != nil && (c.underWay || c.byImage[c.image].Replicas < c.Replicas) {
			return c.String(), c.cause
		}
	}
	return "", 0
}

// readSets notes the size of a ReplicaSet that was read by name, as its own
// controller does. The Deployment controller, in the same process, lists them.
func (c *Controller) readSets(sel kube.Selector, sets []*kube.Object) {
	if len(sets) == 1 && sel.Owner == 0 && sel.Labels == nil {
		c.desired[sets[0].UID] = api.ReplicaSets.View(sets[0]).Spec.Replicas
	}
}

// ofSet returns the true count of the ReplicaSet that owns a Pod.
func (o *Observer) ofSet(set kube.UID) *plant.Tally {
	pods := watcherOf[*rollouts](o).server.Append(nil, api.Pods.Kind, kube.Selector{Owner: set})
	return &plant.Tally{UID: set, Counts: plant.Counts{Replicas: kube.Active(pods)}}
}
