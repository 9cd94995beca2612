package nodes

import (
	"cmp"
	"math/rand/v2"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

type scheduler struct {
	delays *rand.Rand
	// unschedulable Pods wait for a Pod to leave a node, or a node to return.
	unschedulable sim.FIFO[podRef]
	// swept is how many were waiting when the deleted were last dropped.
	swept    int
	emptiest nodeHeap
	round    int
	siblings []*kube.Object
}

type podRef struct {
	key kube.Key
	uid kube.UID
}

func (p *Pool) unboundPodChanged(t kube.EventType, pod api.Pod) {
	switch {
	case t != kube.Added:
	case pod.Status.Reason == api.Unschedulable: // it was so before time began
		p.unschedulable.Push(podRef{pod.Key, pod.UID})
	default:
		p.consider(podRef{pod.Key, pod.UID})
	}
}

func (p *Pool) retryUnschedulable() {
	for p.unschedulable.Len() > 0 {
		p.consider(p.unschedulable.Pop())
	}
}

func (p *Pool) consider(ref podRef) {
	if p.config.NoScheduler {
		return
	}
	p.kernel.After(p.config.ScheduleTime.Draw(p.delays), func() {
		p.server.WhenUp(func() { p.schedule(ref) })
	})
}

func (p *Pool) schedule(ref podRef) {
	pod, ok := p.pod(ref.key, ref.uid)
	if !ok {
		return
	}
	n := p.choose(pod)
	if n == nil && p.config.Count == Enough {
		must(p.server.Create(record.World, p.addNode()))
		n = p.nodes[len(p.nodes)-1]
	}
	if n == nil {
		pod.Status.Reason = api.Unschedulable
		must(p.server.Update(api.Scheduler, api.Pods.Object(pod), kube.Status))
		p.forgetDeleted()
		p.unschedulable.Push(ref)
		return
	}
	if pod.Status.Reason != "" {
		pod.Status.Reason = ""
		must(p.server.Update(api.Scheduler, api.Pods.Object(pod), kube.Status))
		pod, _ = p.pod(ref.key, ref.uid)
	}
	pod.Spec.Node = n.name
	must(p.server.Update(api.Scheduler, api.Pods.Object(pod), kube.Binding))
}

// forgetDeleted drops the waiting Pods that have been deleted, which would
// otherwise pile up for as long as no node comes free.
func (p *Pool) forgetDeleted() {
	if p.swept = min(p.swept, p.unschedulable.Len()); p.unschedulable.Len() < 2*p.swept {
		return
	}
	defer func() { p.swept = p.unschedulable.Len() }()
	p.kernel.Scanned(p.unschedulable.Len())
	for range p.unschedulable.Len() {
		ref := p.unschedulable.Pop()
		if o := p.server.Get(api.Pods.Kind, ref.key); o != nil && o.UID == ref.uid {
			p.unschedulable.Push(ref)
		}
	}
}

// choose filters out the nodes that are NotReady, are full or hold a Pod of the same
// cluster, even a terminating one, and scores the rest by how few Pods they
// have. It returns the first of the best, or nil. It goes by what the control
// plane knows, so it will pick a node that has died within the grace period.
func (p *Pool) choose(pod api.Pod) *node {
	p.round++
	p.siblings = p.siblings[:0]
	if owner := pod.Controller().UID; owner != 0 {
		p.siblings = p.server.Append(p.siblings, api.Pods.Kind, kube.Selector{Owner: owner})
	}
	for _, sibling := range p.siblings {
		if c := p.containers[sibling.UID]; c != nil {
			c.node.taken = p.round
		}
	}
	p.kernel.Scanned(len(p.siblings))
	return p.best(0, nil)
}

// best returns the first node that fits, of those under a place in the heap, unless
// one that is known comes before it.
func (p *Pool) best(place int, known *node) *node {
	if place >= len(p.emptiest) {
		return known
	}
	switch n := p.emptiest[place]; {
	case len(n.containers) >= p.config.Capacity || known != nil && known.before(n):
		return known
	case !n.unreachable && n.taken != p.round:
		return n
	default:
		return p.best(2*place+2, p.best(2*place+1, known))
	}
}

func (n *node) before(other *node) bool {
	return cmp.Or(len(n.containers)-len(other.containers), n.number-other.number) < 0
}

// nodeHeap has the node with the fewest Pods on top. No node ever leaves it.
type nodeHeap []*node

func (h *nodeHeap) Len() int { return len(*h) }

func (h *nodeHeap) Less(i, j int) bool { return (*h)[i].before((*h)[j]) }

func (h *nodeHeap) Swap(i, j int) {
	nodes := *h
	nodes[i], nodes[j] = nodes[j], nodes[i]
	nodes[i].place, nodes[j].place = i, j
}

func (h *nodeHeap) Push(n any) {
	n.(*node).place = len(*h)
	*h = append(*h, n.(*node))
}

func (*nodeHeap) Pop() any { panic("nodes: a node left the pool") }
