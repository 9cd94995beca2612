package simtest

import (
	"context"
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

	// Faults strike in every trial. Those that [Explore] tries come on top.
	Faults []Fault
	// File is a scenario file with more faults, and any of seed, duration, api and plant. It
	// wins over the fields below.
	File string
	// Seed decides every delay that is drawn, every generated name, and the search. The default is 1.
	Seed uint64
	// Duration is that of the workload: every fault starts within it. The default is 30 seconds
	// past the last step, and the end of the last of the Faults.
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
	// scope, its defaults, its pruning, and how server-side apply merges its lists. Without one,
	// a kind is namespaced, and has the status subresource if its type has a Status.
	CRDs []string
	// ClusterScoped has an object of each custom kind that has no namespace, and no definition in CRDs.
	ClusterScoped []client.Object
	// ManagerOptions has any options for the cache, the client, the controllers and the logger. It
	// listens on no port, and logs nothing unless it is given a Logger.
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
}

// WatchDelay is how late the events of a kind are. An empty Kind is all that have no delay of their own.
type WatchDelay struct {
	Kind  string
	Delay time.Duration
}

// Invariant is something that must hold of the true objects, whatever any cache has.
type Invariant struct {
	Name string
	// Check returns an error that says what is wrong. It must not block.
	Check func(context.Context, client.Reader) error
}

// The built-in invariants, which [Scenario.Skip] can name.
const (
	// Converges is that the objects end as they do in a run with no faults, and that no key's
	// last reconcile has failed, unless with a terminal error, or is still running after two minutes.
	Converges = "converges"
	// GoesQuiet is that no object but a Lease changes in a trial's last two minutes.
	GoesQuiet = "goes-quiet"
	// Idempotent is that reconciling every key once more then changes nothing.
	Idempotent = "idempotent"
	// NoLeakedGoroutine is that all have ended within ten minutes of the manager's context.
	NoLeakedGoroutine = "no-leaked-goroutine"
)

// What else a [Failure] can be of. None of these can be skipped.
const (
	// NoPanic is broken by a panic, even one that controller-runtime would recover from.
	NoPanic = "no-panic"
	// NotStuck is broken by a goroutine that keeps virtual time from moving, such as by real I/O.
	NotStuck = "not-stuck"
	// Supported is broken by a call that the simulator cannot answer, even if its error is ignored,
	// and by an attempt to reach a real cluster.
	Supported = "supported"
	// Starts is broken by an object that is refused, or by an error from Setup or the manager before any fault.
	Starts = "starts"
	// StepsSucceed is broken by a step that returns an error, or never returns.
	StepsSucceed = "steps-succeed"
)
