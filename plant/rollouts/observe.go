package rollouts

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

var metrics = []plant.Metric{
	plant.MetricOf(decl.Metric{Name: "surge", Unit: decl.Pods, Whole: true, Headline: true, Doc: "The largest number of Pods that a cluster had above its replicas during a rollout."},
		func(r *rollouts, _ *manager.Group) float64 { return float64(r.surge) }),
	plant.MetricOf(decl.Metric{Name: "unavailable", Unit: decl.Pods, Whole: true, Headline: true, Doc: "The largest number by which a cluster's ready Pods fell short of its replicas during a rollout."},
		func(r *rollouts, _ *manager.Group) float64 { return float64(r.unavailable) }),
	plant.MetricOf(decl.Metric{Name: "rolloutTime", Unit: decl.Seconds, Headline: true, Doc: "The time during which any rollout was in progress: from a change of image until every Pod has the new image and is ready."},
		func(r *rollouts, _ *manager.Group) float64 { return r.time.Total.Seconds() }),
}

// rollouts watches which image each cluster's Pods have. It looks at the Pods themselves, and not at any
// ReplicaSet's status.
type rollouts struct {
	lane     *plant.Observer
	server   *kube.Server
	strategy *api.Strategy // nil if no controller has promised any bounds
	// byPod maps each Pod to the rollout of the cluster that it counts for.
	byCluster, byPod map[kube.UID]*rollout
	// rolling counts the clusters with a rollout under way, and updated the ready Pods that have the spec's image.
	rolling, updated   int
	surge, unavailable int
	time               plant.Stopwatch
	finding            plant.Condition
}

type rollout struct {
	*plant.Tally
	image   string
	byImage map[string]plant.Counts
	updated int
	// While the rollout is under way, least and most are the range of the replicas since it began.
	underWay, shrunk bool
	least, most      int
	cause            sim.Cause
}

func observe(o *plant.Observer) any {
	server, p := o.Server, o.Plant
	r := &rollouts{lane: o, server: server, strategy: p.Role.Strategy, byCluster: map[kube.UID]*rollout{}, byPod: map[kube.UID]*rollout{}}
	r.startFindings()
	o.FollowKind(api.Clusters.Kind, r.clusterChanged)
	o.FollowKind(api.Pods.Kind, r.podChanged)
	o.FollowKind(api.ReplicaSets.Kind, r.setChanged)
	o.Plot(updated, float64(r.updated), 0)
	o.Recorder.SetStatus("rollout", "on "+p.Config.Spec.Image, false)
	o.Committed, o.Finish = r.committed, r.finish
	pods.WatcherOf(o).Rolling = func(t *plant.Tally) bool { return r.byCluster[t.UID] != nil && r.byCluster[t.UID].underWay }
	return r
}

func (r *rollouts) clusterChanged(e kube.Event) {
	cluster := api.Clusters.View(e.Object)
	c := r.byCluster[cluster.UID]
	if c == nil {
		c = &rollout{Tally: r.lane.Census.Of(cluster.UID), image: cluster.Spec.Image, byImage: map[string]plant.Counts{}}
		r.byCluster[cluster.UID] = c
	}
	if cluster.Spec.Image != c.image {
		c.image, c.cause = cluster.Spec.Image, e.Cause
		r.begin(c)
	}
	r.update(c, e)
}

