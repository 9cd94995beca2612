package postgres

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Hosting is what a database must know of a world in which a test's own programs run its instances. Such a
// database has no spec and no agent: nothing starts, clones or fences an instance unless a program does.
type Hosting struct {
	// Service names the clients' Service, and Selected returns the Pod that it leads to.
	Service  kube.Key
	Selected func() network.Backend
	// Resolve returns the Pod that a standby reaches at a host name or an address, or zero.
	Resolve func(host string) kube.UID

	// waiters wait for a command to end. Each reports whether it has finished waiting.
	waiters []func() bool
}

// DefaultOptions returns the options of a scenario that sets none.
func DefaultOptions() Options {
	var o Options
	decl.SetDefaults(slices.Concat(o.Fields(), o.Clients.Fields(), o.Network.Fields()))
	return o
}

// DefaultParameters returns the settings of a new data directory.
func DefaultParameters() (p api.Parameters) {
	decl.SetDefaults(plant.ParameterFields(&p))
	return p
}

// NewHosted returns a database with no instances, in a plant that has Pods and a network.
func NewHosted(p *plant.Plant, o Options, hosting Hosting) *Cluster {
	host := pods.Of(p)
	f := newFleet(Environment{Server: p.Server, Pool: host.Pool, Cuts: network.PartitionsOf(p), Network: o.Network}, o.Config)
	c := &Cluster{
		Fleet: f, recorder: p.Server.Recorder, base: o.Clients.Load, key: hosting.Service, hosting: &hosting,
		last: new(api.Clusters.Object(api.NewCluster(hosting.Service, api.ClusterSpec{Replicas: 1}))),
	}
	c.alarm = c.kernel.NewTimer(c.recompute)
	c.service = network.NewService(p.Server, hosting.Service, o.Network.ServiceDelay, hosting.Selected, c.routeChanged)
	host.Pool.WatchNodes(func(string) { c.markDirty() })
	f.cuts.Follow(c.markDirty)
	c.Follow(func() {
		hosting.waiters = slices.DeleteFunc(hosting.waiters, func(ended func() bool) bool { return ended() })
	})
	host.Primary = func(kube.Key) string { return c.Primary() }
	host.Postgres = hostedProcesses{c}
	return c
}

// EndpointsChanged must be called after each change to a Pod or a Service of a hosted database's world.
func (c *Cluster) EndpointsChanged() {
	c.service.Update()
	if c.find(func(in *instance) bool { return in.isStandby() && in.source == nil }) != nil {
		c.markDirty()
	}
}

// SetDeleted says whether a hosted database has been deleted on purpose. Its data is then not missed.
func (c *Cluster) SetDeleted(deleted bool) {
	c.markDirty()
	c.deleted, c.lossExpected = deleted, c.lossExpected || deleted
}

// VolumeChanged tells a hosted database that a volume has grown or been destroyed.
func (c *Cluster) VolumeChanged(v *storage.Volume) {
	if slices.ContainsFunc(c.disks, func(d *disk) bool { return d.volume == v }) {
		c.lossCause = c.kernel.Cause()
		c.volumeChanged(v)
	}
}

// Breaches returns the first violation of each invariant so far.
func (c *Cluster) Breaches() []Breach { return c.breaches }

// instanceAt returns the instance at the address that a standby or a tool was given, or nil.
func (c *Cluster) instanceAt(host string) *instance {
	if c.hosting == nil {
		return c.instanceNamed(host)
	}
	return c.inPod(c.hosting.Resolve(host))
}

// hostedBlocker is the rest of primaryBlocker. It takes the primary that is ready for the clients, or nil.
func (c *Cluster) hostedBlocker(next *instance) Blocker {
	switch old := c.instanceNamed(c.primaryName); {
	case next != nil && c.service.Next() == next.pod.UID:
		return rerouting()
	case next != nil:
		return blocker("service", "the Service", "the Service did not yet lead to "+next.name)
	case old != nil && old.trouble == api.DiskFull:
		return diskFull(old)
	default:
		return blocker("no-primary", "the failover", "no instance had been promoted or started as the primary")
	}
}

// ReportFindings publishes a hosted database's outages, losses and other incidents in the server's ledger. The
// caller must call the result at the end of the run, after [Cluster.Finish].
func (c *Cluster) ReportFindings() (finish func()) {
	lane := &plant.LaneObserver{Kernel: c.kernel, Recorder: c.recorder, Server: c.server, Ledger: c.server.Ledger}
	db, tally := &observedDatabase{Cluster: c}, &plant.Tally{Cluster: c.key}
	d := &databaseObserver{lane: &plant.Observer{LaneObserver: lane}, byKey: map[kube.Key]*observedDatabase{c.key: db}}
	d.startFindings()
	d.findings.tally = func(kube.Key) *plant.Tally { return tally }
	d.findings.outage.Holder = func(*plant.Problem) record.Hold { return c.ClientBlocker().Hold }
	c.Follow(func() { d.findings.update(db) })
	return func() { d.findings.finish(db) }
}

// HostedSignals declares the signals that a hosted database has.
var HostedSignals = []decl.Signal{signals[writable], signals[primaries], signals[replicationLag], signals[diskUsage]}

// Signals returns the value of each of [HostedSignals], as of the Vitals.
func (v *Vitals) Signals() []record.Ramp {
	return []record.Ramp{{Value: v.Writable}, {Value: float64(v.Primaries)}, v.Lag, v.Usage}
}
