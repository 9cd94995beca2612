package postgres

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/network"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// FleetOf returns the databases of a plant.
func FleetOf(p *plant.Plant) *Fleet { return plant.Model[*Fleet](p) }

func attach(p *plant.Plant) {
	o, host := plant.OptionsOf[Options](p.Config), pods.Of(p)
	f := NewFleet(Environment{
		Server: p.Server, Pool: host.Pool, Cuts: network.PartitionsOf(p), Storage: o.Storage, Network: o.Network,
		PoolerStart: plant.OptionsOf[pods.Options](p.Config).Nodes.PodStart, Several: p.Config.Several(),
	}, o.Config)
	host.Primary = func(cluster kube.Key) string { return f.Of(cluster).Primary() }
	host.StartHold = func(cluster kube.Key, pod string) record.Hold { return f.Of(cluster).StartHold(pod) }
	p.Add(f)
	p.Add(f.Storage())
}

// copySpec takes every key that does not belong to another part.
func copySpec(to, from *api.ClusterSpec) {
	spec := *from
	spec.Image, spec.Secret = to.Image, to.Secret
	spec.Archive, spec.Follower = to.Archive, to.Follower
	*to = spec
}

// setInitialStatus gives a cluster the status that its controller would have written.
func setInitialStatus(p *plant.Plant, cluster *api.Cluster) {
	setup, spec, status := p.Role.Database, cluster.Spec, &cluster.Status
	if setup.Undated {
		status.ObservedGeneration = 0
	}
	if setup.Status {
		status.Conditions = api.AllTrue
	}
	if setup.Status && spec.Replicas > 0 {
		status.Primary, status.Version, status.Synchronous = api.InstanceName(*cluster, 0), spec.Version, spec.Parameters.Synchronous
	}
}

func seedCluster(p *plant.Plant, cluster api.Cluster) {
	seedDependents(p, cluster)
	FleetOf(p).Seed(cluster)
}

// seedDependents stores the objects that a cluster owns, other than its Pods and claims. An operator has created
// none of them for a cluster with zero replicas.
func seedDependents(p *plant.Plant, cluster api.Cluster) {
	spec, primary := cluster.Spec, api.InstanceName(cluster, 0)
	if spec.Replicas == 0 && p.Role.Database.Status {
		return
	}
	p.Server.Seed(api.ConfigMaps.Object(api.ConfigMap(cluster)))
	p.Server.Seed(api.Services.Object(api.PrimaryService(cluster, primary)))
	p.Server.Seed(api.Services.Object(api.HeadlessService(cluster)))
	if p.Role.Database.Lease {
		lease := api.PrimaryLease(cluster)
		lease.Spec.Holder = primary
		p.Server.Seed(api.Leases.Object(lease))
	}
	if spec.Pooler > 0 {
		p.Server.Seed(api.Poolers.Object(api.Pooler(cluster)))
	}
	if spec.Certificates {
		for _, certificate := range api.ClusterCertificates(cluster) {
			p.Server.Seed(api.Certificates.Object(certificate))
		}
	}
	if spec.Backup != "" {
		schedule := api.Backup(cluster)
		if p.Config.Has(api.CronPart) { // kopf's handler has already processed the schedule
			schedule.Annotations = kube.Labels{api.LastHandled: schedule.Spec.Schedule}
		}
		p.Server.Seed(api.Backups.Object(schedule))
	}
}