func (r *rollouts) podChanged(e kube.Event) {
	c := r.byPod[e.Object.UID]
	if c != nil {
		c.count(e.Old, -1)
		delete(r.byPod, e.Object.UID)
	}
	if e.Type != kube.Deleted {
		former := c
		c = r.byCluster[r.lane.Census.ClusterOf(&e.Object.Meta)]
		if former != nil && former != c {
			r.update(former, e)
		}
		if c != nil {
			c.count(e.Object, +1)
			r.byPod[e.Object.UID] = c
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
		n.Replicas += by
		if pod.Status.Ready {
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
	r.updated, c.updated = r.updated+now.Ready-c.updated, now.Ready
	if e.At == plant.BeforeTime {
		return
	}
	if c.underWay && (c.Deleting != nil || now.Replicas == c.Replicas && now.Ready >= c.Desired) {
		c.underWay = false
		r.rolling--
	}
	if c.underWay {
		c.shrunk, c.least, c.most = c.shrunk || c.Desired < c.most, min(c.least, c.Desired), max(c.most, c.Desired)
		r.surge, r.unavailable = max(r.surge, c.Replicas-c.Desired), max(r.unavailable, c.Desired-c.Ready)
	}
	r.time.Set(r.lane.Kernel.Now(), r.rolling > 0)
	r.lane.Set(updated, r.updated)
	r.updateFinding(c)
	r.showStatus(c)
}

func (r *rollouts) showStatus(c *rollout) {
	switch recorder := r.lane.Recorder; {
	case !recorder.KeepsStatus():
	case r.lane.Several && r.rolling > 0:
		recorder.SetStatus("rollout", record.Plural(r.rolling, "cluster")+" under way", false)
	case c.underWay:
		overdue := api.Clusters.View(r.server.Get(api.Clusters.Kind, c.Cluster)).Status.Rollout.Progress == api.PastDeadline
		recorder.SetStatus("rollout", map[bool]string{true: "overdue: "}[overdue]+c.String(), overdue)
	case c.Deleting == nil || r.rolling == 0:
		recorder.SetStatus("rollout", "on "+c.image, false)
	}
}

func (c *rollout) String() string {
	now := c.byImage[c.image]
	return fmt.Sprintf("%d of %d ready on %s, %d old", now.Ready, c.Desired, c.image, c.Replicas-now.Replicas)
}

// committed checks a controller's create or delete of a Pod against maxSurge and maxUnavailable.
func (r *rollouts) committed(by *plant.Controller, call client.Call, written *kube.Object) {
	if r.strategy == nil || call.Kind != api.Pods.Kind || written == nil || r.lane.Violated(WithinBounds) {
		return
	}
	t := r.lane.Census.Named(api.ClusterOf(&written.Meta))
	if t == nil || r.byCluster[t.UID] == nil || !r.byCluster[t.UID].underWay {
		return
	}
	c, cause := r.byCluster[t.UID], r.lane.LastChange.Cause
	surge, _ := r.strategy.Bounds(c.most)
	_, unavailable := r.strategy.Bounds(c.least)
	switch {
	case call.Verb == kube.VerbCreate && c.Replicas > c.most+surge:
		if pods := c.Replicas - r.awaitingDeletion(t.UID); pods > c.most+surge {
			r.lane.Violate(WithinBounds, fmt.Sprintf("%s created %s, making %d Pods where %d are allowed", by.Name, written.Name, pods, c.most+surge), cause)
		}
	case call.Verb == kube.VerbDelete && api.Pods.View(written).Status.Ready && !c.shrunk && c.Ready < c.least-unavailable:
		r.lane.Violate(WithinBounds, fmt.Sprintf("%s deleted %s, leaving %d ready where %d are required", by.Name, written.Name, c.Ready, c.least-unavailable), cause)
	}
}

// awaitingDeletion returns how many Pods a cluster's ReplicaSets have above their sizes.
// The Deployment controller adds up spec.replicas (NewRSNewReplicas), so it grows the new
// set as soon as it has shrunk an old one, whose deletes may still be waiting for a worker.
func (r *rollouts) awaitingDeletion(cluster kube.UID) (surplus int) {
	for _, set := range r.server.Append(nil, api.ReplicaSets.Kind, kube.Selector{Owner: cluster}) {
		surplus += max(pods.OwnedBy(r.server, set.UID)-api.ReplicaSets.View(set).Spec.Replicas, 0)
	}
	return surplus
}

func (r *rollouts) finish(*record.Lane) (string, sim.Cause) {
	r.time.Set(r.lane.Kernel.Now(), false)
	for _, t := range r.lane.Census.Tallies {
		if c := r.byCluster[t.UID]; c != nil && (c.underWay || c.byImage[c.image].Replicas < c.Replicas) {
			return c.String(), c.cause
		}
	}
	return "", 0
}
