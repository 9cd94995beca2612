package plant

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// Counts are the true Pod counts of one cluster, or of all clusters.
type Counts struct {
	Desired int
	// Replicas counts the stored Pods that are not terminating. Ready counts those whose status says that they are
	// ready.
	Replicas, Ready int
	// Serving changes the count of a cluster's Pods in which Postgres is up.
	Serving int
}

// Tally is one cluster's counts.
type Tally struct {
	Cluster kube.Key
	UID     kube.UID
	// Deleting is the cluster's last version, once it has been deleted. Its desired count is then zero.
	Deleting *kube.Object
	// Gone means that the cluster object no longer exists in the API server.
	Gone bool
	Counts
}

// Census keeps the true Pod counts up to date with each change.
type Census struct {
	// Total is the sum over the observed clusters: all of them, or only the cluster in focus.
	Total   Counts
	Tallies []*Tally // oldest cluster first

	focus string
	byUID map[kube.UID]*Tally
	// byKey has the newest cluster of each name. strays maps each Pod that no cluster owns directly to the cluster
	// that it counts for.
	byKey        map[kube.Key]*Tally
	indirectPods map[kube.UID]kube.UID
	followers    []func(*Tally)
}

func newCensus(store *kube.Store, focus string) *Census {
	c := &Census{focus: focus, byUID: map[kube.UID]*Tally{}, byKey: map[kube.Key]*Tally{}, indirectPods: map[kube.UID]kube.UID{}}
	store.Watch(api.Clusters.Kind, c.clusterChanged)
	store.Watch(api.Pods.Kind, c.podChanged)
	return c
}

// Observes reports whether signals and invariants include a cluster.
func (c *Census) Observes(cluster kube.Key) bool { return c.focus == "" || c.focus == cluster.Name }

// Of returns a cluster's tally, or nil.
func (c *Census) Of(cluster kube.UID) *Tally { return c.byUID[cluster] }

// Named returns the tally of the newest cluster with a key, or nil.
func (c *Census) Named(cluster kube.Key) *Tally { return c.byKey[cluster] }

// ClusterOf returns the cluster that a Pod counts for. That is its owner, if the owner is a cluster. Otherwise it
// is the cluster that the Pod's label named when the Pod was first seen without such an owner.
func (c *Census) ClusterOf(pod *kube.Meta) kube.UID {
	if owner := pod.Controller(); owner.Kind == api.Clusters.Name {
		return owner.UID
	}
	if t := c.byKey[api.ClusterOf(pod)]; t != nil && c.indirectPods[pod.UID] == 0 {
		c.indirectPods[pod.UID] = t.UID
	}
	return c.indirectPods[pod.UID]
}

// Follow calls follower with each cluster's tally, now and whenever it changes.
func (c *Census) Follow(follower func(*Tally)) {
	c.followers = append(c.followers, follower)
	for _, t := range c.Tallies {
		follower(t)
	}
}

func (c *Census) clusterChanged(e kube.Event) {
	cluster := api.Clusters.View(e.Object)
	t := c.byUID[cluster.UID]
	switch {
	case e.Type == kube.Added:
		t = &Tally{Cluster: cluster.Key, UID: cluster.UID}
		c.Tallies, c.byUID[t.UID], c.byKey[t.Cluster] = append(c.Tallies, t), t, t
	case e.Type == kube.Deleted || cluster.Terminating():
		t.Deleting, t.Gone, cluster.Spec.Replicas = e.Object, e.Type == kube.Deleted, 0
	case e.Old.Body.SameSpec(e.Object.Body):
		return
	}
	c.add(t.UID, Counts{Desired: cluster.Spec.Replicas - t.Desired})
}

func (c *Census) podChanged(e kube.Event) {
	before, after := countPod(e.Old), countPod(e.Object)
	if e.Type == kube.Deleted {
		after = Counts{}
	}
	cluster := c.ClusterOf(&e.Object.Meta)
	if e.Old != nil && e.Old.Controller().UID != e.Object.Controller().UID {
		if former := c.ClusterOf(&e.Old.Meta); former != cluster { // it has been adopted
			c.add(former, Counts{Replicas: -before.Replicas, Ready: -before.Ready})
			before = Counts{}
		}
	}
	if before != after {
		c.add(cluster, Counts{Replicas: after.Replicas - before.Replicas, Ready: after.Ready - before.Ready})
	}
	if e.Type == kube.Deleted {
		delete(c.indirectPods, e.Object.UID)
	}
}

func countPod(o *kube.Object) Counts {
	switch {
	case o == nil || o.Terminating():
		return Counts{}
	case api.Pods.View(o).Status.Ready:
		return Counts{Replicas: 1, Ready: 1}
	default:
		return Counts{Replicas: 1}
	}
}

// Serving counts Pods in which Postgres has come up or, if negative, gone down.
func (c *Census) Serving(cluster kube.UID, change int) { c.add(cluster, Counts{Serving: change}) }

func (c *Census) add(cluster kube.UID, change Counts) {
	t := c.byUID[cluster]
	if t == nil {
		return
	}
	t.add(change)
	if c.Observes(t.Cluster) {
		c.Total.add(change)
	}
	for _, follower := range c.followers {
		follower(t)
	}
}

func (c *Counts) add(change Counts) {
	c.Desired += change.Desired
	c.Replicas += change.Replicas
	c.Ready += change.Ready
	c.Serving += change.Serving
}

// Adopt makes a Pod that no cluster owns directly count for another cluster.
func (c *Census) Adopt(pod *kube.Object, cluster kube.UID) {
	counts := countPod(pod)
	c.add(c.indirectPods[pod.UID], Counts{Replicas: -counts.Replicas, Ready: -counts.Ready})
	c.indirectPods[pod.UID] = cluster
	c.add(cluster, counts)
}
