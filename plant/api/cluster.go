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
}

// ClusterSpec is the setpoint. The keys from Version on are a database's.
type ClusterSpec struct {
	Replicas int      `json:"replicas"`
	Memory   Quantity `json:"memory,omitempty"`
	Image    string   `json:"image,omitempty"`
	// Secret names the one that holds its password, which other clusters may share.
	Secret string `json:"secret,omitempty"`
	// Protected asks each protector for its finalizer.
	Protected bool `json:"protected,omitempty"`
	// Applied is for a controller that keeps in the spec what belongs in the status.
	Applied int64 `json:"appliedGeneration,omitempty"`

	// Version is Postgres's major version.
	Version int `json:"version,omitempty"`
	// Storage is the least size of each instance's disk, in bytes.
	Storage    int64      `json:"storage,omitempty"`
	Ephemeral  bool       `json:"ephemeral,omitempty"`
	Parameters Parameters `json:"parameters,omitzero"`
	// Pooler is how many connections a pooler keeps to Postgres, or zero for none.
	Pooler       int    `json:"pooler,omitempty"`
	Certificates bool   `json:"certificates,omitempty"`
	Backup       string `json:"backup,omitempty"`
}

// ClusterStatus is a controller's last report, and its only lasting memory.
type ClusterStatus struct {
	// ObservedGeneration says which spec the report is about. It does not say
	// that the spec has been met.
	ObservedGeneration int64 `json:"observedGeneration"`
	Replicas           int   `json:"replicas"`
	// ReadyReplicas and CheckedAt are a reporter's.
	ReadyReplicas int         `json:"readyReplicas,omitempty"`
	CheckedAt     record.Time `json:"lastCheckTime,omitempty"`

	// Primary is the instance that should be the primary, whether or not it is.
	Primary  string   `json:"primary,omitempty"`
	Failover Failover `json:"failover,omitzero"`
	// RestartedAt is when a restart of the primary was decided on, until it is back.
	RestartedAt record.Time `json:"restartedAt,omitempty"`
	// Version and Synchronous are as the primary last reported them, for the
	// day that it cannot be asked.
	Version     int `json:"version,omitempty"`
	Synchronous int `json:"synchronous,omitempty"`
	// UpgradingTo is the version of an upgrade that has begun and not ended.
	UpgradingTo int        `json:"upgradingTo,omitempty"`
	Conditions  Conditions `json:"conditions,omitzero"`
	Rollout     Rollout    `json:"rollout,omitzero"`

	Cloud *CloudStatus `json:"cloud,omitempty"`
}

// Failover is how far a change of primary has got.
type Failover struct {
	Phase Phase       `json:"phase"`
	Since record.Time `json:"since"`
	// Planned marks a switchover: the old primary is well, and steps down.
	Planned bool `json:"planned,omitempty"`
	// Lacks is what an election that is due cannot be called without.
	Lacks string `json:"lacks,omitempty"`
}

// Phase is a stage of a [Failover].
type Phase string

// The phases, in order.
const (
	Steady    Phase = ""
	Suspected Phase = "Suspected" // the primary has failed, perhaps only for a moment
	Electing  Phase = "Electing"  // it is to stop taking writes, and a successor to be chosen
	Promoting Phase = "Promoting" // the successor is the status's Primary
)

type (
	// Cluster is a PostgresCluster, the custom resource that a user edits.
	Cluster = kube.Resource[ClusterSpec, ClusterStatus]
	// ClusterClient reads and writes clusters.
	ClusterClient = client.Client[ClusterSpec, ClusterStatus]
)

// The labels that a cluster has, and hands down to its dependents.
const (
	AppLabel     = "app"
	ClusterLabel = "cluster"
)

// NewCluster returns a cluster for a user to create.
func NewCluster(key kube.Key, spec ClusterSpec) Cluster {
	return Cluster{Meta: kube.Meta{Key: key, Labels: kube.Labels{AppLabel: "postgres", ClusterLabel: key.Name}}, Spec: spec}
}

// Labelled selects what bears a cluster's name, whichever cluster of that name it was made for.
func Labelled(cluster kube.Key) kube.Selector {
	return kube.Selector{Namespace: cluster.Namespace, Labels: kube.LabelSelector{{Key: ClusterLabel, Value: cluster.Name}}}
}

// ClusterOf returns the key of the cluster whose name an object bears.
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
			before.UpgradingTo < after.UpgradingTo || before.RestartedAt < after.RestartedAt || before.InCloud().steps() != after.InCloud().steps()
	},
	Describe: func(before, after Cluster) string {
		if before.Spec != after.Spec {
			return strings.Join(after.Spec.changesFrom(before.Spec), ", ")
		}
		if news := after.Status.newsSince(before.Status); news != nil {
			return statusSays + strings.Join(news, "; ")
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
	c.add("image", old.Image, s.Image)
	c.add("version", fmt.Sprint(old.Version), fmt.Sprint(s.Version))
	c.add("storage", decl.RoundSize(float64(old.Storage)), decl.RoundSize(float64(s.Storage)))
	c.add("pooler", fmt.Sprint(old.Pooler), fmt.Sprint(s.Pooler))
	c.add("certificates", fmt.Sprint(old.Certificates), fmt.Sprint(s.Certificates))
	c.add("backup", fmt.Sprintf("%q", old.Backup), fmt.Sprintf("%q", s.Backup))
	return append(c, s.Parameters.ChangesFrom(old.Parameters)...)
}

func (s ClusterStatus) newsSince(old ClusterStatus) (news []string) {
	if s.Failover.Phase != old.Failover.Phase || s.Primary != old.Primary {
		news = append(news, map[Phase]string{
			Steady: s.Primary + " is the primary", Suspected: s.Primary + " may have failed",
			Electing: s.Primary + " is to be replaced", Promoting: s.Primary + " is to be promoted",
		}[s.Failover.Phase])
	}
	if s.Failover.Lacks != old.Failover.Lacks && s.Failover.Lacks != "" {
		news = append(news, "the failover waits for "+s.Failover.Lacks)
	}
	if s.Rollout != old.Rollout {
		news = append(news, s.Rollout.String())
	}
	if s.UpgradingTo != old.UpgradingTo && s.UpgradingTo != 0 {
		news = append(news, fmt.Sprintf("an upgrade to %d has begun", s.UpgradingTo))
	}
	if s.RestartedAt != old.RestartedAt && s.RestartedAt != 0 {
		news = append(news, s.Primary+" is restarting on purpose")
	}
	if s.ReadyReplicas != old.ReadyReplicas {
		news = append(news, fmt.Sprintf("%d are ready", s.ReadyReplicas))
	}
	if s.CheckedAt != old.CheckedAt {
		news = append(news, "it was checked at "+s.CheckedAt.Stamp())
	}
	if s.Cloud != old.Cloud {
		news = append(news, s.InCloud().newsSince(old.InCloud())...)
	}
	return append(news, s.Conditions.newsSince(old.Conditions)...)
}
