package nodes

import (
	"cmp"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// Placement says how the scheduler chooses among the nodes that a Pod fits on. The real scheduler scores them, and
// breaks ties at random. On nodes that are far from full the scores tie, so it can make the same choice as either
// placement.
type Placement int

const (
	// Emptiest chooses the first node with the fewest Pods.
	Emptiest Placement = iota
	// ByName chooses by the Pod's name alone, so that a fault does not change where the Pod goes.
	ByName
)

type scheduler struct {
	delays *rand.Rand
	// unschedulable Pods wait for something to change.
	unschedulable sim.FIFO[podRef]
	// lenAfterPrune is how many Pods were waiting when deleted Pods were last dropped from the queue.
	lenAfterPrune int
	emptiest      nodeHeap
	// round counts the attempts to place a Pod, and allows is the filter of the latest.
	round  int
	allows func(node *kube.Object) bool
	// within are the zones that are being tried, and only is the one node that the Pod's volume allows, or nil.
	within []*zone
	only   *node
	// homeOf returns the node on which a claim's volume was first used, or "". It is nil if volumes can go anywhere.
	homeOf func(claim kube.Key) string
}

type podRef struct {
	key kube.Key
	uid kube.UID
}

func (p *Pool) unboundPodChanged(e kube.Event, pod Pod) {
	switch ref := (podRef{pod.Key, pod.UID}); {
	case e.Type == kube.Deleted || pod.Gated:
	case e.Type == kube.Added && pod.Status.Reason == api.Unschedulable: // it was seeded as unschedulable
		p.unschedulable.Push(ref)
	case e.Type == kube.Added || p.objects.View(e.Old).Gated:
		p.enqueue(ref)
	case !e.Object.Body.SameSpec(e.Old.Body): // it may have gained a toleration
		p.RetryUnschedulable()
	}
}

// RetryUnschedulable makes the scheduler retry each Pod that fitted on no node.
func (p *Pool) RetryUnschedulable() {
	for p.unschedulable.Len() > 0 {
		p.enqueue(p.unschedulable.Pop())
	}
}

func (p *Pool) enqueue(ref podRef) {
	if p.config.NoScheduler {
		return
	}
	p.kernel.After(p.config.ScheduleTime.Draw(p.delays), func() {
		p.server.WhenUp(func() { p.schedule(ref) })
	})
}

func (p *Pool) schedule(ref podRef) {
	pod, ok := p.stored(ref)
	if !ok || pod.Node != "" || pod.Gated || pod.Terminating() {
		return
	}
	n, blocked := p.choose(pod, p.grow)
	if n == nil {
		p.objects.MarkUnschedulable(pod, cmp.Or(blocked, noNodeFits))
		p.forgetDeleted()
		p.unschedulable.Push(ref)
		return
	}
	p.objects.Bind(pod, n.name)
}

const noNodeFits = "every Node is NotReady, cordoned or full, has a taint that the Pod does not tolerate, or is ruled out by its nodeSelector or anti-affinity"

// grow adds a node to a zone for a Pod, or returns nil if that would not help.
func (p *Pool) grow(z *zone, pod Pod) *node {
	for p.byName[p.objects.NodeName(p.made+1)] != nil { // someone else has taken the name
		p.made++
	}
	if !p.objects.AddNode(p.made+1, z.name, pod) {
		return nil
	}
	p.made++
	return p.byName[p.objects.NodeName(p.made)]
}

// forgetDeleted drops the waiting Pods that have been deleted, which would
// otherwise pile up for as long as no node comes free.
func (p *Pool) forgetDeleted() {
	p.lenAfterPrune = min(p.lenAfterPrune, p.unschedulable.Len())
	if p.unschedulable.Len() < 2*p.lenAfterPrune {
		return
	}
	p.kernel.Scanned(p.unschedulable.Len())
	for range p.unschedulable.Len() {
		ref := p.unschedulable.Pop()
		if o := p.server.Get(p.podKind, ref.key); o != nil && o.UID == ref.uid {
			p.unschedulable.Push(ref)
		}
	}
	p.lenAfterPrune = p.unschedulable.Len()
}

// choose returns a node for a Pod. If there is none, it returns nil and any reason that is unrelated to the nodes.
// It uses the control plane's view, so it can pick a node that died within the grace period. In a pool whose
// Count is [Enough], it calls add for a zone in which no node fits.
func (p *Pool) choose(pod Pod, add func(*zone, Pod) *node) (n *node, blocked string) {
	constraints := p.objects.Constraints(pod)
	if constraints.Blocked != "" {
		return nil, constraints.Blocked
	}
	p.round++
	p.allows = constraints.Allows
	for _, name := range constraints.Avoid {
		if avoided := p.byName[name]; avoided != nil {
			avoided.avoidedIn = p.round
		}
	}
	var zones []*zone
	zones, p.only = p.topology(pod, constraints.Peers)
	for len(zones) > 0 && n == nil {
		p.within, zones = leastUsed(zones)
		n = p.bestFit(pod)
		for _, z := range p.within {
			if n == nil && p.config.Count == Enough && p.only == nil && !z.lost {
				n = add(z, pod)
			}
		}
	}
	return n, ""
}

func (p *Pool) bestFit(pod Pod) *node {
	switch {
	case p.only != nil && p.fits(p.only):
		return p.only
	case p.only != nil:
		return nil
	case p.config.Placement == ByName:
		return p.byPodName(pod.Name)
	default:
		return p.emptiestFit(0, nil)
	}
}

// fits is the scheduler's filter, for the Pod of this round.
func (p *Pool) fits(n *node) bool {
	return n.object != nil && !n.unreachable && !n.cordoned && n.avoidedIn != p.round && n.load() < p.config.Capacity &&
		slices.Contains(p.within, n.zone) && (p.allows == nil || p.allows(n.object))
}

// byPodName assigns consecutive nodes to consecutively numbered Pods, which spreads them as the real scheduler's
// scores do.
func (p *Pool) byPodName(name string) *node {
	var fitting []*node
	p.kernel.Scanned(len(p.nodes))
	for _, n := range p.nodes {
		if p.fits(n) {
			fitting = append(fitting, n)
		}
	}
	if len(fitting) == 0 {
		return nil
	}
	stem := strings.TrimRight(name, "0123456789")
	number, _ := strconv.ParseUint(name[len(stem):], 10, 16) // none counts as 0
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(stem + "\x00")) // a hash never fails
	return fitting[(hash.Sum32()+uint32(number))%uint32(len(fitting))]
}

