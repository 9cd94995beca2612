package api

import (
	"fmt"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Plain is an object that has a spec and no status.
type Plain[Spec comparable] = kube.Resource[Spec, struct{}]

// plain defines a kind that has no status, and is described by its spec's String method.
func plain[Spec interface {
	comparable
	fmt.Stringer
}](name string) kube.Type[Spec, struct{}] {
	return kube.Define(name, kube.Traits[Spec, struct{}]{
		State:    func(r Plain[Spec]) string { return r.Spec.String() },
		Describe: func(_, after Plain[Spec]) string { return after.Spec.String() },
	})
}

// The kinds that a cluster owns, beside its Pods and claims.
var (
	Services     = plain[ServiceSpec]("Service")
	Leases       = plain[LeaseSpec]("Lease")
	Poolers      = plain[PoolerSpec]("Pooler")
	Certificates = plain[CertificateSpec]("Certificate")
	Backups      = plain[BackupSpec]("BackupSchedule")
)

func owned(cluster Cluster, name string) kube.Meta {
	return kube.Meta{Key: kube.Key{Namespace: cluster.Namespace, Name: name}, Owners: Clusters.Owning(cluster), Labels: cluster.Labels}
}

// ServiceSpec is a stable address.
type ServiceSpec struct {
	// Target is the Pod that the Service selects, while that Pod is ready. A headless Service has
	// no target, and gives each Pod a DNS name.
	Target string `json:"target,omitempty"`
}

func (s ServiceSpec) String() string {
	if s.Target == "" {
		return "headless"
	}
	return "selects " + s.Target
}

// PrimaryService returns the Service that clients write through.
func PrimaryService(cluster Cluster, primary string) Plain[ServiceSpec] {
	return Plain[ServiceSpec]{Meta: owned(cluster, cluster.Name+"-rw"), Spec: ServiceSpec{primary}}
}

// HeadlessService returns the Service that gives the instances their DNS names.
func HeadlessService(cluster Cluster) Plain[ServiceSpec] {
	return Plain[ServiceSpec]{Meta: owned(cluster, cluster.Name+"-any")}
}

// ConfigSpec is the parameters that a new database starts with.
type ConfigSpec struct{ Parameters }

// ConfigMaps is the ConfigMap kind.
var ConfigMaps = kube.Define("ConfigMap", kube.Traits[ConfigSpec, struct{}]{
	State: func(c Plain[ConfigSpec]) string { return fmt.Sprintf("max_connections %d", c.Spec.MaxConnections) },
	Describe: func(before, after Plain[ConfigSpec]) string {
		return strings.Join(after.Spec.ChangesFrom(before.Spec.Parameters), ", ")
	},
})

// ConfigMap returns the ConfigMap that a cluster's spec asks for.
func ConfigMap(cluster Cluster) Plain[ConfigSpec] {
	return Plain[ConfigSpec]{Meta: owned(cluster, cluster.Name+"-config"), Spec: ConfigSpec{cluster.Spec.Parameters}}
}

// LeaseDuration is how long a Lease lasts after its last renewal.
const LeaseDuration = 15 * time.Second

// LeaseSpec is the right to take writes.
type LeaseSpec struct {
	// Holder is empty once the Lease has been released.
	Holder  string      `json:"holderIdentity,omitempty"`
	Renewed record.Time `json:"renewTime"`
}

// Expires returns when the Lease is free, unless it is renewed.
func (l LeaseSpec) Expires() sim.Time {
	if l.Holder == "" {
		return 0
	}
	return sim.Time(l.Renewed) + LeaseDuration
}

func (l LeaseSpec) String() string {
	if l.Holder == "" {
		return "released"
	}
	return "held by " + l.Holder
}

// PrimaryLease returns the Lease of a cluster's primary. If the Lease exists, a primary takes
// writes only while it holds the Lease.
func PrimaryLease(cluster Cluster) Plain[LeaseSpec] {
	return Plain[LeaseSpec]{Meta: owned(cluster, cluster.Name+"-primary")}
}

// PoolerSpec is a connection pooler.
type PoolerSpec struct {
	Size int `json:"poolSize"`
}

func (p PoolerSpec) String() string { return record.Plural(p.Size, "connection") }

// Pooler returns the pooler that a cluster's spec asks for.
func Pooler(cluster Cluster) Plain[PoolerSpec] {
	return Plain[PoolerSpec]{Meta: owned(cluster, cluster.Name+"-pooler"), Spec: PoolerSpec{cluster.Spec.Pooler}}
}

// CertificateSpec is a TLS certificate. Nothing in the model reads it.
type CertificateSpec struct {
	Name string `json:"dnsName"`
}

func (c CertificateSpec) String() string { return "for " + c.Name }

// ClusterCertificates returns the certificates of a cluster's server and of its standbys.
func ClusterCertificates(cluster Cluster) []Plain[CertificateSpec] {
	return []Plain[CertificateSpec]{
		{Meta: owned(cluster, cluster.Name+"-server"), Spec: CertificateSpec{cluster.Name + "-rw"}},
		{Meta: owned(cluster, cluster.Name+"-replication"), Spec: CertificateSpec{cluster.Name + "-any"}},
	}
}

// BackupSpec says when backups are taken. It has no effect until an operator creates a CronJob
// for it.
type BackupSpec struct {
	Schedule string `json:"schedule"`
}

func (b BackupSpec) String() string { return b.Schedule }

// Backup returns the backup schedule that a cluster's spec asks for.
func Backup(cluster Cluster) Plain[BackupSpec] {
	return Plain[BackupSpec]{Meta: owned(cluster, cluster.Name+"-backup"), Spec: BackupSpec{cluster.Spec.Backup}}
}
