package star

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", kube.ErrInvalid, fmt.Sprintf(format, args...))
}

func forbidden(why string) error { return fmt.Errorf("%w: %s", kube.ErrForbidden, why) }

// admit refuses what a real API server's schemas and access rules would, and what the model
// has no place for. No built-in controller writes such things, so the plant does not expect them.
func (r *request) admit(verb kube.Verb, part kube.Part, o *object) error {
	before, after := metaOf(o.read()), o.meta()
	if before.Labels[api.ClusterLabel] != after.Labels[api.ClusterLabel] {
		return invalid("the label %s cannot be changed", api.ClusterLabel)
	}
	if verb == kube.VerbCreate && !isDNSName(after.Name+after.GenerateName) {
		return invalid("a name is up to 253 small letters, digits, dots and dashes")
	}
	database := r.process.sensors.Database() != nil
	switch now := o.draft().Addr().Interface().(type) {
	case *api.Cluster:
		if verb == kube.VerbCreate {
			return forbidden("only a user creates a cluster")
		}
		was, _ := resourceOf[api.Cluster](o.read())
		return admitCluster(part, was, now)
	case *api.Pod:
		was, _ := resourceOf[api.Pod](o.read())
		return admitPod(part, was, now, database)
	case *api.Claim:
		return admitClaim(part, now, database)
	case *api.Plain[api.ConfigSpec]:
		return require(areSound(now.Spec.Parameters), "the parameters are missing or out of range")
	case *api.Plain[api.PoolerSpec]:
		return require(now.Spec.Size > 0 && now.Spec.Size <= api.MaxLevel, "spec.poolSize is out of range")
	case *api.ReplicaSet:
		return require(isCount(now.Spec.Replicas), "spec.replicas must be from 0 to 1000")
	case *api.CronJob:
		return require(api.Interval(now.Spec.Schedule) > 0, scheduleRule)
	case *api.Plain[api.BackupSpec]:
		return require(api.Interval(now.Spec.Schedule) > 0, scheduleRule)
	default:
		return nil
	}
}

const scheduleRule = "a schedule is hourly, daily, weekly or an interval of 1m or more"

func require(holds bool, rule string) error {
	if holds {
		return nil
	}
	return invalid("%s", rule)
}

func isCount(n int) bool { return n >= 0 && n <= api.MaxReplicas }

func isDNSName(name string) bool {
	return len(name) <= 253 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789.-") == ""
}

// isInstance reports whether a name is that of one of a cluster's instances.
func isInstance(name, cluster string) bool {
	n := api.Ordinal(name)
	return isCount(n) && name == fmt.Sprintf("%s-%d", cluster, n)
}

func areSound(p api.Parameters) bool {
	return p.MaxConnections >= 4 && p.MaxConnections <= api.MaxLevel && p.WorkMem >= 0 && p.MaxWALSize > 0 && p.MaxSlotWAL >= api.NoLimit && isCount(p.Synchronous)
}

func admitCluster(part kube.Part, before, after *api.Cluster) error {
	if part == kube.Status {
		primary := after.Status.Primary
		return require(primary == "" || strings.HasPrefix(primary, after.Name+"-"), "status.primary must be the name of one of the cluster's Pods")
	}
	was, is := before.Spec, after.Spec
	return cmp.Or(
		require(isCount(is.Replicas), "spec.replicas must be from 0 to 1000"),
		require(is.Ephemeral == was.Ephemeral && is.Secret == was.Secret, "spec.ephemeral and spec.secret cannot be changed"),
		require((is.Storage > 0) == (was.Storage > 0) && (is.Version > 0) == (was.Version > 0) && (is.Image != "") == (was.Image != ""),
			"spec.storage, spec.version and spec.image cannot be added or removed"),
		require(is.Parameters == was.Parameters || was.Storage > 0 && areSound(is.Parameters), "spec.parameters are missing or out of range"),
		require(is.Pooler >= 0 && is.Pooler <= api.MaxLevel, "spec.pooler is out of range"),
		require(is.Backup == "" || api.Interval(is.Backup) > 0, scheduleRule))
}

func admitPod(part kube.Part, before, after *api.Pod, database bool) error {
	switch {
	case part == kube.Status:
		return forbidden("a Pod's status is the kubelet's")
	case after.Spec.Node != before.Spec.Node:
		return forbidden("spec.nodeName is the scheduler's")
	case !database:
		return require(after.Spec.Claim == "", "only a database has claims")
	}
	cluster := after.Labels[api.ClusterLabel]
	return cmp.Or(
		require(after.GenerateName != "" && (after.Name == "" || after.UID != 0) || isInstance(after.Name, cluster), "a database's Pods are named "+cluster+"-0, "+cluster+"-1 and so on"),
		require(after.Spec.Claim == "" || after.Spec.Claim == api.ClaimName(after.Name), "a Pod can mount only the claim of its own name, as db-0 does data-db-0"))
}

func admitClaim(part kube.Part, claim *api.Claim, database bool) error {
	if part == kube.Status {
		return forbidden("a claim's status is the volume controller's")
	}
	cluster := claim.Labels[api.ClusterLabel]
	instance, named := strings.CutPrefix(claim.Name, api.ClaimName(""))
	return cmp.Or(
		require(database, "only a database has claims"),
		require(named && isInstance(instance, cluster), "a claim is named for its instance, as "+api.ClaimName(cluster+"-0")+" is"),
		require(claim.Spec.Size > 0, "spec.size must be above 0"))
}
