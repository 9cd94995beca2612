package catalog

import (
	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/controllers/classic"
	"github.com/loopsim/loopsim/controllers/external"
	"github.com/loopsim/loopsim/controllers/gitops"
	"github.com/loopsim/loopsim/controllers/hpa"
	"github.com/loopsim/loopsim/controllers/janitor"
	"github.com/loopsim/loopsim/controllers/kopf"
	"github.com/loopsim/loopsim/controllers/operator"
	"github.com/loopsim/loopsim/controllers/protector"
	"github.com/loopsim/loopsim/controllers/reporter"
	"github.com/loopsim/loopsim/controllers/stack"
	"github.com/loopsim/loopsim/controllers/star"
	"github.com/loopsim/loopsim/controllers/workload"
	"github.com/loopsim/loopsim/scenarios/internal/observe"
	"github.com/loopsim/loopsim/sim/kube/fault"
)

// Entry is a named thing that a scenario can have any number of.
type Entry[T any] struct {
	Name string
	New  func() T
	Doc  string
	// Example is an action's options as one might write them. The stepper offers it.
	Example string
}

// Autoscaler is the type that can be given as a manifest.
const Autoscaler = "hpa"

// Script is the type that can be given as a file's name.
const Script = "script"

// Types are the controller types.
var Types = []Entry[controllers.Design]{
	{"open-loop", design[controllers.OpenLoop], "Is told of each set directly, once. It acts and never checks.", ""},
	{"watchdog", design[controllers.Watchdog], "Wakes on a timer, reads everything live, creates missing Pods and deletes surplus ones. On a database it is a shell script: it also restarts, grows disks, sets parameters and promotes, with its state in memory.", ""},
	{"edge", design[controllers.Edge], "Decides from each event alone: applies the change in replicas, and replaces a Pod that someone else deleted. On a database it also grows a disk that crosses the threshold, and promotes when the primary's Pod fails.", ""},
	{"level", design[controllers.Level], "Takes events as hints, reads the current state live from the API server, and closes the gap.", ""},
	{"cached", design[controllers.Cached], "The logic of level, read from the informer cache, as controller-runtime does by default.", ""},
	{"operator", design[operator.Design], "A production reconciler for a database: one snapshot, small steps, status last. It brings the database with it.", ""},
	{"protector", design[protector.Design], "Holds a finalizer on a protected cluster, by an update or a patch.", ""},
	{"reporter", design[reporter.Design], "Says in the status how many Pods are ready, and replaces those whose memory is not the spec's.", ""},
	{"provisioner", design[external.Provisioner], "Keeps a load balancer in the cloud for each cluster, sized for its replicas. It brings the cloud with it, and leaves the Pods to a controller alongside.", ""},
	{"saga", design[external.Saga], "Builds a stack of five cloud resources for each cluster, step by step, and undoes them if a step fails for good.", ""},
	{"notifier", design[external.Notifier], "Has the cloud send one notification for each generation of a cluster's spec that it sees.", ""},
	{"janitor", design[janitor.Design], "Holds a finalizer on each cluster, and deletes its claims when it is deleted. It leaves the Pods to a controller alongside.", ""},
	{"on-off", design[classic.OnOff], "A thermostat: full on below the target, and off above it. It drives a linear plant, or the replicas under traffic.", ""},
	{"pid", design[classic.PID], "Answers the error, its integral and its rate of change. It drives a linear plant, or the replicas under traffic.", ""},
	{Autoscaler, design[hpa.Design], "Kubernetes' HorizontalPodAutoscaler, on CPU. It sets the replicas, and leaves the Pods to a controller alongside.", ""},
	{"deployment", design[workload.Design], "Kubernetes' Deployment controller over its ReplicaSet controller. It replaces the Pods, within bounds, when the image changes.", ""},
	{"gitops", design[gitops.Design], "Argo CD: it compares the cluster's spec with the newest commit. With automated it applies each new commit, and with selfHeal it undoes edits too. It brings a repository with it.", ""},
	{"kopf", design[kopf.Design], "An operator in kopf's handler style, which makes a CronJob of each backup schedule.", ""},
	{"stack", design[stack.Design], "Gives a cluster a Login and then a Proxy, with the password of a shared Secret, as one controller or several.", ""},
	{Script, design[star.Design], "A controller of your own, in Starlark. Its options, where given, override those of the script's controller(). `loopsim explain ctx` says what it can call.", ""},
}

