package simtest

import (
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
)

// Scenario is a controller, its workload, and what must hold. Only Setup is required.
type Scenario struct {
	// Scheme is the manager's. The default has Kubernetes' own types.
	Scheme *runtime.Scheme
	// Setup does what main does between making a manager and starting it. It is called for each
	// trial and again after each crash, so it must make a new reconciler each time.
	Setup func(manager.Manager) error
	// Processes are further managers. Each has its own caches, and lags and crashes on its own.
	Processes []Process
	// Programs run in the Pods that they select. With any, the trial has a network: see [Dial].
	Programs []Program
	// Database, unless nil, lets the programs run Postgres, and adds its clients and its invariants.
	Database *Database
	// Objects are there when the manager starts, with any status that they have. One that needs a
	// namespace and has none goes in "default". Each gets a new UID, which the owner references
	// of later ones follow. One with a deletionTimestamp is being deleted.
	Objects []client.Object
	// Steps are what people do later.
	Steps []Step

	// Always are checked after each write, and Finally once all is at rest.
	Always, Finally []Invariant
	// Skip names built-in invariants that are not to be checked.
	Skip []string
	// Ignore is what the built-in invariants leave out of account: a kind, "Backup"; a field
	// and all within it, "status.lastSync"; or one kind's field, "Backup.status.lastSync".
	Ignore []string
	// Interchangeable has patterns for names that differ in a number, and may swap roles. With "db-*", a trial
	// may end with db-2 as the primary where a run without faults has db-1.
	Interchangeable []string

	// Faults strike in every trial. Those that [Explore] tries come on top.
	Faults []Fault
	// File is a scenario file with more faults, and any of seed, duration, api and plant. It
	// wins over the fields below.
	File string
	// Seed decides every delay that is drawn, every generated name, and the search. The default is 1.
	Seed uint64
	// Duration is that of the workload: every fault starts within it. The default is 30 seconds
	// past the last step, and the end of the last of the Faults. With a Database it is 3 minutes past them.
	Duration time.Duration
	// Settle is how long the controller then has to converge and go quiet. The default is 30 minutes.
	Settle time.Duration
	// Latency is that of one call, there and back. The default is 5 ms.
	Latency time.Duration
	// WatchDelays are how far the caches lag, on top of half a latency.
	WatchDelays []WatchDelay
	// PodStart is how long a Pod takes to become ready. The default is 5 seconds.
	PodStart time.Duration
	// APIOnly leaves out the scheduler, the kubelets and the workload controllers, so that Pods
	// stay pending as they do under envtest. Garbage is still collected.
	APIOnly bool

	// CRDs are files, or folders of them, with CustomResourceDefinitions. They give a kind its
	// scope, its validation and CEL rules, its defaults, its pruning, and how server-side apply merges its lists.
	// Without one, a kind is namespaced, and has the status subresource if its type has a Status.
	CRDs []string
	// RBAC are files, or folders of them, with the managers' Roles and ClusterRoles, such as config/rbac/role.yaml.
	// Any other call is Forbidden. By default, all are allowed.
	RBAC []string
	// Webhooks are files, or folders of them, with webhook configurations, such as config/webhook/manifests.yaml.
	// Without them, each webhook that Setup registers is called for the kind that its path names.
	Webhooks []string
	// ClusterScoped has an object of each custom kind that has no namespace, and no definition in CRDs.
	ClusterScoped []client.Object
	// ManagerOptions has any options for the cache, the client, the controllers and the logger. It
	// listens on no port, and logs nothing unless it is given a Logger. With LeaderElection, a
	// second copy of the manager waits on standby.
	ManagerOptions manager.Options

	// BeforeTrial is called at the start of each, in virtual time. It is for resetting what
	// outlasts a crash, such as a fake of a cloud.
	BeforeTrial func()
	// Parallel lets [Explore] use all cores. Set it only if trials share nothing, not even a
	// package's variable that the controller writes.
	Parallel bool
	// Patience is for how long, in real time, virtual time may stand still before the trial is
	// reported as stuck. The default is 10 seconds. Raise it to use a debugger.
	Patience time.Duration

	// name is that of the scenario's own manager, if it is not the usual one.
	name string
}

// Process is a manager that is deployed apart from the scenario's own.
type Process struct {
	// Name is for reports, and for [Fault.In]. The scenario's own manager is "reconciler".
	Name string
	// Setup and ManagerOptions are as in [Scenario].
	Setup          func(manager.Manager) error
	ManagerOptions manager.Options
}

// WatchDelay is how late the events of a kind are. An empty Kind is all that have no delay of their own.
type WatchDelay struct {
	Kind  string
	Delay time.Duration
}
