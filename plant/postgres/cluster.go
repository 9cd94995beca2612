package postgres

import (
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Cluster is the true state of one database.
type Cluster struct {
	*Fleet
	// recorder is nil if the recording leaves this database out.
	recorder *record.Recorder
	service  *network.Service
	// last is the latest version of the cluster object. The agents keep using it after the cluster is deleted.
	last    *kube.Object
	deleted bool

	key, leaseKey kube.Key
	instances     []*instance // oldest first
	disks         []*disk
	// lastNumber is the highest timeline number that has been assigned.
	lastNumber int
	// renewed is when the Lease was last renewed.
	renewed sim.Time

	clientGroups [clientGroups]clientGroup
	base         Load
	changes      []*func(*Load) // temporary changes; a permanent change edits base
	imports      []*bulkImport
	poolSize     int

	// advanced is the time up to which all positions have been computed.
	advanced sim.Time
	alarm    *sim.Timer
	// dirty means that something has changed since the last recompute began.
	dirty bool

	// trigger is the event that the current recompute responds to. lastEmitted is the last event that the recompute
	// recorded.
	trigger, lastEmitted sim.Cause
	// These are the last events that changed the route, the load, the clients' connections and the lost data.
	routeCause, loadCause, clientCause, lossCause sim.Cause

	// archive and remote are nil unless the plant has those parts.
	archive *archiving
	remote  *remoteHost
	// hosting is nil unless a test's own programs run the instances.
	hosting *Hosting

	accounting
	incidentCauses
	display
}

// Key returns the cluster's namespace and name.
func (c *Cluster) Key() kube.Key { return c.key }

func (c *Cluster) object() api.Cluster { return api.Clusters.View(c.last) }

func (c *Cluster) spec() api.ClusterSpec { return c.object().Spec }

func (c *Cluster) status() api.ClusterStatus { return c.object().Status }

// instanceNamed returns the newest instance with a name, or nil. An older instance with the same name exists only if its
// Pod was force-deleted.
func (c *Cluster) instanceNamed(name string) *instance {
	for _, in := range slices.Backward(c.instances) {
		if in.name == name {
			return in
		}
	}
	return nil
}

func (c *Cluster) causeOf(name string) sim.Cause {
	if in := c.instanceNamed(name); in != nil {
		return in.cause
	}
	return c.trigger
}

// route returns the instance that the Service routes to, or nil. Once the clients have been redirected to the
// remote region, it is the instance there.
func (c *Cluster) route() *instance {
	if c.remote != nil && c.remote.serving {
		return c.remote.instance
	}
	return c.inPod(c.service.Endpoint)
}

func (c *Cluster) routeChanged() {
	c.markDirty()
	c.routeCause = c.kernel.Cause()
}

// reaches reports whether packets get from a network location to a node.
func (c *Cluster) reaches(from, node string) bool {
	_, cut := c.cuts.Between(from, node)
	return !cut && c.alive(node)
}

// emit records an event with its cause.
func (c *Cluster) emit(e record.Event, cause sim.Cause) sim.Cause {
	defer c.kernel.SetCause(c.kernel.Cause())
	c.kernel.SetCause(cause)
	e.Type, e.Notable = record.Plant, true
	c.lastEmitted = c.recorder.Emit(e)
	return c.lastEmitted
}

// markDirty must be called before any state is changed. It advances every position to the present, at the rates that
// have applied so far, and schedules a recompute for when the caller is done.
func (c *Cluster) markDirty() {
	c.advance()
	if !c.dirty {
		c.dirty = true
		c.alarm.After(0)
	}
}

func (c *Cluster) advance() {
	now := c.kernel.Now()
	if now == c.advanced {
		return
	}
	from, seconds := c.advanced, (now - c.advanced).Seconds()
	c.advanced = now
	for _, in := range c.instances {
		if in.up {
			in.disk.advance(now, seconds)
			in.noteTimedCheckpoint(from, now)
		}
	}
	for _, in := range c.instances {
		if in.accepts() {
			in.acknowledge()
		}
	}
	for _, b := range c.imports {
		b.left.pos = b.left.after(seconds)
	}
	c.countRenewals(now)
	c.countDowntime(seconds)
}

// recompute computes the connections and rates that follow from the current state, and sets the timer for the next
// time that they must change.
func (c *Cluster) recompute() {
	c.advance()
	c.trigger, c.lastEmitted, c.clientCause = c.kernel.Cause(), 0, 0
	var a alarm
	for again := true; again; again = c.dirty {
		c.dirty, a = false, alarm{c.kernel.Now(), sim.Never}
		c.kernel.Scanned(len(c.instances) * len(c.instances))
		c.connect(&a)
		c.plan(&a)
	}
	c.account()
	c.show(&a)
	c.reprobe()
	if !c.dirty {
		c.kernel.SetCause(0) // a change that the timer triggers has its own cause
		c.alarm.At(a.next)
	}
}

// connect updates each instance's role and connections.
func (c *Cluster) connect(a *alarm) {
	if c.remote != nil {
		c.remote.update(a)
	}
	c.each((*instance).updateShortage, a, func(in *instance) bool { return in.disk != nil })
	c.each((*instance).updateTask, a, func(in *instance) bool { return in.disk != nil })
	c.each((*instance).updateLease, a, func(*instance) bool { return true })
	c.each((*instance).updateStream, a, (*instance).isStandby)
	c.updateConnections(a)
	c.updateImports()
}

// plan sets the rates of writing, streaming and recycling WAL. Each step uses the rates of the steps before it.
func (c *Cluster) plan(a *alarm) {
	load := c.load()
	c.each(func(in *instance, a *alarm) { in.planWrites(a, load) }, a, (*instance).isPrimary)
	if c.archive != nil {
		c.updateBackup(a)
		c.each((*instance).planArchiver, a, (*instance).isPrimary)
	}
	c.each((*instance).planStream, a, (*instance).isStandby)
	c.each((*instance).planDisk, a, func(in *instance) bool { return in.up })
	for _, in := range c.instances {
		if in.flowing && in.source.up { // with no slot, the WAL that it needs may be recycled
			oldest, flushed := in.source.disk.oldest, in.disk.flushed
			a.whenGapCloses(flushed.pos+negligibleWAL-oldest.pos, oldest.rate-flushed.rate)
		}
	}
}

func (c *Cluster) each(do func(*instance, *alarm), a *alarm, applies func(*instance) bool) {
	for _, in := range c.instances {
		if applies(in) {
			c.kernel.SetCause(c.trigger)
			do(in, a)
		}
	}
}
