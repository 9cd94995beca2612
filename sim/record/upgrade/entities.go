package upgrade

import (
	"slices"
	"strings"

	"github.com/loopsim/loopsim/sim/record"
)

var (
	nodeKind     = record.EntityKind{Name: "node", Noun: "node", Display: record.WhenUnhealthy, Order: 60, Hosts: true}
	resourceKind = record.EntityKind{Name: "resource", Noun: "resource", Display: record.AsMarks, Order: 45, Signal: "resources", Peer: "the cloud"}
)

func nodeRef(name string) record.Ref {
	if name == "" {
		return record.Ref{}
	}
	return record.Ref{Kind: nodeKind.Name, Name: name}
}

// world follows the Pods, nodes and cloud resources through a lane's events.
type world struct {
	lane
	*record.Builder
	now     record.Instant
	podKind record.EntityKind
	// pods holds the stored Pods by name. onNode holds the names of all Pods that each
	// node has had.
	pods   map[string]*record.Version
	onNode map[string][]string
	// deadPods holds the Pods in which Postgres has died, and notReady the nodes that
	// the API server lists as NotReady.
	deadPods, deadNodes, notReady map[string]bool
	// resources holds the cloud's resources. named holds the resources that each
	// cluster's status lists.
	resources []resource
	named     map[int64][]checkpoint
}

type resource struct {
	id    string
	ready bool
}

func (l lane) addEntities() {
	w := &world{
		lane: l, Builder: record.NewBuilder(l.Lane), pods: map[string]*record.Version{}, onNode: map[string][]string{},
		deadPods: map[string]bool{}, deadNodes: map[string]bool{}, notReady: map[string]bool{}, named: map[int64][]checkpoint{},
		podKind: record.EntityKind{Name: podKind, Noun: podKind, Display: record.AsMarks, Order: 50, Signal: replicas},
	}
	if l.has("primaries") {
		w.podKind.Display = record.WhenUnhealthy
	}
	first := slices.IndexFunc(l.Events, func(e record.Event) bool { return e.Type == record.Change })
	for i := 0; i < len(l.Versions) && (first < 0 || l.Versions[i].ResourceVersion < l.Events[first].Version); i++ {
		w.seed(&l.Versions[i])
	}
	for i := range l.Events {
		e := &l.Events[i]
		w.now = record.Instant{At: e.At, After: e.ID}
		if v := l.Version(e.Version); e.Type == record.Change && v != nil {
			w.store(v)
		} else if e.Type == record.Plant {
			w.happen(e)
		}
	}
}

// seed adds an object that existed at the start of the run, and the cloud
// resources that it names.
func (w *world) seed(v *record.Version) {
	if v.Kind == clusterKind && w.has(resourceKind.Signal) {
		for _, step := range parse[clusterStatus](objectOf(v).Status).steps() {
			if step.State == "Ready" {
				w.resources = append(w.resources, resource{step.ID, true})
			}
		}
	}
	w.store(v)
}

func (w *world) store(v *record.Version) {
	switch {
	case v.Kind == podKind && v.Gone:
		delete(w.pods, v.Name)
		delete(w.deadPods, v.Name)
		w.Show(w.now, &w.podKind, v.Name, record.Condition{Phase: record.Absent})
	case v.Kind == podKind:
		if before := w.pods[v.Name]; v.Node != "" && (before == nil || before.Node != v.Node) {
			w.onNode[v.Node] = append(w.onNode[v.Node], v.Name)
			w.showNode(v.Node)
		}
		w.pods[v.Name] = v
		w.showPod(v)
	case v.Kind == "Node" && v.Change != "":
		w.notReady[v.Name] = parse[struct{ Unreachable bool }](objectOf(v).Status).Unreachable
		w.showNode(v.Name)
	case v.Kind == clusterKind && w.has(resourceKind.Signal):
		w.named[v.UID] = parse[clusterStatus](objectOf(v).Status).steps()
		if v.Gone {
			delete(w.named, v.UID)
		}
		w.showResources()
	}
}

func (w *world) happen(e *record.Event) {
	switch pod := w.pods[e.Name]; {
	case e.Kind == podKind && pod != nil && (e.Reason == "died" || e.Reason == "up"):
		w.deadPods[e.Name] = e.Reason == "died"
		w.showPod(pod)
	case e.Kind == "Node" && (e.Reason == "died" || e.Reason == "revived"):
		w.deadNodes[e.Name] = e.Reason == "died"
		w.showNode(e.Name)
		for _, name := range w.onNode[e.Name] {
			if pod := w.pods[name]; pod != nil && pod.Node == e.Name && e.Reason == "died" {
				w.deadPods[name] = true
				w.showPod(pod)
			}
		}
	case e.Kind == "Cloud" && w.has(resourceKind.Signal):
		w.changeResource(e)
	}
}

func (w *world) showPod(v *record.Version) {
	c := record.Condition{Parent: nodeRef(v.Node), State: v.State, UID: v.UID}
	switch {
	case v.Terminating:
		c.Phase = record.Stopping
	case v.State == "Ready" && w.deadPods[v.Name]:
		c.State, c.Short, c.Phase, c.Health, c.Misreported = "dead, and still listed as Ready", "dead", record.Halted, record.Critical, true
	case v.State == "Ready":
	case v.State == "Pending":
		c.Phase = record.Waiting
	case v.State == "Starting" || v.State == "ContainerCreating" || v.State == "Init":
		c.Phase = record.Starting
	default:
		c.Phase, c.Health = record.Halted, record.Warning
	}
	w.Show(w.now, &w.podKind, v.Name, c)
}

func (w *world) showNode(name string) {
	c := record.Condition{State: "Ready"}
	switch {
	case w.deadNodes[name] && w.notReady[name]:
		c = record.Condition{State: "dead", Phase: record.Halted, Health: record.Critical}
	case w.deadNodes[name]:
		c = record.Condition{State: "dead, and still listed as Ready", Short: "dead", Phase: record.Halted, Health: record.Critical, Misreported: true}
	case w.notReady[name]:
		c = record.Condition{State: "NotReady", Health: record.Warning}
	}
	w.Show(w.now, &nodeKind, name, c)
}

func (w *world) changeResource(e *record.Event) {
	switch i := slices.IndexFunc(w.resources, func(r resource) bool { return r.id == e.Name }); {
	case e.Verb == record.Added:
		w.resources = append(w.resources, resource{id: e.Name})
	case i >= 0 && e.Verb == record.Deleted:
		w.resources = slices.Delete(w.resources, i, i+1)
		w.Show(w.now, &resourceKind, e.Name, record.Condition{Phase: record.Absent})
	case i >= 0 && strings.HasPrefix(e.Text, "is ready"):
		w.resources[i].ready = true
	}
	w.showResources()
}

func (w *world) showResources() {
	named := map[string]bool{}
	for _, steps := range w.named {
		for _, step := range steps {
			named[step.ID] = true
		}
	}
	for _, r := range w.resources {
		c := record.Condition{State: "ready"}
		if !r.ready {
			c = record.Condition{State: "provisioning", Phase: record.Starting}
		}
		if !named[r.id] {
			c.State, c.Short, c.Health = c.State+", and in no cluster's status", "unrecorded", record.Warning
		}
		w.Show(w.now, &resourceKind, r.id, c)
	}
}
