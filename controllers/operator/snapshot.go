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

// snapshot is everything that one reconcile knows. Steps get it by value, and do not modify
// it.
type snapshot struct {
	api.Cluster
	now sim.Time
	// instances are sorted by ordinal. They include unwanted instances that still have a Pod or a
	// claim.
	instances []instance
	dependents
	budgets []api.Budget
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
	// cordoned means that the Pod's node is cordoned.
	cordoned bool
	// unready means that the Pod has probes and is not ready, though Postgres may be up.
	unready bool
	// If the instance did not answer, Health and Settings are zero. That means unknown, not
	// unhealthy.
	answered bool
	api.Health
	api.Settings
}

// observe takes the snapshot. Only the API server can make it fail: an instance that does not
// answer is recorded as such.
func (r *operator) observe(ctx *client.Context, key kube.Key) (snapshot, error) {
	s, err := r.readObjects(ctx, key)
	if err != nil {
		return s, err
	}
	for i := range s.instances {
		r.probe(ctx, &s.instances[i])
	}
	return s, nil
}

// readObjects starts a snapshot with the Kubernetes objects and the latest disk samples.
func (r *operator) readObjects(ctx *client.Context, key kube.Key) (s snapshot, err error) {
	s.Cluster, err = r.clusters.Get(ctx, key)
	if err != nil {
		return s, err
	}
	if s.Terminating() { // the garbage collector would have to delete anything created now
		return s, kube.ErrNotFound
	}
	pods, podsErr := r.pods.List(ctx, kube.OwnedBy(s.Meta))
	claims, claimsErr := r.claims.List(ctx, kube.OwnedBy(s.Meta))
	s.instances = instancesOf(s.Cluster, pods, claims)
	for i := range s.instances {
		s.instances[i].unready = r.hasProbes && !s.instances[i].pod.Status.Ready
	}
	s.dependents, err = r.listDependents(ctx, s.Cluster)
	err = errors.Join(podsErr, claimsErr, err, r.readMaintenance(ctx, &s))
	if err != nil {
		return s, err
	}
	// Read the Lease before probing the instances. In the other order, the Lease could expire
	// between the two reads, and the WAL positions would miss the old primary's last commits.
	if s.Status.Failover.Phase == api.Electing {
		lease, err := r.leases.Get(ctx, api.PrimaryLease(s.Cluster).Key)
		s.lease = lease.Spec
		if kube.IgnoreNotFound(err) != nil {
			return s, err
		}
	}
	s.now, s.disks = ctx.Now(), r.disks.Last(ctx, key)
	return s, nil
}

// probe asks an instance for its health and its settings. It asks every time, because anyone can
// edit postgresql.conf: what the operator last wrote may not be what the server runs with.
func (r *operator) probe(ctx *client.Context, in *instance) {
	if in.pod.UID == 0 {
		return
	}
	var settings api.Settings
	health, err := r.db.Health(ctx, in.name, r.probeTimeout)
	if err == nil && health.Data >= api.PrimaryData {
		settings, err = r.db.Settings(ctx, in.name, r.probeTimeout)
	}
	// If Postgres went down between the two queries, the answers are inconsistent: it would seem
	// to be running with no settings.
	if err == nil && (!health.Up || settings.InEffect != api.Parameters{}) {
		in.answered, in.Health, in.Settings = true, health, settings
	}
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
		if pod.GenerateName == "" { // a Pod with a generated name belongs to another controller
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
	for i := range s.instances { // by index, since this is called often and an instance is large
		if s.instances[i].name == s.Status.Primary {
			return s.instances[i]
		}
	}
	return instance{}
}

func (s snapshot) isPrimary(in instance) bool { return in.name == s.Status.Primary }

// wanted reports whether an instance should run. A primary whose ordinal is beyond the spec's
// replicas is wanted until it has handed over.
func (s snapshot) wanted(in instance) bool {
	return in.ordinal < s.Spec.Replicas || s.isPrimary(in) && s.Spec.Replicas > 0
}

// settled reports whether the primary is healthy and no failover is in progress. In a follower, that instance is a standby.
func (s snapshot) settled() bool {
	primary := s.primary()
	return s.Status.Failover.Phase == api.Steady && (primary.isWorkingPrimary() || s.Spec.Follower && primary.isStandby())
}

// isWorkingPrimary reports whether the instance takes writes, or would if the status allowed
// it.
func (in instance) isWorkingPrimary() bool {
	return in.Up && in.Data == api.PrimaryData && (!in.Fenced || !in.CutOff)
}

func (in instance) isStandby() bool { return in.Up && in.Data == api.StandbyData }

func (in instance) healthy() bool {
	return (in.isWorkingPrimary() || in.isStandby() && in.Streaming) && in.Trouble == ""
}
