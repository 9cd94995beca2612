package postgres

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// The timings of client-go's leader election. A holder renews each renewPeriod;
// once a renewal has failed for renewDeadline, it gives up. That is 12 s after
// its last success, and so 3 s before anyone may take its place.
const (
	renewPeriod   = 2 * time.Second
	renewDeadline = 10 * time.Second
)

// fencing is the agent's state as a holder of the Lease. Renewals are not simulated as events: while renewing is
// set, their times are computed from firstRenewal.
type fencing struct {
	fenced, renewing bool
	firstRenewal     sim.Time
}

func (c *Cluster) lease() (lease api.Plain[api.LeaseSpec], exists bool) {
	if c.hosting != nil { // any fencing is up to the programs
		return lease, false
	}
	o := c.server.Get(api.Leases.Kind, c.leaseKey)
	return api.Leases.View(o), o != nil
}

// countRenewals sets renewed to the time of the last renewal before now.
func (c *Cluster) countRenewals(now sim.Time) {
	for _, in := range c.instances {
		if in.renewing && now > in.firstRenewal {
			c.renewed = now - 1 - (now-1-in.firstRenewal)%renewPeriod
		}
	}
}

// writeRenewals writes the time of the latest renewal to the Lease object.
func (c *Cluster) writeRenewals() {
	c.countRenewals(c.kernel.Now())
	if lease, exists := c.lease(); exists && lease.Spec.Holder != "" {
		c.writeLease("", lease.Spec.Holder)
	}
}

func (c *Cluster) writeLease(by, holder string) {
	lease, _ := c.lease()
	lease.Spec = api.LeaseSpec{Holder: holder, Renewed: record.Time(c.renewed)}
	_, _ = c.server.Update(by, api.Leases.Object(lease), kube.Main) // the Lease was just read, so there is no conflict
}

func (in *instance) cutOff() bool {
	return in.isLocal() && in.cluster.server.Down() || in.container.Silent()
}

// updateLease is the agent's control loop. The agent holds the Lease while its Postgres is the primary that the
// cluster's status names, and allows writes only while it holds the Lease.
func (in *instance) updateLease(a *alarm) {
	c := in.cluster
	lease, exists := c.lease()
	holder := lease.Spec.Holder
	switch status := c.status(); {
	case !exists || in.isRemote():
		in.fencing = fencing{}
	case !in.present() || in.cutOff():
		if in.renewing {
			in.renewing, in.cause = false, c.trigger
		}
		if in.accepts() && a.due(c.renewed+renewPeriod+renewDeadline) {
			in.fence(in.cause, "it cannot renew its Lease")
		}
	case status.Primary != in.name && status.Primary != "" || status.Failover.Phase == api.Electing || c.spec().Follower:
		in.renewing = false
		if in.accepts() {
			in.fence(c.trigger, "it is being replaced")
		}
		if holder == in.name && c.instanceNamed(in.name) == in {
			c.writeLease(instanceActor, "")
		}
	case !in.isPrimary():
		in.renewing = false
	case !in.renewing && (holder == in.name || holder == "" || a.due(c.renewed+api.LeaseDuration)):
		in.acquire(holder)
	}
}

func (in *instance) acquire(holder string) {
	c, wasFenced := in.cluster, in.fenced
	c.renewed = c.kernel.Now()
	in.fencing = (fencing{renewing: true, firstRenewal: c.renewed})
	if holder != in.name {
		c.writeLease(instanceActor, in.name)
	}
	if wasFenced {
		in.emit("", c.trigger, "holds the Lease, and accepts writes")
		c.markDirty() // an instance with no data may be waiting for that
	}
}

func (in *instance) fence(cause sim.Cause, why string) {
	in.fenced = true
	in.emit(record.Troubled, cause, "stops accepting writes, because "+why)
}
