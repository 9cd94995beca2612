package nodes

import (
	"cmp"
	"container/heap"
	"fmt"
	"maps"
	"math/rand/v2"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Census keeps count of each cluster's Pods.
type Census interface {
	// ClusterOf returns the cluster that a Pod counts for, or zero.
	ClusterOf(pod *kube.Meta) kube.UID
	// Serving is called when one of a cluster's containers starts or stops serving.
	Serving(cluster kube.UID, change int)
}

// Pool is the nodes and all that runs on them.
type Pool struct {
	config            Config
	server            *kube.Server
	kernel            *sim.Kernel
	objects           Objects
	podKind, nodeKind *kube.Kind
	census            Census
	newProgram        func(*Container, Pod) Program
	nodeWatchers      []func(node string)
	containerWatcher  func(State)
	probesOf          func(Pod) api.Probes
	probeRestarted    func(ProbeRestart)

	nodes  []*node
	byName map[string]*node
	// zones has at least one zone.
	zones []*zone
	// made counts the nodes that the pool itself has created.
	made       int
	containers map[kube.UID]*Container

	// seeding is reused by SeedPod, for which the scheduler needs only a Pod's metadata.
	seeding kube.Object
	scheduler
	maintenance
	// zoneCheck is the node controller's next check of the zones.
	zoneCheck             *sim.Timer
	startTimes, stopTimes *rand.Rand
	fasterStart           record.Option
}

type node struct {
	name   string
	number int
	zone   *zone
	// object is the Node object. It is nil if the Node was deleted, or if a Pod names a node that never had a Node
	// object.
	object *kube.Object
	// dead and cut (from the API server) are the node's true state. unreachable is what the Node's status says.
	dead, cut, unreachable bool
	addresses              int
	// containers are in no order. ended counts those that will never run again, and so take no room.
	containers []*Container
	ended      int
	// heapIndex is its place in the scheduler's heap, and avoidedIn the last round of scheduling that ruled it out.
	heapIndex, avoidedIn int
	// monitor is the node controller's next step, reboot ends a failure, reconnect ends a partition, and collect is
	// for the Pod garbage collector.
	monitor, reboot, reconnect, collect *sim.Timer
	// silences counts the times that the node has stopped sending heartbeats, and cause is the last such event.
	silences int
	cause    sim.Cause
	// tainted means that the node has the NoExecute taint. markedBy is the event that marked it NotReady.
	// delayReported means that its wait for the taint has been recorded.
	tainted, delayReported bool
	markedBy               sim.Cause
	cordon
}

func (n *node) silent() bool { return n.dead || n.cut }

func (n *node) load() int { return len(n.containers) - n.ended }

func (n *node) newIP() string {
	n.addresses++
	return fmt.Sprintf("10.%d.%d.%d", 100+n.number/256, n.number%256, 2+(n.addresses-1)%253)
}

// NewPool starts the nodes and their loops.
func NewPool(server *kube.Server, config Config, objects Objects, census Census) *Pool {
	k := server.Kernel
	p := &Pool{
		config: config, server: server, kernel: k, objects: objects, census: census,
		byName: map[string]*node{}, containers: map[kube.UID]*Container{},
		scheduler:  scheduler{delays: k.Stream("scheduler")},
		startTimes: k.Stream("kubelet/start"), stopTimes: k.Stream("kubelet/stop"),
		fasterStart: record.Halve("plant.podStart", record.Time(config.PodStart.Longest())),
	}
	p.podKind, p.nodeKind = objects.Kinds()
	p.startZones()
	server.Watch(p.nodeKind, p.nodeChanged)
	server.Watch(p.podKind, p.podChanged)
	count := cmp.Or(config.Count, config.Initial)
	for i := range count {
		p.seedNode(p.zones[i*len(p.zones)/count])
	}
	return p
}

func (p *Pool) seedNode(z *zone) *node {
	p.made++
	p.objects.SeedNode(p.made, z.name)
	return p.byName[p.objects.NodeName(p.made)]
}

// ensureNode returns the node with a name, and adds it if it does not exist.
func (p *Pool) ensureNode(name string) *node {
	n := p.byName[name]
	if n == nil {
		n = &node{name: name, number: len(p.nodes) + 1, zone: p.zones[0]}
		p.nodes, p.byName[name] = append(p.nodes, n), n
		heap.Push(&p.emptiest, n)
	}
	return n
}

func (p *Pool) nodeChanged(e kube.Event) {
	n := p.ensureNode(e.Object.Name)
	n.object = e.Object
	switch e.Type {
	case kube.Added:
		n.zone = cmp.Or(p.zoneNamed(e.Object.Labels[api.ZoneLabel]), n.zone)
		n.zone.registered++
		p.cancelCollection(n)
		if n.silent() {
			p.awaitHeartbeat(n)
		}
		if n.zone.state != normal { // one more Ready node may end the disruption
			p.checkZoneBy(nextMonitorCheck(p.kernel.Now()))
		}
		p.RetryUnschedulable()
	case kube.Deleted:
		n.object = nil
		n.zone.registered--
		p.forgetNode(n)
		p.planCollection(n)
	case kube.Modified:
		p.noteCordon(n)
		if !e.Object.Body.SameSpec(e.Old.Body) || !maps.Equal(e.Object.Labels, e.Old.Labels) {
			p.RetryUnschedulable()
		}
	}
}

func (p *Pool) podChanged(e kube.Event) {
	pod := p.objects.View(e.Object)
	c := p.containers[pod.UID]
	switch {
	case pod.Node == "":
		p.unboundPodChanged(e, pod)
	case e.Type == kube.Deleted:
		if !c.node.cut || !c.admitted { // or else it was force-deleted, and keeps running unknown to all
			p.release(c)
		}
		p.RetryUnschedulable()
	case c == nil:
		p.admit(pod)
	case pod.Terminating():
		c.terminate(pod)
		if pod.Ended && c.state == stopping { // a finalizer may keep the Pod, but it frees its volumes
			c.removeProgram()
		}
	case pod.Ended:
		c.end()
	case pod.Image != c.image:
		c.replaceImage(pod.Image)
	case pod.Controller().UID != e.Old.Controller().UID:
		p.Recount(&pod.Meta)
	case pod.Started && !c.wasUp && c.deaths == 0 && c.status.Reason != api.Unhealthy: // a Pod is also Running in a crash loop, or before its probes pass
		c.assumeRunning(pod)
	}
	if pod.Spread == api.RequiredSpread && pod.Node != "" && (c == nil || pod.Terminating()) { // the counts of the zones have changed
		p.RetryUnschedulable()
	}
	p.showPod(pod.Key)
	p.WakeDrains()
}

// Recount updates which cluster a Pod counts for.
func (p *Pool) Recount(pod *kube.Meta) {
	c := p.containers[pod.UID]
	if c == nil {
		return
	}
	cluster := p.census.ClusterOf(pod)
	if c.state == serving && cluster != c.cluster {
		p.census.Serving(c.cluster, -1)
		p.census.Serving(cluster, +1)
	}
	c.cluster = cluster
}

// Pods returns the selected Pods, oldest first.
func (p *Pool) Pods(which kube.Selector) []Pod {
	objects := p.server.Append(nil, p.podKind, which)
	pods := make([]Pod, len(objects))
	for i, o := range objects {
		pods[i] = p.objects.View(o)
	}
	return pods
}

// stored returns a Pod as the API server has it, unless it is gone or was replaced.
func (p *Pool) stored(ref podRef) (Pod, bool) {
	o := p.server.Get(p.podKind, ref.key)
	if o == nil || o.UID != ref.uid {
		return Pod{}, false
	}
	return p.objects.View(o), true
}

// emit records an event, and makes it the cause of what follows.
func (p *Pool) emit(kind *kube.Kind, name string, e record.Event) {
	e.Type, e.Kind, e.Name, e.Notable = record.Plant, kind.Name, name, e.Reason != reasonRestarted
	p.server.Recorder.EmitCause(e)
}
