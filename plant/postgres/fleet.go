package postgres

import (
	"math/rand/v2"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/storage"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// Environment is the infrastructure that the databases run on.
type Environment struct {
	Server  *kube.Server
	Pool    *nodes.Pool
	Cuts    *network.Partitions
	Storage storage.Config
	Network network.Config
	// PoolerStart is how long a pooler takes to start.
	PoolerStart sim.Delay
	// Several means that the recording follows more than one database. It then has no spans for their outages.
	Several bool
}

// Fleet holds all the databases of a lane, and what they share. It passes each event only to the database that it
// concerns, so the cost of a database does not depend on how many others there are.
type Fleet struct {
	// Clusters has one entry for each cluster name. The entry stays when the cluster is deleted.
	Clusters []*Cluster
	// AgentsAreClients means that the agents may not use the connections that are reserved for superusers.
	AgentsAreClients bool

	config      Config
	network     network.Config
	poolerStart sim.Delay
	several     bool
	server      *kube.Server
	kernel      *sim.Kernel
	pool        *nodes.Pool
	cuts        *network.Partitions
	storage     *storage.System
	delays      *rand.Rand
	// bucket and region are nil unless the plant has those parts.
	bucket *Bucket
	region *remoteRegion

	byKey map[kube.Key]*Cluster
	// byInstance maps an instance's name to its database. byNode lists the databases that have had an instance on each
	// node.
	byInstance map[string]*Cluster
	byNode     map[string][]*Cluster
}

// NewFleet returns an empty fleet. Call [Fleet.Seed] for each database, and then [Fleet.Start].
func NewFleet(env Environment, config Config) *Fleet {
	f := newFleet(env, config)
	f.storage = storage.NewPlain(f.server, f.pool, env.Storage, func(v *storage.Volume) {
		if c := f.byKey[v.Cluster]; c != nil {
			c.volumeChanged(v)
		}
	})
	f.pool.RunPrograms(f.hostPod)
	return f
}

func newFleet(env Environment, config Config) *Fleet {
	return &Fleet{
		config: config, network: env.Network, poolerStart: env.PoolerStart, several: env.Several,
		server: env.Server, kernel: env.Server.Kernel, pool: env.Pool, cuts: env.Cuts, delays: env.Server.Kernel.Stream("postgres"),
		byKey: map[kube.Key]*Cluster{}, byInstance: map[string]*Cluster{}, byNode: map[string][]*Cluster{},
	}
}

// Of returns the database of a cluster, or nil.
func (f *Fleet) Of(cluster kube.Key) *Cluster { return f.byKey[cluster] }

// Storage returns the volumes' provider.
func (f *Fleet) Storage() *storage.System { return f.storage }

// Start subscribes the databases to changes of objects, nodes, partitions and API server outages.
func (f *Fleet) Start() {
	f.pool.WatchNodes(func(node string) { f.markAllDirty(f.byNode[node]) })
	markFleetDirty := func() { f.markAllDirty(f.Clusters) }
	f.cuts.Follow(markFleetDirty)
	f.server.OnOutage(markFleetDirty)
	f.server.OnRecovery(markFleetDirty)
	f.server.Defer(api.Leases.Kind, f.writeRenewals)
	f.watch(api.Clusters.Kind, (*Cluster).clusterChanged)
	f.watch(api.Pods.Kind, (*Cluster).podChanged)
	f.watch(api.Services.Kind, func(c *Cluster, _ kube.Event) {
		c.service.Update()
		c.markDirty()
	})
	f.watch(api.Leases.Kind, func(c *Cluster, e kube.Event) {
		if e.Type != kube.Modified {
			c.markDirty()
		}
	})
	f.watch(api.Poolers.Kind, func(c *Cluster, e kube.Event) {
		c.poolerChanged(api.Poolers.View(e.Object), e.Type == kube.Deleted, f.poolerStart.Draw(f.delays))
	})
	for _, c := range f.Clusters {
		c.recompute()
	}
}

func (f *Fleet) watch(kind *kube.Kind, changed func(*Cluster, kube.Event)) {
	f.server.Watch(kind, func(e kube.Event) {
		if c := f.byKey[api.ClusterOf(&e.Object.Meta)]; c != nil {
			changed(c, e)
		}
	})
}

func (f *Fleet) markAllDirty(clusters []*Cluster) {
	f.kernel.Scanned(len(clusters))
	for _, c := range clusters {
		c.markDirty()
	}
}

// writeRenewals writes the pending renewals of one Lease to the API server. With a zero key, it does so for all
// Leases.
func (f *Fleet) writeRenewals(lease kube.Key) {
	if o := f.server.Get(api.Leases.Kind, lease); o != nil && f.byKey[api.ClusterOf(&o.Meta)] != nil {
		f.byKey[api.ClusterOf(&o.Meta)].writeRenewals()
	} else if lease == (kube.Key{}) {
		for _, c := range f.Clusters {
			c.writeRenewals()
		}
	}
}

func (f *Fleet) hostPod(container *nodes.Container, view nodes.Pod) nodes.Program {
	pod := api.Pods.View(view.Object)
	c := f.byKey[api.ClusterOf(&pod.Meta)]
	if c == nil {
		return nil
	}
	f.byInstance[pod.Name] = c
	if !slices.Contains(f.byNode[pod.Spec.Node], c) {
		f.byNode[pod.Spec.Node] = append(f.byNode[pod.Spec.Node], c)
	}
	return c.newInstance(container, pod)
}
