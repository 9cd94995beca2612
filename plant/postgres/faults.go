package postgres

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// ChangeLoad changes the clients' load for d, which may be [sim.Never].
func (c *Cluster) ChangeLoad(change func(*Load), d time.Duration) {
	c.markDirty()
	if cause := c.kernel.Cause(); cause != 0 {
		c.loadCause = cause
	}
	if d == sim.Never {
		change(&c.base)
		return
	}
	c.changes = append(c.changes, &change)
	c.kernel.After(d, func() {
		c.markDirty()
		c.changes = slices.DeleteFunc(c.changes, func(other *func(*Load)) bool { return other == &change })
	})
}

// Import starts a bulk import of size bytes at a rate. The import pauses while the database takes no writes.
func (c *Cluster) Import(size, rate float64) {
	c.markDirty()
	c.imports, c.loadCause = append(c.imports, &bulkImport{line{pos: size}, rate}), c.kernel.Cause()
}

func (c *Cluster) inPod(pod kube.UID) *instance {
	return c.find(func(in *instance) bool { return in.pod.UID == pod && in.isLocal() })
}

// HasData reports whether a Pod's agent is running on a data directory.
func (c *Cluster) HasData(pod kube.UID) bool {
	in := c.inPod(pod)
	return in != nil && in.present() && in.disk.timeline != nil
}

// Slow slows down the replication of the instance in a Pod for d.
func (c *Cluster) Slow(pod kube.UID, s Slowness, d time.Duration) {
	c.markDirty()
	in := c.inPod(pod)
	s.cause = c.kernel.Cause()
	in.slowness = append(in.slowness, &s)
	c.kernel.After(d, func() {
		c.markDirty()
		in.slowness = slices.DeleteFunc(in.slowness, func(other *Slowness) bool { return other == &s })
	})
}

// Edit changes postgresql.conf in a Pod, as a person with a shell would. It then runs the command then, unless
// that is empty.
func (c *Cluster) Edit(pod kube.UID, edit func(*api.Parameters), then api.Verb) {
	c.markDirty()
	in := c.inPod(pod)
	edit(&in.disk.file)
	in.edited = c.kernel.Cause()
	if then != "" {
		_ = in.execute(api.Command{Verb: then}) // the person does not check the result
	}
}

// Primary returns the name of the instance that has the data which clients last wrote to.
func (c *Cluster) Primary() string { return c.primaryName }
