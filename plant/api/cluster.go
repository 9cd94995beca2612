package api

import (
	"fmt"
	"strings"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Kinds are the kinds that a controller can watch and call.
var Kinds = []*kube.Kind{
	Clusters.Kind, Pods.Kind, Claims.Kind, Services.Kind, ConfigMaps.Kind, Leases.Kind, Poolers.Kind, Certificates.Kind, Backups.Kind,
	ReplicaSets.Kind, Applications.Kind, CronJobs.Kind, Secrets.Kind, Logins.Kind, Proxies.Kind,
	Nodes.Kind, Volumes.Kind, Budgets.Kind,
}

// ClusterSpec is the desired state of a cluster: the setpoint. The fields from Version on
// apply only to a database. Scripts and scenario files use every field by its JSON name.
type ClusterSpec struct {
	Replicas int      `json:"replicas"`
	Memory   Quantity `json:"memory,omitempty"`
	Image    string   `json:"image,omitempty"`
	// Secret names the Secret that holds the cluster's password. Other clusters may share it.
	Secret string `json:"secret,omitempty"`
	// Protected turns on deletion protection: controllers that offer it add their finalizers.
	Protected bool `json:"protected,omitempty"`
	// Applied is free for a controller to write. Nothing in the plant reads it.
	Applied int64 `json:"appliedGeneration,omitempty"`

	// Version is Postgres's major version.
	Version int `json:"version,omitempty"`
	// Storage is the minimum size of each instance's disk, in bytes.
	Storage    int64      `json:"storage,omitempty"`
	Ephemeral  bool       `json:"ephemeral,omitempty"`
	Parameters Parameters `json:"parameters,omitzero"`
	// Pooler is how many connections a pooler keeps to Postgres, or zero for none.
	Pooler       int    `json:"pooler,omitempty"`
	Certificates bool   `json:"certificates,omitempty"`
	Backup       string `json:"backup,omitempty"`

	// Spread is given to each new Pod. It applies in any plant that has zones.
	Spread Spread `json:"spread,omitempty"`

	Archive ArchiveSpec `json:"archive,omitzero"`
	Restore RestoreSpec `json:"restore,omitzero"`
	// Follower makes every instance a standby of the remote region.
	Follower bool `json:"follower,omitempty"`
}

// ClusterStatus is a controller's last report, and the only state of a controller that
// survives a crash.
type ClusterStatus struct {
	// ObservedGeneration says which spec the report is about. It does not say
	// that the spec has been met.
	ObservedGeneration int64 `json:"observedGeneration"`
	Replicas           int   `json:"replicas"`
	// ReadyReplicas is the number of ready Pods, and CheckedAt is when they were last counted. Not
	// every controller writes them.
	ReadyReplicas int         `json:"readyReplicas,omitempty"`
	CheckedAt     record.Time `json:"lastCheckTime,omitempty"`

	// Primary is the instance that should be the primary, whether or not it is.
	Primary  string   `json:"primary,omitempty"`
	Failover Failover `json:"failover,omitzero"`
	// RestartedAt is when the operator decided to restart the primary. It is cleared once the
	// primary is back.
	RestartedAt record.Time `json:"restartedAt,omitempty"`
	// Version and Synchronous are the values that the primary last reported. They are needed when
	// the primary does not answer.
	Version     int `json:"version,omitempty"`
	Synchronous int `json:"synchronous,omitempty"`
	// UpgradingTo is the version of an upgrade that has begun and not ended.
	UpgradingTo int `json:"upgradingTo,omitempty"`
	// RestoreEnded is the RequestedAt of the last restore that has succeeded or failed.
	RestoreEnded record.Time `json:"restoreEnded,omitempty"`
	// RestoreBegun is the RequestedAt of the last restore that has begun and has not failed. Only an instance with
	// the restored data may be promoted.
	RestoreBegun record.Time `json:"restoreBegun,omitempty"`
	Conditions   Conditions  `json:"conditions,omitzero"`
	Rollout      Rollout     `json:"rollout,omitzero"`

	Cloud *CloudStatus `json:"cloud,omitempty"`
}

// Failover is how far a change of primary has got.
type Failover struct {
	Phase Phase       `json:"phase"`
	Since record.Time `json:"since"`
	// Planned marks a switchover: the old primary is healthy, and steps down.
	Planned bool `json:"planned,omitempty"`
	// Lacks says what is missing, if an election is due but cannot start.
	Lacks string `json:"lacks,omitempty"`
}

// Phase is a stage of a [Failover].
type Phase string

// The phases, in order.
const (
	Steady    Phase = ""
	Suspected Phase = "Suspected" // the primary has failed, perhaps only for a moment
	Electing  Phase = "Electing"  // the primary must stop taking writes, and a successor is being chosen
	Promoting Phase = "Promoting" // the successor is the status's Primary
)

type (
	// Cluster is a PostgresCluster, the custom resource that a user edits.
	Cluster = kube.Resource[ClusterSpec, ClusterStatus]
	// ClusterClient reads and writes clusters.
	ClusterClient = client.Client[ClusterSpec, ClusterStatus]
)

// These are the labels of a cluster. Its dependents get the same labels.
const (
	AppLabel     = "app"
	ClusterLabel = "cluster"
)

// NewCluster returns a cluster for a user to create.
func NewCluster(key kube.Key, spec ClusterSpec) Cluster {
	return Cluster{Meta: kube.Meta{Key: key, Labels: kube.Labels{AppLabel: "postgres", ClusterLabel: key.Name}}, Spec: spec}
}

// Labelled selects the objects whose label has a cluster's name. They may belong to an earlier
// cluster with that name.
func Labelled(cluster kube.Key) kube.Selector {
	return kube.Selector{Namespace: cluster.Namespace, Labels: kube.LabelSelector{{Key: ClusterLabel, Value: cluster.Name}}}
}

// ClusterOf returns the key of the cluster that an object's label names.
func ClusterOf(m *kube.Meta) kube.Key {
	return kube.Key{Namespace: m.Namespace, Name: m.Labels[ClusterLabel]}
}

const statusSays = "status says "

// Clusters is the PostgresCluster kind.
var Clusters = kube.Define("PostgresCluster", kube.Traits[ClusterSpec, ClusterStatus]{
	State:    func(c Cluster) string { return record.Plural(c.Spec.Replicas, "replica") },
	Preamble: statusSays,
	Wants:    func(s ClusterSpec) float64 { return float64(s.Replicas) },
	Admit: func(before, after Cluster) error {
		if was, is := before.Spec, after.Spec; is.Storage < was.Storage || is.Version < was.Version || is.Replicas > 0 && is.Parameters.Synchronous >= is.Replicas {
			return kube.ErrInvalid
		}
		return nil
	},
	Notable: func(before, after ClusterStatus) bool {
		return before.Failover.Phase != after.Failover.Phase || before.Failover.Lacks != after.Failover.Lacks || before.Primary != after.Primary ||
			before.UpgradingTo < after.UpgradingTo || before.RestartedAt < after.RestartedAt || before.Conditions.Restored != after.Conditions.Restored ||
			before.InCloud().steps() != after.InCloud().steps()
	},
	Describe: func(before, after Cluster) string {
		if before.Spec != after.Spec {
			return strings.Join(after.Spec.changesFrom(before.Spec), ", ")
		}
		if changed := after.Status.describeChanges(before.Status); changed != nil {
			return statusSays + strings.Join(changed, "; ")
		}
		return fmt.Sprintf("status says %d, at generation %d", after.Status.Replicas, after.Status.ObservedGeneration)
	},
})

// changes gathers "name before → after" for the values that differ.
type changes []string

func (c *changes) add(name, before, after string) {
	if before != after {
		*c = append(*c, fmt.Sprintf("%s %s → %s", name, before, after))
	}
}

func (s ClusterSpec) changesFrom(old ClusterSpec) changes {
	var c changes
	c.add("replicas", fmt.Sprint(old.Replicas), fmt.Sprint(s.Replicas))
	c.add("memory", string(old.Memory), string(s.Memory))
	c.add("protected", fmt.Sprint(old.Protected), fmt.Sprint(s.Protected))
	c.add("appliedGeneration", fmt.Sprint(old.Applied), fmt.Sprint(s.Applied))
	c.add("spread", fmt.Sprintf("%q", old.Spread), fmt.Sprintf("%q", s.Spread))
	c.add("image", old.Image, s.Image)
	c.add("version", fmt.Sprint(old.Version), fmt.Sprint(s.Version))
	c.add("storage", decl.RoundSize(float64(old.Storage)), decl.RoundSize(float64(s.Storage)))
	c.add("pooler", fmt.Sprint(old.Pooler), fmt.Sprint(s.Pooler))
	c.add("certificates", fmt.Sprint(old.Certificates), fmt.Sprint(s.Certificates))
	c.add("backup", fmt.Sprintf("%q", old.Backup), fmt.Sprintf("%q", s.Backup))
	c.add("archive.enabled", fmt.Sprint(old.Archive.Enabled), fmt.Sprint(s.Archive.Enabled))
	c.add("archive.schedule", fmt.Sprintf("%q", old.Archive.Schedule), fmt.Sprintf("%q", s.Archive.Schedule))
	c.add("archive.retention", fmt.Sprint(old.Archive.Retention), fmt.Sprint(s.Archive.Retention))
	c.add("archive.timeout", old.Archive.Timeout.String(), s.Archive.Timeout.String())
	c.add("follower", fmt.Sprint(old.Follower), fmt.Sprint(s.Follower))
	if s.Restore != old.Restore {
		c = append(c, "a restore is requested")
	}
	return append(c, s.Parameters.ChangesFrom(old.Parameters)...)
}

func (s ClusterStatus) describeChanges(old ClusterStatus) (changed []string) {
	if s.Failover.Phase != old.Failover.Phase || s.Primary != old.Primary {
		changed = append(changed, map[Phase]string{
			Steady: s.Primary + " is the primary", Suspected: s.Primary + " may have failed",
			Electing: s.Primary + " is to be replaced", Promoting: s.Primary + " is to be promoted",
		}[s.Failover.Phase])
	}
	if s.Failover.Lacks != old.Failover.Lacks && s.Failover.Lacks != "" {
		changed = append(changed, "the failover waits for "+s.Failover.Lacks)
	}
	if s.Rollout != old.Rollout {
		changed = append(changed, s.Rollout.String())
	}
	if s.UpgradingTo != old.UpgradingTo && s.UpgradingTo != 0 {
		changed = append(changed, fmt.Sprintf("an upgrade to %d has begun", s.UpgradingTo))
	}
	if s.RestartedAt != old.RestartedAt && s.RestartedAt != 0 {
		changed = append(changed, s.Primary+" is restarting as planned")
	}
	if s.ReadyReplicas != old.ReadyReplicas {
		changed = append(changed, fmt.Sprintf("%d are ready", s.ReadyReplicas))
	}
	if s.CheckedAt != old.CheckedAt {
		changed = append(changed, "it was checked at "+s.CheckedAt.Stamp())
	}
	if s.Cloud != old.Cloud {
		changed = append(changed, s.InCloud().describeChanges(old.InCloud())...)
	}
	return append(changed, s.Conditions.describeChanges(old.Conditions)...)
}
