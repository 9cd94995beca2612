package pods

import (
	"fmt"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// Watcher compares the Pods with the spec.
type Watcher struct {
	// Rolling is set by the rollouts part. It reports whether a cluster's Pod count differs from the spec on purpose.
	Rolling func(*plant.Tally) bool
	// Instances is set by a part that runs in the Pods, and describes how that part differs from a cluster's spec.
	// That part's findings replace the findings about Pods that do not serve.
	Instances func(*plant.Tally) (string, sim.Cause)

	lane *plant.Observer
	// processes are indexed by their Place.
	processes []*process
	settings  *settings
	// findings is nil in a lane that keeps no findings.
	findings                        *podFindings
	creates, deletes, doubleCreates int
}

// WatcherOf returns a lane's Watcher.
func WatcherOf(o *plant.Observer) *Watcher { return plant.Watcher[*Watcher](o) }

func observe(o *plant.Observer) any {
	w := &Watcher{lane: o, Rolling: func(*plant.Tally) bool { return false }}
	total := o.Census.Total
	for s, value := range [cacheLag + 1]int{desired: total.Desired, replicas: total.Replicas, ready: total.Ready, serving: total.Serving, seen: total.Replicas} {
		o.Plot(plant.Signal(s), float64(value), 0)
	}
	o.Started, o.Counted, o.Listen, o.Committed, o.Unmet, o.Finish = w.start, w.counted, w.listen, w.committed, w.unmet, w.finish
	return w
}

// start runs after the other parts have begun to observe, so that their more exact findings are opened first.
func (w *Watcher) start() {
	o := w.lane
	w.settings = watchSettings(o)
	if o.Ledger != nil {
		w.findings = watchPods(w)
		o.Judged = w.findings.reportChurn
		o.Census.Follow(w.findings.update)
	}
}

func (w *Watcher) counted(*plant.Tally) {
	o, total := w.lane, &w.lane.Census.Total
	o.Set(desired, total.Desired)
	o.Set(replicas, total.Replicas)
	o.Set(ready, total.Ready)
	o.Set(serving, total.Serving)
}

// committed judges and counts the Pods that a controller creates and deletes.
func (w *Watcher) committed(c *plant.Controller, call client.Call, pod *kube.Object) {
	o := w.lane
	if call.Kind != api.Pods.Kind || pod == nil || call.Verb&(kube.VerbCreate|kube.VerbDelete) == 0 || !o.Census.Observes(api.ClusterOf(&pod.Meta)) {
		return
	}
	by := w.processes[c.Place]
	double := call.Verb == kube.VerbCreate && w.checkCreate(by, pod)
	if w.findings != nil {
		t := o.Census.Of(o.Census.ClusterOf(&pod.Meta))
		w.findings.checkWrite(by, call.Verb, t)
		if double {
			w.findings.doubleCreated(t)
		}
	}
	switch {
	case !by.UnderTest():
	case double:
		w.creates++
		w.doubleCreates++
	case call.Verb == kube.VerbCreate:
		w.creates++
	default:
		w.deletes++
	}
}

// checkCreate reports whether a Pod that was just created is one too many for its owner.
func (w *Watcher) checkCreate(by *process, pod *kube.Object) bool {
	o := w.lane
	owner := o.Census.Of(pod.Controller().UID)
	if len(pod.Owners) == 0 {
		owner = o.Census.Named(api.ClusterOf(&pod.Meta))
	} else if set := pod.Controller(); set.Kind == api.ReplicaSets.Name {
		owner = &plant.Tally{UID: set.UID, Counts: plant.Counts{Replicas: OwnedBy(o.Server, set.UID)}}
	}
	if owner == nil {
		return false
	}
	lastRead, _ := by.lastRead(owner.UID)
	if owner.Replicas > lastRead && !o.Violated(NoDoubleCreate) {
		o.Violate(NoDoubleCreate, fmt.Sprintf("%s created %s, making %d of %d replicas", by.Name, pod.Name, owner.Replicas, lastRead), o.LastChange.Cause)
	}
	return owner.Replicas > lastRead
}

// OwnedBy counts the Pods of an owner that are not terminating.
func OwnedBy(server *kube.Server, owner kube.UID) int {
	return kube.Active(server.Append(nil, api.Pods.Kind, kube.Selector{Owner: owner}))
}

func (w *Watcher) finish(*record.Lane) (string, sim.Cause) {
	if o := w.lane; o.Several {
		o.DefaultOutcome = fmt.Sprintf("all %d clusters matched their spec throughout", o.Plant.Config.Count)
	}
	return "", 0
}

func (w *Watcher) unmet() (first string, cause sim.Cause) {
	others := 0
	for _, t := range w.lane.Census.Tallies {
		if unmet, why := w.UnmetIn(t); unmet != "" && first == "" {
			first, cause = unmet, why
		} else if unmet != "" && w.lane.Several {
			others++
		}
	}
	if others > 0 {
		first += fmt.Sprintf("; in total, %s do not match their spec", record.Plural(others+1, "cluster"))
	}
	return first, cause
}

// UnmetIn describes how one cluster differs from its spec, or returns "".
func (w *Watcher) UnmetIn(t *plant.Tally) (string, sim.Cause) {
	switch o := w.lane; {
	case !o.Census.Observes(t.Cluster):
		return "", 0
	case t.Deleting != nil && !t.Gone:
		return fmt.Sprintf("%s is still terminating, and waits for %s", t.Cluster.Name, decl.And(t.Deleting.Finalizers)), 0
	case t.Gone && t.Replicas > 0:
		return fmt.Sprintf("%s is gone, and has left %s behind", t.Cluster.Name, record.Plural(t.Replicas, "Pod")), 0
	case t.Replicas != t.Desired:
		return o.WithClusterName(t.Cluster, fmt.Sprintf("%d of %d replicas", t.Replicas, t.Desired)), 0
	case w.Instances != nil && !t.Gone:
		if unmet, cause := w.Instances(t); unmet != "" {
			return unmet, cause
		}
	}
	unmet, _ := w.settings.unmet(t)
	return unmet, 0
}
