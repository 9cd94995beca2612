package operator

import (
	"errors"
	"slices"

	"github.com/loopsim/loopsim/controllers/internal/collector"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// snapshot is all that a pass knows. Steps get it by value, and change nothing in it.
type snapshot struct {
	api.Cluster
	now sim.Time
	// instances are in order of ordinal: those wanted, and any that are left over.
	instances []instance
	dependents
	// lease is read only during an election.
	lease api.LeaseSpec
	disks collector.Readings
}

type instance struct {
	name    string
	ordinal int
	// pod and claim are zero if they do not exist.
	pod   api.Pod
	claim api.Claim
	// Unless it answered, its health and settings are zero: not known, which is
	// not the same as bad.
	answered bool
	api.Health
	api.Settings
}

// gather takes the snapshot. Only the API server can make it fail.
func (r *reconciler) gather(ctx *client.Context, key kube.Key) (s snapshot, err error) {
	if s.Cluster, err = r.clusters.Get(ctx, key); err != nil {
		return s, err
	}
	if s.Terminating() { // whatever a pass made now, the garbage collector would have to delete
		return s, kube.ErrNotFound
	}
	pods, podsErr := r.pods.List(ctx, kube.OwnedBy(s.Meta))
	claims, claimsErr := r.claims.List(ctx, kube.OwnedBy(s.Meta))
	s.instances = instancesOf(s.Cluster, pods, claims)
	s.dependents, err = r.listDependents(ctx, s.Cluster)
	if err = errors.Join(podsErr, claimsErr, err); err != nil {
		return s, err
	}
	// The Lease comes before the instances. Read after them, it could have run
	// out since, and their positions would miss the old primary's last commits.
	if s.Status.Failover.Phase == api.Electing {
		lease, err := r.leases.Get(ctx, api.PrimaryLease(s.Cluster).Key)
		s.lease = lease.Spec
		if kube.IgnoreNotFound(err) != nil {
			return s, err
		}
	}
	s.now, s.disks = ctx.Now(), r.disks.Last(ctx, key)
	for i := range s.instances {
		r.probe(ctx, s.Cluster, &s.instances[i])
	}
	return s, nil
}

func (r *reconciler) probe(ctx *client.Context, cluster api.Cluster, in *instance) {
	if in.pod.UID == 0 {
		return
	}
	var settings api.Settings
	health, err := r.db.Health(ctx, in.name, r.probeTimeout)
	if err == nil && health.Data >= api.PrimaryData {
		settings, err = r.settings(ctx, cluster, in.name)
	}
	// If Postgres went down between the two questions, their answers are of
	// different worlds, and it would seem to be running with no settings.
	if err == nil && (!health.Up || settings.InEffect != api.Parameters{}) {
		in.answered, in.Health, in.Settings = true, health, settings
	}
}

// askSettings goes to the server. Anyone can edit its file, so what was last
// written there says nothing of what it runs with.
func (r *reconciler) askSettings(ctx *client.Context, _ api.Cluster, name string) (api.Settings, error) {
	return r.db.Settings(ctx, name, r.probeTimeout)
}

func instancesOf(cluster api.Cluster, pods []api.Pod, claims []api.Claim) []instance {
	instances := make([]instance, 0, cluster.Spec.Replicas)
	at := func(ordinal int) *instance {
		for i := len(instances); i <= ordinal; i++ {
			instances = append(instances, instance{name: api.InstanceName(cluster, i), ordinal: i})
		}
		return &instances[ordinal]
	}
	for i := range cluster.Spec.Replicas {
		at(i)
	}
	for _, pod := range pods {
		if pod.GenerateName == "" { // one with a made-up name is another controller's
			at(api.Ordinal(pod.Name)).pod = pod
		}
	}
	for _, claim := range claims {
		at(api.Ordinal(claim.Name)).claim = claim
	}
	return slices.DeleteFunc(instances, func(in instance) bool {
		return in.ordinal >= cluster.Spec.Replicas && in.pod.UID == 0 && in.claim.UID == 0
	})
}

// primary returns the instance that the status names, whatever it is doing.
func (s snapshot) primary() instance {
	if i := slices.IndexFunc(s.instances, s.isPrimary); i >= 0 {
		return s.instances[i]
	}
	return instance{}
}

func (s snapshot) isPrimary(in instance) bool { return in.name == s.Status.Primary }

// wanted reports whether an instance should run. A primary past the spec's
// count does, until it has handed over.
func (s snapshot) wanted(in instance) bool {
	return in.ordinal < s.Spec.Replicas || s.isPrimary(in) && s.Spec.Replicas > 0
}

// settled reports whether the primary is well, and no change of it is under way.
func (s snapshot) settled() bool { return s.Status.Failover.Phase == api.Steady && s.primary().leads() }

// leads reports whether it takes writes, or would if the status let it.
func (in instance) leads() bool {
	return in.Up && in.Data == api.PrimaryData && (!in.Fenced || !in.CutOff)
}

func (in instance) isStandby() bool { return in.Up && in.Data == api.StandbyData }

func (in instance) healthy() bool {
	return (in.leads() || in.isStandby() && in.Streaming) && in.Trouble == ""
}
