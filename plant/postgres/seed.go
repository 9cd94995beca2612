package postgres

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Seed builds a database that is already running at time zero, with its Pods and claims. The cluster and its other
// objects must already be stored.
func (f *Fleet) Seed(cluster api.Cluster) *Cluster {
	server := f.server
	c := &Cluster{
		Fleet: f, base: f.config.Clients.Load, key: cluster.Key, leaseKey: api.PrimaryLease(cluster).Key, last: server.Get(api.Clusters.Kind, cluster.Key),
	}
	if !server.Recorder.Hides(cluster.Name) {
		c.recorder = server.Recorder
	}
	f.Clusters, f.byKey[c.key] = append(f.Clusters, c), c
	c.alarm = c.kernel.NewTimer(c.recompute)
	c.seedInstances(cluster)
	c.service = network.NewService(server, api.PrimaryService(cluster, "").Key, f.network.ServiceDelay, nil, c.routeChanged)
	if len(c.instances) > 0 {
		c.seedData(cluster.Spec)
		c.poolSize = cluster.Spec.Pooler
	}
	if f.bucket != nil {
		c.seedArchive()
	}
	if f.region != nil {
		c.seedRemote()
	}
	return c
}

func (c *Cluster) seedInstances(cluster api.Cluster) {
	var resized []sim.Time
	for _, ago := range c.config.Initial.Resizes {
		resized = append(resized, -ago)
	}
	for i := range cluster.Spec.Replicas {
		pod := api.NumberedPod(cluster, i)
		var volume *storage.Volume
		if pod.Spec.Claim != "" {
			volume = c.storage.Seed(api.NewClaim(cluster, pod.Name, cluster.Spec.Storage), resized)
		}
		c.pool.SeedPod(pod)
		if volume != nil && c.instanceNamed(pod.Name) != nil {
			c.volumeChanged(volume)
		}
	}
	c.storage.SeedVolumes()
}

// seedData writes the WAL of the time before the run, as far back as any
// standby lags, and places each instance in it.
func (c *Cluster) seedData(spec api.ClusterSpec) {
	load, past, used := c.config.Clients.Load, c.config.maxInitialLag(), c.config.Initial.Used(spec.Storage)
	if c.region != nil {
		past = max(past, c.config.Lag+c.region.Latency)
	}
	lacked, rows := load.written(past)
	wal := max(min(float64(spec.Parameters.MaxWALSize), used-rows-emptySize), 0)
	if len(c.instances) > 1 && c.config.Slots {
		wal = max(wal, min(lacked, used))
	}
	now := walPeriod{
		wal: line{segment + wal + lacked, load.walRate()}, commits: line{0, load.Writes},
		rows: line{used - wal, load.WriteRate * load.Growth}, maxConnections: spec.Parameters.MaxConnections,
	}
	t := c.begin(&timeline{version: spec.Version, log: []walPeriod{now.later(-past), now}}, 1)
	t.acknowledged = t.log[0].commits.pos

	primary := c.instances[0]
	for i, in := range c.instances {
		in.up, in.run, in.resolvableAt, in.settings, in.loaded, in.disk.file = true, 1, 0, spec.Parameters, spec.Parameters, spec.Parameters
		if i == 0 {
			in.disk.start(t, now.wal.pos, wal)
			continue
		}
		flushed, _ := t.at(-max(c.config.Lag, c.config.Initial.lag(i-1)))
		in.disk.start(t, flushed.wal.pos, min(float64(spec.Parameters.MaxWALSize), wal))
		in.follow(primary.name)
		in.connect(primary)
		in.caughtUp = true
	}
	for i := range c.clientGroups {
		c.clientGroups[i] = clientGroup{at: primary, run: primary.run}
	}
}

// begin adds a timeline, with its number.
func (c *Cluster) begin(t *timeline, number int) *timeline {
	t.number, t.serial = number, len(c.timelines)
	c.timelines, c.lastNumber = append(c.timelines, t), max(c.lastNumber, number)
	return t
}

func (c *Cluster) clusterChanged(e kube.Event) {
	before, after := api.Clusters.View(e.Old), api.Clusters.View(e.Object)
	c.last = e.Object
	if e.Type == kube.Added || e.Type == kube.Deleted || after.Terminating() {
		c.markDirty()
		c.deleted, c.lossExpected = e.Type != kube.Added, true
	}
	if before.Spec != after.Spec || before.Status.Primary != after.Status.Primary || before.Status.Failover != after.Status.Failover {
		c.markDirty()
	}
	was, is := before.Status.Failover, after.Status.Failover
	if isFailureDetected(is) && !isFailureDetected(was) {
		c.detected = record.Time(c.kernel.Now())
	}
	if is.Phase == api.Electing && was.Phase != api.Electing {
		c.notePrimaryHealth()
	}
}

// isFailureDetected reports whether the controller considers the primary failed, even if it cannot replace it yet.
func isFailureDetected(f api.Failover) bool { return f.Phase == api.Electing || f.Lacks != "" }