// Actions are what a timeline entry can do.
var Actions = []Entry[Action]{
	{"set", func() Action { return new(set) }, "Edits the cluster's spec, or a linear plant's target.", "{replicas: 5}"},
	{"deleteCluster", func() Action { return new(deleteCluster) }, "Deletes the cluster, as kubectl would. The garbage collector deletes what it owns.", "{propagation: background}"},
	{"createCluster", func() Action { return new(createCluster) }, "Creates the cluster again under its name, with a new UID. Its spec is that of time 0, but for the keys given.", "{replicas: 3}"},
	{"removeFinalizer", func() Action { return new(removeFinalizer) }, "Someone strips the cluster's finalizers, so that no cleanup runs.", "{}"},
	{"rollBack", func() Action { return new(rollBack) }, "Sets the image to that of the revision before, as kubectl rollout undo would.", "{}"},
	{"commit", func() Action { return new(commit) }, "Edits the manifest in Git, for every cluster. No one is told.", "{replicas: 5}"},
	{"rotateSecret", func() Action { return new(rotateSecret) }, "Gives the shared Secret a new password, in every namespace, and makes it again if it is gone.", "{}"},
	{"deleteObject", func() Action { return new(deleteObject) }, "Deletes something that a cluster owns or uses, as kubectl would.", "{kind: CronJob}"},
	{"editObject", func() Action { return new(editObject) }, "Edits something that a cluster owns, behind its controller's back.", "{kind: CronJob, suspend: true}"},
	{"deletePod", func() Action { return new(deletePod) }, "Deletes Pods, as kubectl would.", "{target: random}"},
	{"killPostgres", func() Action { return new(killPostgres) }, "Kills the Postgres process in Pods. The kubelet restarts it.", "{target: primary}"},
	{"failNode", func() Action { return new(failNode) }, "Kills a node, or the nodes that Pods run on.", "{target: random, for: 10m}"},
	{"dropEvents", mangling(fault.Drop), "Events reach the cache and never the controller.", "{count: 1}"},
	{"duplicateEvents", mangling(fault.Duplicate), "Events are handed to the controller twice.", "{count: 1}"},
	{"reorderEvents", mangling(fault.Reorder), "An event is held until the next of its kind has been handed over, or for a minute if none comes.", "{count: 1}"},
	{"stallWatch", func() Action { return new(stallWatch) }, "Events wait, and then arrive in order, 1ms apart.", "{kind: Pod, for: 30s}"},
	{"breakWatch", func() Action { return new(breakWatch) }, "Events are gone, and a relist follows.", "{kind: Pod, for: 30s}"},
	{"crashController", func() Action { return new(crashController) }, "The controller loses its memory, and restarts from a fresh list.", "{for: 30s}"},
	{"pauseController", func() Action { return new(pauseController) }, "The controller freezes, and then goes on from where it was, with all that it believed.", "{for: 30s}"},
	{"failCalls", func() Action { return new(failCalls) }, "The controller's API calls fail.", "{verb: create, count: 3}"},
	{"slowCalls", func() Action { return new(slowCalls) }, "The controller's API calls take longer.", "{latency: 2s, for: 30s}"},
	{"apiOutage", func() Action { return new(apiOutage) }, "No one reaches the API server: no controller, kubelet, scheduler or user.", "{for: 30s}"},
	{"partition", func() Action { return new(partition) }, "Two sides of the network cannot reach each other, and all else carries on.", "{cut: primary, for: 2m}"},
	{"sensorOutage", func() Action { return new(sensorOutage) }, "One of the controller's sensors fails, or falls silent.", "{sensor: disk, for: 5m}"},
	{"bulkImport", func() Action { return new(bulkImport) }, "A client loads data into the database.", "{size: 5Gi, rate: 20MB/s}"},
	{"changeLoad", func() Action { return new(changeLoad) }, "The clients of the database ask more of it, or less.", "{writeRate: 5MB/s, for: 10m}"},
	{"slowReplica", func() Action { return new(slowReplica) }, "A standby falls behind.", "{lag: 30s}"},
	{"editConfig", func() Action { return new(editConfig) }, "Someone edits an instance's postgresql.conf by hand.", "{parameters: {work_mem: 1GB}}"},
	{"failVolumes", func() Action { return new(failVolumes) }, "Operations on volumes fail halfway, and are tried again with backoff.", "{operation: resize, for: 10m}"},
	{"resizeBalancer", func() Action { return new(resizeBalancer) }, "Someone resizes a load balancer in the cloud's console. No event tells of it.", "{size: 1}"},
	{"deleteResource", func() Action { return new(deleteResource) }, "Someone deletes a resource in the cloud's console. No event tells of it.", "{type: balancer}"},
	{"changeTraffic", func() Action { return new(changeTraffic) }, "The read load steps, ramps or spikes.", "{rate: 500/s}"},
	{"waveTraffic", func() Action { return new(waveTraffic) }, "The read load swings as a sine, from where it is to a peak and back.", "{peak: 800/s, period: 1h}"},
	{"disturb", func() Action { return new(disturb) }, "Something adds to a linear plant's input, unknown to the controller.", "{by: -0.5}"},
}

// What is observed of a lane is declared where it is computed.
var (
	Signals    = observe.Signals[:]
	Statistics = observe.Statistics
	Counters   = observe.Counters
	Outcomes   = observe.Outcomes
	Metrics    = observe.Metrics
	// SignalsOf and MetricsOf are those that a plant of some shape has.
	SignalsOf = observe.SignalsOf
	MetricsOf = observe.MetricsOf
	// ShapeFor returns the least plant that has a signal or a metric.
	ShapeFor   = observe.ShapeFor
	Invariants = observe.Invariants
)

// Names returns the names of a list's entries.
func Names[T any](entries []Entry[T]) []string {
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
	}
	return names
}

func design[T any, P interface {
	*T
	controllers.Design
}]() controllers.Design {
	return P(new(T))
}
