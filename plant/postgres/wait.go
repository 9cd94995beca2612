package postgres

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/sim/record"
)

// recordWait keeps, in the Recording, what the clients that cannot commit are waiting for.
func (c *Cluster) recordWait() {
	r, now := c.recorder, record.Time(c.kernel.Now())
	if !r.Keeps() || c.several {
		return
	}
	d, wait := r.Database(), record.Wait{From: now, To: record.Never}
	if c.open && c.writable < 1 {
		wait.Share = record.Tidy(1 - c.writable)
		wait.For, wait.Routine = c.awaited()
	}
	if n := len(d.Waits) - 1; n >= 0 && d.Waits[n].To == record.Never {
		if d.Waits[n].For == wait.For && d.Waits[n].Share == wait.Share {
			return
		}
		if d.Waits[n].To = now; d.Waits[n].From == now {
			d.Waits = d.Waits[:n]
		}
	}
	if wait.Share > 0 {
		d.Waits = append(d.Waits, wait)
	}
}

func (c *Cluster) find(match func(*instance) bool) *instance {
	if i := slices.IndexFunc(c.instances, match); i >= 0 {
		return c.instances[i]
	}
	return nil
}

// awaited names what stands between clients and a commit, the nearest to them
// first, and reports whether any restart or failover has them wait for that.
func (c *Cluster) awaited() (what string, routine bool) {
	if in := c.find(func(in *instance) bool { return in.hanging }); in != nil {
		return "a synchronous standby of " + in.name, false
	}
	if in := c.find(func(in *instance) bool { return in.crowded }); in != nil {
		return fmt.Sprintf("a connection, as max_connections of %d leaves %s room for %d", in.settings.MaxConnections, in.name, in.connections), false
	}
	route := c.route()
	if route.accepts() && route.refusesInserts() {
		return "room on the disk of " + route.name, false
	}
	if !route.accepts() || !c.pool.Alive(route.node) {
		return c.awaitedPrimary()
	}
	if !c.reaches(network.Clients, route.node) {
		return "the network between them and " + route.name, false
	}
	if i := slices.IndexFunc(c.groups[:], func(g group) bool { return g.silent }); i >= 0 {
		return "their dead connections to " + c.groups[i].at.name + " to time out", false
	}
	return "their next try to connect", true
}

// awaitedPrimary is awaited, for when the Service leads to no primary.
func (c *Cluster) awaitedPrimary() (what string, routine bool) {
	if in := c.find(func(in *instance) bool { return in.task.verb == api.Promote }); in != nil {
		if in.backlog() > 0 {
			return in.name + " to replay its backlog of WAL, which a promotion must finish", false
		}
		return in.name + " to be promoted", true
	}
	if in := c.find(func(in *instance) bool { return in.accepts() && in.disk.timeline.serial >= c.current.serial }); in != nil {
		return "the Service to lead to " + in.name, true
	}
	switch in, failover := c.named(c.primaryName), c.status().Failover; {
	case failover.Lacks != "":
		return failover.Lacks, false
	case in == nil || in.disk == nil || in.disk.standby || !c.pool.Alive(in.node) || failover.Phase == api.Electing || failover.Phase == api.Promoting:
		return "a primary", true
	case in.up:
		return in.name + " to hold its Lease again", false
	case in.trouble == api.DiskFull:
		return "room on the disk of " + in.name, false
	case in.disk.held:
		return "the upgrade of " + in.name, false
	default:
		return in.name + " to start", true
	}
}
