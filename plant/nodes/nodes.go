package nodes

import (
	"cmp"
	"container/heap"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Enough is the Count of a pool that gains a node whenever a Pod fits on none.
// Sizing the pool up front would let a late edit change the early part of a run.
const Enough = 0

// Config is the machines, and how fast their loops are.
type Config struct {
	Count, Capacity int
	ScheduleTime    sim.Delay
	NoScheduler     bool
	PodStart        sim.Delay
	PodStop         sim.Delay
	Grace           time.Duration
	EvictAfter      time.Duration
}

// Fields declares the plant section.
func (c *Config) Fields() []decl.Field {
	count := decl.Count(&c.Count, 1, 10_000).OrWord("enough", func() { c.Count = Enough })
	schedule := decl.Delay(&c.ScheduleTime).Noticed(func() { c.NoScheduler = false }).OrWord("never", func() { c.NoScheduler = true })
	return []decl.Field{
		decl.Option("nodes", count, "enough", "How many nodes there are. A node holds one of a cluster's Pods, and a Pod that fits on none stays Pending."),
		decl.Option("podsPerNode", decl.Count(&c.Capacity, 1, 1_000_000), "110", "The most Pods that a node holds, of all clusters: the kubelet's maxPods."),
		decl.Option("scheduleTime", schedule, "100ms", "From a Pod's creation until it has a node. With never, new Pods stay Pending."),
		decl.Option("podStart", decl.Delay(&c.PodStart), "5s", "From starting Postgres until it is ready."),
		decl.Option("podStop", decl.Delay(&c.PodStop), "1s", "From a Pod's deletion until it is gone. The grace period cuts it short at 30s."),
		decl.Option("nodeGrace", decl.Duration(&c.Grace), "50s", "How long after its last heartbeat a node is marked NotReady, and its Pods unready."),
		decl.Option("evictAfter", decl.DurationOrNever(&c.EvictAfter), "5m", "How long Pods stay on a NotReady node before they are evicted. Eviction slows or stops when most nodes are NotReady."),
	}
}

// Census keeps count of each cluster's Pods.
type Census interface {
	// ClusterOf returns the cluster that a Pod counts for, or zero.
	ClusterOf(pod *kube.Meta) kube.UID
	// Serving is told when Postgres begins or ceases to serve in one.
	Serving(cluster kube.UID, change int)
}

// Pool is the nodes and all that runs on them.
type Pool struct {
	config    Config
	server    *kube.Server
	kernel    *sim.Kernel
	census    Census
	host      func(*Container, api.Pod) Guest
	followers []func(node string)
	watcher   func(State)

	nodes      []*node
	byName     map[string]*node
	containers map[kube.UID]*Container

	scheduler
	tainter               tainter
	startTimes, stopTimes *rand.Rand
	fasterStart           record.Option
}

type node struct {
	name   string
	number int
	// dead and cut, from the API server, are the truth. Unreachable is what the
	// Node object says.
	dead, cut, unreachable bool
	addresses              int
	// containers are in no order, and place is the node's among the emptiest.
	containers []*Container
	place      int
	// taken is the scheduler's round in which the node was found to be taken.
	taken                 int
	monitor, repair, mend *sim.Timer
	// silences counts the times that it has fallen silent.
	silences int
	// cause is what last made it so.
	cause sim.Cause
	// tainted means that it has the NoExecute taint. markedBy is the event that marked it
	// NotReady, and delayReported means that its wait for the taint has been recorded.
	tainted, delayReported bool
	markedBy               sim.Cause
}

func (n *node) silent() bool { return n.dead || n.cut }

func (n *node) newIP() string {
	n.addresses++
	return fmt.Sprintf("10.%d.%d.%d", 100+n.number/256, n.number%256, 2+(n.addresses-1)%253)
}

// NewPool starts the nodes and their loops. A pool of enough nodes begins with some number.
func NewPool(server *kube.Server, config Config, census Census, enough int) *Pool {
	k := server.Kernel
	p := &Pool{
		config: config, server: server, kernel: k, census: census,
		byName: map[string]*node{}, containers: map[kube.UID]*Container{},
		scheduler:  scheduler{delays: k.Stream("scheduler")},
		startTimes: k.Stream("kubelet/start"), stopTimes: k.Stream("kubelet/stop"),
		fasterStart: record.Halve("plant.podStart", record.Time(config.PodStart.Longest())),
	}
	p.startTainter()
	for range cmp.Or(config.Count, enough) {
		server.Seed(p.addNode())
	}
	server.Watch(api.Pods.Kind, p.podChanged)
	return p
}

// Name returns the name of the nth node, from 1.
func Name(n int) string { return "node-" + strconv.Itoa(n) }

// addNode adds a machine, and returns its Node for the caller to store.
func (p *Pool) addNode() kube.Object {
	n := &node{name: Name(len(p.nodes) + 1), number: len(p.nodes) + 1}
	p.nodes, p.byName[n.name] = append(p.nodes, n), n
	heap.Push(&p.emptiest, n)
	if p.tainter.zone != normal { // one more Ready node may end the disruption
		p.checkZoneBy(nextMonitorPass(p.kernel.Now()))
	}
	return api.Nodes.Object(api.Node{Meta: kube.Meta{Key: kube.Key{Name: n.name}}})
}

// SeedPod stores a Pod that has been running since before time began, or
// Pending if it fits on no node.
func (p *Pool) SeedPod(pod api.Pod) {
	n := p.choose(pod)
	if n == nil && p.config.Count == Enough {
		p.server.Seed(p.addNode())
		n = p.nodes[len(p.nodes)-1]
	}
	if n != nil {
		if pod.Spec.Node, pod.Status.Ready = n.name, true; p.host != nil {
			pod.Status.IP = n.newIP()
		}
	} else {
		pod.Status.Reason = api.Unschedulable
	}
	p.server.Seed(api.Pods.Object(pod))
}

func (p *Pool) podChanged(e kube.Event) {
	pod := api.Pods.View(e.Object)
	c := p.containers[pod.UID]
	switch {
	case pod.Spec.Node == "":
		p.unboundPodChanged(e.Type, pod)
	case e.Type == kube.Deleted:
		if !c.node.cut || !c.begun { // or else it was forced out, and runs on unknown to all
			p.release(c)
		}
		p.retryUnschedulable()
	case c == nil:
		p.admit(pod, p.census.ClusterOf(&e.Object.Meta))
	case pod.Terminating():
		c.terminate()
	case pod.Spec.Image != c.image:
		c.replace(pod.Spec.Image)
	case pod.Controller().UID != e.Old.Controller().UID:
		c.changeHands(p.census.ClusterOf(&e.Object.Meta))
	}
	p.showPod(pod.Key)
}

// pod returns a Pod as the store has it, unless it is gone or was replaced.
func (p *Pool) pod(key kube.Key, uid kube.UID) (api.Pod, bool) {
	pod := api.Pods.View(p.server.Get(api.Pods.Kind, key))
	return pod, pod.UID == uid
}

// tell records something that became true, and makes it the cause of what follows.
func (p *Pool) tell(kind *kube.Kind, name string, e record.Event) {
	e.Type, e.Kind, e.Name, e.Notable = record.Plant, kind.Name, name, e.Reason != reasonRestarted
	p.server.Recorder.Lead(e)
}

// must checks a write to an object that was read in the same instant, which
// nothing can refuse.
func must(_ *kube.Object, err error) {
	if err != nil {
		panic(fmt.Sprintf("nodes: the store refused a fresh write: %v", err))
	}
}
