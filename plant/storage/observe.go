package storage

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// claims watches for the deletion of a claim that is in use.
type claims struct {
	lane *plant.Observer
	// lastChange is the last change to a claim.
	lastChange sim.Cause
	lost       int
	loss       *record.Episode
}

// LostVolumes returns a function that counts the claims of live clusters that have been deleted.
func LostVolumes(o *plant.Observer) func() int {
	c := plant.Watcher[*claims](o)
	return func() int { return c.lost }
}

func observe(o *plant.Observer) any {
	c := &claims{lane: o}
	o.Routine = func(e kube.Event) bool { return e.Object.Kind == api.Claims.Kind || e.Object.Kind == api.Volumes.Kind }
	o.Server.Watch(api.Claims.Kind, func(e kube.Event) { c.lastChange = e.Cause })
	o.Committed = func(by *plant.Controller, call client.Call, written *kube.Object) {
		if call.Kind == api.Claims.Kind && call.Verb == kube.VerbDelete && written != nil {
			c.checkClaim(by, written)
		}
	}
	return c
}

// checkClaim checks whether a controller deleted a claim that is still needed. It is a normal scale-down if the
// claim's ordinal is beyond the spec, either the current spec or the spec that the controller last read.
func (c *claims) checkClaim(by *plant.Controller, claim *kube.Object) {
	o := c.lane
	t := o.Census.Named(api.ClusterOf(&claim.Meta))
	if owner := claim.Controller(); owner.Kind == api.Clusters.Name {
		t = o.Census.Of(owner.UID)
	}
	if t == nil || !o.Census.Observes(t.Cluster) {
		return
	}
	if lastRead, known := pods.WatcherOf(o).LastRead(by, t.UID); api.Ordinal(claim.Name) < t.Desired && (!known || api.Ordinal(claim.Name) < lastRead) {
		c.lost++
		c.reportLoss(t)
		o.Violate(NoLostVolume, fmt.Sprintf("%s deleted %s, a claim of the live cluster %s", by.Name, claim.Name, t.Cluster.Name), c.lastChange)
	}
}

func (c *claims) reportLoss(t *plant.Tally) {
	if c.loss != nil {
		c.loss.Grow(1)
		return
	}
	f := record.Finding{Code: "lost-volume", Name: "loss of volumes", Harm: record.DataLoss, Breaks: []string{NoLostVolume}, Unit: "volumes", Size: 1, Metrics: []string{"lostVolumes"}}
	c.loss = c.lane.Report(t.Cluster, f, c.lastChange, func(f *record.Finding) {
		f.Detail = "deleted " + record.Plural(int(f.Size), "volume") + " of a live cluster"
	})
}
