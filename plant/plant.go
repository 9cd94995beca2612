package plant

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/cloud"
	"github.com/loopsim/loopsim/plant/linear"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/postgres"
	"github.com/loopsim/loopsim/plant/sensor"
	"github.com/loopsim/loopsim/plant/traffic"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Plant is one lane's clusters and machines.
type Plant struct {
	Census *Census
	// Clusters are their keys, whether or not each exists just now.
	Clusters []kube.Key
	// Postgres is nil in a plant of Pods alone.
	Postgres *postgres.Fleet
	// Traffic is nil with no read load. SawCPU hears the mean of each sample that is read.
	Traffic map[kube.Key]*traffic.Traffic
	SawCPU  func(cluster kube.Key, mean float64)
	// Cloud is nil unless the plant has that part.
	Cloud *cloud.Service
	// Linear, unless nil, is all of the plant.
	Linear *linear.Plant
	Loops

	config Config
	server *kube.Server
	pool   *nodes.Pool
	cuts   *network.Partitions
	ready  *sensor.Sensor
	meters map[kube.Key]*sensor.Meter
	wiring *linear.Wiring
	listed []*kube.Object // reused by PodHold
}

// New builds a plant whose clusters have already converged, for a run of some length.
func New(server *kube.Server, config Config, needs api.Needs, length time.Duration) *Plant {
	p := &Plant{config: config, server: server, cuts: network.NewPartitions(server.Kernel, server.Recorder)}
	if config.Analog {
		p.Census, p.Linear = newCensus(server.Store, ""), linear.New(server.Kernel, &p.config.Linear, length)
		p.wiring = linear.Wire(p.Linear, config.Output)
		return p
	}
	if config.Count > 1 || config.OtherPods > 0 {
		server.Recorder.Narrow(p.config.whose)
	}
	if config.Count > 1 {
		server.SubjectOf = p.config.clusterIn
	}
	config.seedOtherPods(server)
	for i := range max(config.Count, 1) {
		p.Clusters = append(p.Clusters, config.Key(i))
	}
	p.Census = newCensus(server.Store, config.Focus)
	if p.pool = nodes.NewPool(server, config.Nodes, p.Census, config.enoughNodes()); config.Loaded {
		p.startTraffic()
	}
	if config.Parts.Has(api.InCloud) {
		p.Cloud = cloud.New(server, config.Cloud, needs.Cloud, p.Census.Observes)
	}
	server.CollectGarbage()
	if config.Database {
		p.Postgres = postgres.NewFleet(postgres.Site{
			Server: server, Pool: p.pool, Cuts: p.cuts, Storage: config.Storage, Network: config.Network, PoolerStart: config.Nodes.PodStart, Several: config.Several(),
		}, config.Postgres)
	}
	for _, key := range p.Clusters {
		p.seedCluster(key, needs)
	}
	if config.Database {
		p.Postgres.Start()
	}
	p.startLoops(needs)
	return p
}

// Config returns the plant as it was at time zero.
func (p *Plant) Config() *Config { return &p.config }

func (p *Plant) seedCluster(key kube.Key, needs api.Needs) {
	cluster := api.NewCluster(key, p.config.spec())
	if cluster.Status = settledStatus(cluster, needs); p.config.Parts.Has(api.Reports) {
		cluster.Status.ReadyReplicas = cluster.Spec.Replicas
	}
	p.Cloud.Settle(&cluster)
	cluster = api.Clusters.View(p.server.Seed(api.Clusters.Object(cluster)))
	if p.Postgres != nil {
		p.seedDependents(cluster, needs)
		p.Postgres.Seed(cluster)
		return
	}
	p.seedPods(cluster, needs.Strategy)
}

func (p *Plant) startTraffic() {
	p.Traffic, p.SawCPU = map[kube.Key]*traffic.Traffic{}, func(kube.Key, float64) {}
	for _, key := range p.Clusters {
		p.Traffic[key] = traffic.New(p.server.Kernel, &p.config.Traffic)
	}
	p.pool.WatchContainers(func(c nodes.State) {
		if t := p.Census.Of(c.Cluster); t != nil {
			p.Traffic[t.Cluster].ContainerChanged(c)
		}
	})
}

func settledStatus(cluster api.Cluster, needs api.Needs) api.ClusterStatus {
	status := api.ClusterStatus{ObservedGeneration: 1, Replicas: cluster.Spec.Replicas}
	if n := cluster.Spec.Replicas; needs.Strategy != nil {
		status.Rollout = api.Rollout{Revision: 1, Updated: n, Available: n, Progress: api.RolledOut}
	}
	if needs.Undated {
		status.ObservedGeneration = 0
	}
	if needs.Status {
		status.Conditions = api.AllWell
	}
	if needs.Status && cluster.Spec.Replicas > 0 {
		status.Primary, status.Version, status.Synchronous = api.InstanceName(cluster, 0), cluster.Spec.Version, cluster.Spec.Parameters.Synchronous
	}
	return status
}

// seedDependents stores what a cluster owns, beside its Pods and claims. An
// operator with no instances to run has made nothing yet.
func (p *Plant) seedDependents(cluster api.Cluster, needs api.Needs) {
	spec, primary := cluster.Spec, api.InstanceName(cluster, 0)
	if spec.Replicas == 0 && needs.Status {
		return
	}
	p.server.Seed(api.ConfigMaps.Object(api.ConfigMap(cluster)))
	p.server.Seed(api.Services.Object(api.PrimaryService(cluster, primary)))
	p.server.Seed(api.Services.Object(api.HeadlessService(cluster)))
	if needs.Lease {
		lease := api.PrimaryLease(cluster)
		lease.Spec.Holder = primary
		p.server.Seed(api.Leases.Object(lease))
	}
	if spec.Pooler > 0 {
		p.server.Seed(api.Poolers.Object(api.Pooler(cluster)))
	}
	if spec.Certificates {
		for _, certificate := range api.ClusterCertificates(cluster) {
			p.server.Seed(api.Certificates.Object(certificate))
		}
	}
	if spec.Backup != "" {
		p.seedBackup(cluster)
	}
}

// Edit changes a cluster's spec as a user would, and gives done the cluster
// before and after. In an outage the user keeps trying.
func (p *Plant) Edit(key kube.Key, edit func(*api.ClusterSpec), done func(before, after *kube.Object)) {
	p.server.WhenUp(func() {
		before := p.server.Get(api.Clusters.Kind, key)
		if before == nil {
			return
		}
		cluster := api.Clusters.View(before)
		edit(&cluster.Spec)
		if CheckSpec(api.Clusters.View(before).Spec, cluster.Spec) != nil {
			return
		}
		if after, err := p.server.Update(record.User, api.Clusters.Object(cluster), kube.Main); err == nil {
			done(before, after)
		}
	})
}