// emptiestFit searches the heap from an index down. It returns best unless it finds an emptier node that fits.
func (p *Pool) emptiestFit(index int, best *node) *node {
	if index >= len(p.emptiest) {
		return best
	}
	switch n := p.emptiest[index]; {
	case n.load() >= p.config.Capacity || best != nil && best.emptierThan(n):
		return best
	case p.fits(n):
		return n
	default:
		return p.emptiestFit(2*index+2, p.emptiestFit(2*index+1, best))
	}
}

func (n *node) emptierThan(other *node) bool {
	return cmp.Or(n.load()-other.load(), n.number-other.number) < 0
}

// nodeHeap has the node with the fewest Pods on top. No node ever leaves it.
type nodeHeap []*node

func (h *nodeHeap) Len() int { return len(*h) }

func (h *nodeHeap) Less(i, j int) bool { return (*h)[i].emptierThan((*h)[j]) }

func (h *nodeHeap) Swap(i, j int) {
	nodes := *h
	nodes[i], nodes[j] = nodes[j], nodes[i]
	nodes[i].heapIndex, nodes[j].heapIndex = i, j
}

func (h *nodeHeap) Push(n any) {
	n.(*node).heapIndex = len(*h)
	*h = append(*h, n.(*node))
}

func (*nodeHeap) Pop() any { panic("nodes: a node left the pool") }
