package plant

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// Counts are the true numbers of a cluster, or of them all.
type Counts struct {
	Desired int
	// Replicas are the Pods in the store that are not terminating, and Ready
	// those of them that the store says are ready.
	Replicas, Ready int
	// Serving are the Pods in which Postgres is really up.
	Serving int
}

// Tally is one cluster's counts.
type Tally struct {
	Cluster kube.Key
	UID     kube.UID
	Counts
}

// Census keeps the true counts, change by change.
type Census struct {
	Total   Counts
	Tallies []*Tally // oldest cluster first

	byUID     map[kube.UID]*Tally
	followers []func(*Tally)
}

func newCensus(store *kube.Store) *Census {
	c := &Census{byUID: map[kube.UID]*Tally{}}
	store.Watch(api.Clusters.Kind, c.clusterChanged)
	store.Watch(api.Pods.Kind, c.podChanged)
	return c
}

// Of returns a cluster's tally, or nil.
func (c *Census) Of(cluster kube.UID) *Tally { return c.byUID[cluster] }

// Follow calls follower with each cluster's tally, now and whenever it changes.
func (c *Census) Follow(follower func(*Tally)) {
	c.followers = append(c.followers, follower)
	for _, t := range c.Tallies {
		follower(t)
	}
}

func (c *Census) clusterChanged(e kube.Event) {
	cluster := api.Clusters.View(e.Object)
	if e.Type == kube.Added {
		t := &Tally{Cluster: cluster.Key, UID: cluster.UID}
		c.Tallies, c.byUID[t.UID] = append(c.Tallies, t), t
	} else if e.Old.Body.SameSpec(e.Object.Body) {
		return
	}
	c.add(cluster.UID, Counts{Desired: cluster.Spec.Replicas - c.byUID[cluster.UID].Desired})
}

func (c *Census) podChanged(e kube.Event) {
	before, after := countPod(e.Old), countPod(e.Object)
	if e.Type == kube.Deleted {
		after = Counts{}
	}
	if before != after {
		c.add(e.Object.Controller().UID, Counts{Replicas: after.Replicas - before.Replicas, Ready: after.Ready - before.Ready})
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

func (c *Census) serving(cluster kube.UID, change int) { c.add(cluster, Counts{Serving: change}) }

func (c *Census) add(cluster kube.UID, change Counts) {
	t := c.byUID[cluster]
	if t == nil {
		return
	}
	t.add(change)
	c.Total.add(change)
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
