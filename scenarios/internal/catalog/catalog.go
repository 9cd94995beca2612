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
	"github.com/loopsim/loopsim/sim/decl"
)

// Type is a type of controller.
type Type struct {
	Name string
	New  func() controllers.Design
	Doc  string
}

// Autoscaler is the type that can be given as a manifest.
const Autoscaler = "hpa"

// Script is the type that can be given as a file's name.
const Script = "script"

// Types are the controller types.
var Types = []Type{
	{"open-loop", openLoop, "Receives each set action directly, once. It acts, and never checks the result."},
	{"watchdog", watchdog, "Runs on a timer, reads everything from the API server, creates missing Pods and deletes surplus ones. On a database it is a shell script: it also restarts, expands disks, sets parameters and promotes, with its state in memory."},
	{"edge", edge, "Decides from each event alone: applies the change in replicas, and replaces a Pod that someone else deleted. On a database it also grows a disk that crosses the threshold, and promotes when the primary's Pod fails."},
	{"level", design[controllers.Level], "Treats events as hints, reads the current state from the API server, and makes it match the spec."},
	{"cached", design[controllers.Cached], "The same logic as level, but it reads from the informer cache, as controller-runtime does by default."},
	{"operator", design[operator.Design], "A production reconciler for a database: it reads one snapshot, takes small steps, and writes the status last. Using it makes the plant a database."},
	{"protector", design[protector.Design], "Holds a finalizer on a protected cluster, by an update or a patch."},
	{"reporter", design[reporter.Design], "Reports in the status how many Pods are ready, and replaces those whose memory differs from the spec."},
	{"provisioner", design[external.Provisioner], "Keeps a load balancer in the cloud for each cluster, sized for its replicas. Using it adds the cloud. A controller alongside manages the Pods."},
	{"saga", design[external.Saga], "Builds a stack of five cloud resources for each cluster, step by step, and undoes them if a step fails permanently."},
	{"notifier", design[external.Notifier], "Asks the cloud to send one notification for each generation of a cluster's spec that it sees."},
	{"janitor", design[janitor.Design], "Holds a finalizer on each cluster, and deletes its claims when it is deleted. A controller alongside manages the Pods."},
	{"on-off", design[classic.OnOff], "A thermostat: full on below the target, and off above it. It drives a linear plant, or the replicas under traffic."},
	{"pid", design[classic.PID], "Responds to the error, its integral and its rate of change. It drives a linear plant, or the replicas under traffic."},
	{Autoscaler, design[hpa.Design], "Kubernetes' HorizontalPodAutoscaler, on CPU. It sets the replicas, and a controller alongside manages the Pods."},
	{"deployment", design[workload.Design], "Kubernetes' Deployment controller over its ReplicaSet controller. It replaces the Pods, within bounds, when the image changes."},
	{"gitops", design[gitops.Design], "Argo CD: it compares the cluster's spec with the newest commit. With automated it applies each new commit, and with selfHeal it also undoes edits. Using it adds a repository."},
	{"kopf", design[kopf.Design], "An operator in kopf's handler style, which creates a CronJob for each backup schedule."},
	{"stack", design[stack.Design], "Gives a cluster a Login and then a Proxy, with the password of a shared Secret, as one controller or several."},
	{Script, design[star.Design], "Your own controller, in Starlark. Options given here override those in the script's controller(). `loopsim explain ctx` lists what it can call."},
}

// TypeNames returns the names of the controller types.
func TypeNames() []string { return decl.Names(Types, func(t Type) string { return t.Name }) }

func design[T any, P interface {
	*T
	controllers.Design
}]() controllers.Design {
	return P(new(T))
}
