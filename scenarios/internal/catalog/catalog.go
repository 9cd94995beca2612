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
	{"open-loop", openLoop, "Is told of each set directly, once. It acts and never checks."},
	{"watchdog", watchdog, "Wakes on a timer, reads everything live, creates missing Pods and deletes surplus ones. On a database it is a shell script: it also restarts, grows disks, sets parameters and promotes, with its state in memory."},
	{"edge", edge, "Decides from each event alone: applies the change in replicas, and replaces a Pod that someone else deleted. On a database it also grows a disk that crosses the threshold, and promotes when the primary's Pod fails."},
	{"level", design[controllers.Level], "Takes events as hints, reads the current state live from the API server, and closes the gap."},
	{"cached", design[controllers.Cached], "The logic of level, read from the informer cache, as controller-runtime does by default."},
	{"operator", design[operator.Design], "A production reconciler for a database: one snapshot, small steps, status last. It brings the database with it."},
	{"protector", design[protector.Design], "Holds a finalizer on a protected cluster, by an update or a patch."},
	{"reporter", design[reporter.Design], "Says in the status how many Pods are ready, and replaces those whose memory is not the spec's."},
	{"provisioner", design[external.Provisioner], "Keeps a load balancer in the cloud for each cluster, sized for its replicas. It brings the cloud with it, and leaves the Pods to a controller alongside."},
	{"saga", design[external.Saga], "Builds a stack of five cloud resources for each cluster, step by step, and undoes them if a step fails for good."},
	{"notifier", design[external.Notifier], "Has the cloud send one notification for each generation of a cluster's spec that it sees."},
	{"janitor", design[janitor.Design], "Holds a finalizer on each cluster, and deletes its claims when it is deleted. It leaves the Pods to a controller alongside."},
	{"on-off", design[classic.OnOff], "A thermostat: full on below the target, and off above it. It drives a linear plant, or the replicas under traffic."},
	{"pid", design[classic.PID], "Answers the error, its integral and its rate of change. It drives a linear plant, or the replicas under traffic."},
	{Autoscaler, design[hpa.Design], "Kubernetes' HorizontalPodAutoscaler, on CPU. It sets the replicas, and leaves the Pods to a controller alongside."},
	{"deployment", design[workload.Design], "Kubernetes' Deployment controller over its ReplicaSet controller. It replaces the Pods, within bounds, when the image changes."},
	{"gitops", design[gitops.Design], "Argo CD: it compares the cluster's spec with the newest commit. With automated it applies each new commit, and with selfHeal it undoes edits too. It brings a repository with it."},
	{"kopf", design[kopf.Design], "An operator in kopf's handler style, which makes a CronJob of each backup schedule."},
	{"stack", design[stack.Design], "Gives a cluster a Login and then a Proxy, with the password of a shared Secret, as one controller or several."},
	{Script, design[star.Design], "A controller of your own, in Starlark. Its options, where given, override those of the script's controller(). `loopsim explain ctx` says what it can call."},
}

// TypeNames returns the names of the controller types.
func TypeNames() []string { return decl.Names(Types, func(t Type) string { return t.Name }) }

func design[T any, P interface {
	*T
	controllers.Design
}]() controllers.Design {
	return P(new(T))
}
