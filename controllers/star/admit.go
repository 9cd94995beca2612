package star

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", kube.ErrInvalid, fmt.Sprintf(format, args...))
}

func forbidden(why string) error { return fmt.Errorf("%w: %s", kube.ErrForbidden, why) }

// admit is the step of the admission chain for a script's writes. It refuses what a real API
// server's schemas and access rules would refuse, and what the model cannot represent.
// No built-in controller writes such things, so the plant does not expect them.
func (p *process) admit(r kube.Request) error {
	if kind := cmp.Or(r.New, r.Old).Kind; slices.Contains(api.MaintenanceKinds, kind) {
		if err := admitMaintenance(r, kind, p.sensors.HasMaintenance()); err != nil {
			return err
		}
	}
	if r.New == nil {
		return nil
	}
	if r.Old != nil && r.Old.Labels[api.ClusterLabel] != r.New.Labels[api.ClusterLabel] {
		return invalid("the label %s cannot be changed", api.ClusterLabel)
	}
	if r.Verb == kube.VerbCreate && !isDNSName(r.New.Name+r.New.GenerateName) {
		return invalid("a name has up to 253 lowercase letters, digits, dots and dashes")
	}
	database := p.sensors.Database() != nil
	switch r.New.Kind {
	case api.Clusters.Kind:
		if r.Verb == kube.VerbCreate {
			return forbidden("only a user can create a cluster")
		}
		return admitCluster(r.Part, new(api.Clusters.View(r.Old)), new(api.Clusters.View(r.New)))
	case api.Pods.Kind:
		return admitPod(r.Part, new(api.Pods.View(r.Old)), new(api.Pods.View(r.New)), database)
	case api.Claims.Kind:
		return admitClaim(r.Part, new(api.Claims.View(r.New)), database)
	case api.ConfigMaps.Kind:
		return require(validParameters(api.ConfigMaps.View(r.New).Spec.Parameters), "the parameters are missing or out of range")
	case api.Poolers.Kind:
		size := api.Poolers.View(r.New).Spec.Size
		return require(size > 0 && size <= api.MaxLevel, "spec.poolSize is out of range")
	case api.ReplicaSets.Kind:
		spec := api.ReplicaSets.View(r.New).Spec
		return cmp.Or(require(isCount(spec.Replicas), "spec.replicas must be from 0 to 1000"), admitSpread(spec.Spread))
	case api.CronJobs.Kind:
		return require(api.Interval(api.CronJobs.View(r.New).Spec.Schedule) > 0, scheduleRule)
	case api.Backups.Kind:
		return require(api.Interval(api.Backups.View(r.New).Spec.Schedule) > 0, scheduleRule)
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

func validParameters(p api.Parameters) bool {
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
		require(is.Parameters == was.Parameters || was.Storage > 0 && validParameters(is.Parameters), "spec.parameters are missing or out of range"),
		admitSpread(is.Spread),
		require(is.Pooler >= 0 && is.Pooler <= api.MaxLevel, "spec.pooler is out of range"),
		require(is.Backup == "" || api.Interval(is.Backup) > 0, scheduleRule))
}

func admitPod(part kube.Part, before, after *api.Pod, database bool) error {
	switch {
	case part == kube.Status:
		return forbidden("only the kubelet can set a Pod's status")
	case after.Spec.Node != before.Spec.Node:
		return forbidden("only the scheduler can set spec.nodeName")
	case admitSpread(after.Spec.Spread) != nil:
		return admitSpread(after.Spec.Spread)
	case !database:
		return require(after.Spec.Claim == "", "only a database has claims")
	}
	cluster := after.Labels[api.ClusterLabel]
	return cmp.Or(
		require(after.GenerateName != "" && (after.Name == "" || after.UID != 0) || isInstance(after.Name, cluster), "a database's Pods are named "+cluster+"-0, "+cluster+"-1 and so on"),
		require(after.Spec.Claim == "" || after.Spec.Claim == api.ClaimName(after.Name), "a Pod can mount only the claim with its own name: db-0 mounts data-db-0, for example"))
}

func admitClaim(part kube.Part, claim *api.Claim, database bool) error {
	if part == kube.Status {
		return forbidden("only the volume controller can set a claim's status")
	}
	cluster := claim.Labels[api.ClusterLabel]
	instance, named := strings.CutPrefix(claim.Name, api.ClaimName(""))
	return cmp.Or(
		require(database, "only a database has claims"),
		require(named && isInstance(instance, cluster), "a claim is named for its instance, as "+api.ClaimName(cluster+"-0")+" is"),
		require(claim.Spec.Size > 0, "spec.size must be above 0"))
}

func admitSpread(spread api.Spread) error {
	return require(spread == api.NoSpread || spread == api.PreferredSpread || spread == api.RequiredSpread, "spec.spread is preferred, required or empty")
}

// admitMaintenance judges a write to a Node, a PersistentVolume or a PodDisruptionBudget.
func admitMaintenance(r kube.Request, kind *kube.Kind, hasPart bool) error {
	switch {
	case kind == api.Volumes.Kind:
		return forbidden("only the volume controller can write a PersistentVolume")
	case !hasPart:
		return forbidden(`a write to a ` + kind.Name + ` needs controller(needs = ["maintenance"])`)
	case r.Part == kube.Status:
		return forbidden("only the control plane can set the status of a " + kind.Name)
	case kind == api.Nodes.Kind && (r.Old == nil || r.New == nil):
		return forbidden("a script can cordon a Node, but cannot create or delete one")
	case kind == api.Nodes.Kind:
		return require(r.Old.Labels[api.ZoneLabel] == r.New.Labels[api.ZoneLabel] && len(r.New.Owners) == 0, "a Node cannot be given another zone, or an owner")
	case r.New == nil:
		return nil
	}
	spec := api.Budgets.View(r.New).Spec
	return cmp.Or(
		require(spec.Role == api.AnyRole || spec.Role == api.PrimaryRole || spec.Role == api.StandbyRole, "spec.role is primary, standby or empty"),
		require(isCount(spec.MinAvailable) && (isCount(spec.MaxUnavailable) || spec.MaxUnavailable == api.NoLimit), "spec.minAvailable and spec.maxUnavailable must be from 0 to 1000"),
		require(spec.MinAvailable == 0 || spec.MaxUnavailable == api.NoLimit, "spec.minAvailable and spec.maxUnavailable cannot both be set"))
}
