package nodes

import (
	"fmt"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// plain is the [Objects] of the kinds in plant/api, which have no taints or tolerations.
type plain struct {
	server       *kube.Server
	toleration   time.Duration
	siblings     []*kube.Object
	avoid, peers []string
}

// NewPlainPool starts a pool for the Pods and Nodes of plant/api. If config.Count is [Enough], the pool starts
// with enough nodes.
func NewPlainPool(server *kube.Server, config Config, census Census, enough int) *Pool {
	config.Program, config.Initial = "Postgres", enough
	return NewPool(server, config, &plain{server: server, toleration: config.EvictAfter}, census)
}

// Name returns the name of the nth node of a plain pool, from 1.
func Name(n int) string { return "node-" + strconv.Itoa(n) }

func (*plain) Kinds() (pods, nodes *kube.Kind) { return api.Pods.Kind, api.Nodes.Kind }

func (*plain) View(o *kube.Object) Pod {
	pod := api.Pods.View(o)
	seeded := pod.Status.Ready && pod.Status.Since == 0
	return Pod{Object: o, Node: pod.Spec.Node, Image: pod.Spec.Image, Status: pod.Status, Started: seeded, Spread: pod.Spec.Spread, Claim: pod.Spec.Claim}
}

// Constraints keeps a Pod off the nodes of its owner's other Pods, even terminating ones. Its spread counts only
// those that are not terminating.
func (p *plain) Constraints(pod Pod) Constraints {
	p.siblings, p.avoid, p.peers = p.siblings[:0], p.avoid[:0], p.peers[:0]
	if owner := pod.Controller().UID; owner != 0 {
		p.siblings = p.server.Append(p.siblings, api.Pods.Kind, kube.Selector{Owner: owner})
	}
	p.server.Kernel.Scanned(len(p.siblings))
	for _, sibling := range p.siblings {
		p.avoid = append(p.avoid, api.Pods.Node(sibling))
		if pod.Spread != api.NoSpread && !sibling.Terminating() {
			p.peers = append(p.peers, api.Pods.Node(sibling))
		}
	}
	return Constraints{Avoid: p.avoid, Peers: p.peers}
}

func (*plain) NodeName(n int) string { return Name(n) }

func plainNode(n int, zone string) kube.Object {
	node := api.Node{Meta: kube.Meta{Key: kube.Key{Name: Name(n)}}}
	if zone != "" {
		node.Labels = kube.Labels{api.ZoneLabel: zone}
	}
	return api.Nodes.Object(node)
}

func (p *plain) SeedNode(n int, zone string) { p.server.Seed(plainNode(n, zone)) }

func (p *plain) AddNode(n int, zone string, _ Pod) bool {
	must(p.server.Create(record.World, plainNode(n, zone)))
	return true
}

func (p *plain) Bind(view Pod, node string) {
	pod := api.Pods.View(view.Object)
	if pod.Status.Reason != "" {
		pod.Status.Reason = ""
		pod = api.Pods.View(must(p.server.Update(api.Scheduler, api.Pods.Object(pod), kube.Status)))
	}
	pod.Spec.Node = node
	must(p.server.Update(api.Scheduler, api.Pods.Object(pod), kube.Binding))
}

func (p *plain) MarkUnschedulable(pod Pod, _ string) {
	pod.Status.Reason = api.Unschedulable
	p.writeStatus(api.Scheduler, pod, pod.Status)
}

func (p *plain) Report(pod Pod, status api.PodStatus) { p.writeStatus(api.Kubelet, pod, status) }

func (p *plain) MarkLost(pod Pod) {
	pod.Status.Report(p.server.Kernel.Now(), false, api.NodeLost)
	p.writeStatus(api.NodeController, pod, pod.Status)
}

func (p *plain) writeStatus(by string, view Pod, status api.PodStatus) {
	pod := api.Pods.View(view.Object)
	pod.Status = status
	must(p.server.Update(by, api.Pods.Object(pod), kube.Status))
}

func (p *plain) Remove(pod Pod) { p.forceDelete(api.Kubelet, pod) }

func (p *plain) Collect(pod Pod) { p.forceDelete(api.PodCollector, pod) }

func (p *plain) forceDelete(by string, pod Pod) {
	must(p.server.DeleteWith(by, api.Pods.Kind, pod.Key, kube.DeleteOptions{Now: true}))
}

func (p *plain) SetReachable(by string, o *kube.Object, reachable bool) {
	node := api.Nodes.View(o)
	node.Status.Unreachable = !reachable
	must(p.server.Update(by, api.Nodes.Object(node), kube.Status))
}

func (*plain) SetTaint(*kube.Object, bool) {}

func (p *plain) Toleration(Pod) time.Duration { return p.toleration }

// SeedPod stores a Pod in a plain pool. The Pod is already running at time zero, or is Pending if it fits on no
// node.
func (p *Pool) SeedPod(pod api.Pod) {
	p.seeding.Meta = pod.Meta
	n, _ := p.choose(Pod{Object: &p.seeding, Spread: pod.Spec.Spread}, func(z *zone, _ Pod) *node { return p.seedNode(z) })
	if n == nil {
		pod.Status.Reason = api.Unschedulable
	} else {
		pod.Spec.Node, pod.Status.Ready = n.name, true
		if p.newProgram != nil {
			pod.Status.IP = n.newIP()
		}
	}
	p.server.Seed(api.Pods.Object(pod))
}

// must panics if a write failed. It is for objects that were read in the same instant, so the write cannot
// conflict.
func must(o *kube.Object, err error) *kube.Object {
	if err != nil {
		panic(fmt.Sprintf("nodes: the API server refused a fresh write: %v", err))
	}
	return o
}
