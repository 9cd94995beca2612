package nodes

import (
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
	round         int
	siblings      []*kube.Object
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
		must(p.server.Update(record.Scheduler, api.Pods.Object(pod), kube.Status))
		p.forgetDeleted()
		p.unschedulable.Push(ref)
		return
	}
	if pod.Status.Reason != "" {
		pod.Status.Reason = ""
		must(p.server.Update(record.Scheduler, api.Pods.Object(pod), kube.Status))
		pod, _ = p.pod(ref.key, ref.uid)
	}
	pod.Spec.Node = n.name
	must(p.server.Update(record.Scheduler, api.Pods.Object(pod), kube.Binding))
}

// forgetDeleted drops the waiting Pods that have been deleted, which would
// otherwise pile up for as long as no node comes free.
func (p *Pool) forgetDeleted() {
	p.kernel.Scanned(p.unschedulable.Len())
	for range p.unschedulable.Len() {
		ref := p.unschedulable.Pop()
		if o := p.server.Get(api.Pods.Kind, ref.key); o != nil && o.UID == ref.uid {
			p.unschedulable.Push(ref)
		}
	}
}

// choose filters out the nodes that are NotReady or hold a Pod of the same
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
	var best *node
	for _, n := range p.nodes {
		if !n.unreachable && n.taken != p.round && (best == nil || n.pods < best.pods) {
			best = n
		}
	}
	return best
}
