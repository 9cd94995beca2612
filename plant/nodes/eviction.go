package nodes

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// These are the defaults of kube-controller-manager.
const (
	taintInterval     = 10 * time.Second  // --node-eviction-rate
	slowTaintInterval = 100 * time.Second // --secondary-node-eviction-rate
	largeCluster      = 50                // --large-cluster-size-threshold
	unhealthyPercent  = 55                // --unhealthy-zone-threshold
	unhealthyNodes    = 3                 // fewer NotReady nodes are never a partial disruption
)

// smallestCluster is the smallest size that is assumed for a zone of a pool whose Count is [Enough]. Such a pool holds only
// the nodes that have had a Pod, and a database of one instance does not imply a cluster of one node.
const smallestCluster = 3

type zoneState int

const (
	normal zoneState = iota
	partialDisruption
	// fullDisruption means that every node of the zone is NotReady, and totalDisruption that this is true of every zone.
	fullDisruption
	totalDisruption
)

// tainter is the part of the node controller that gives NotReady nodes the NoExecute taint. A
// Pod is evicted when its node has had the taint for as long as it tolerates. The rate of tainting
// falls when many nodes are NotReady, since the fault is then more likely in the control plane.
// Each zone has its own tainter.
type tainter struct {
	notReady int
	state    zoneState
	// queue has the NotReady nodes that wait for the taint, oldest first.
	queue []*node
	// interval and nextTaint are a token bucket with a burst of one. Both are Never while tainting is stopped.
	interval  time.Duration
	nextTaint sim.Time
}

// checkZoneBy makes sure that taintNodes runs at or before a time.
func (p *Pool) checkZoneBy(at sim.Time) {
	if at < p.zoneCheck.Due() {
		p.zoneCheck.At(at)
	}
}

// queueForTaint adds a node that was just marked NotReady. The check follows the
// other marks of this instant, so that nodes which fail together are counted together.
func (p *Pool) queueForTaint(n *node) {
	n.markedBy, n.delayReported = p.kernel.Cause(), false
	n.zone.queue = append(n.zone.queue, n)
	p.checkZoneBy(p.kernel.Now())
}

// untaint cancels a node's eviction, whether it has the taint or waits for it.
func (p *Pool) untaint(n *node) {
	if n.tainted {
		n.tainted = false
		p.writeTaint(n)
		for _, c := range n.containers {
			if c.eviction != nil {
				c.eviction.Stop()
				c.eviction = nil
			}
		}
	}
	n.monitor.Stop()
	n.zone.queue = slices.DeleteFunc(n.zone.queue, func(other *node) bool { return other == n })
}

// taintNodes taints the next node of each zone, if the zone's rate allows it.
func (p *Pool) taintNodes() {
	for _, z := range p.zones {
		p.updateZone(z)
		p.taintNext(&z.tainter)
	}
}

func (p *Pool) taintNext(t *tainter) {
	if len(t.queue) > 0 && t.nextTaint <= p.kernel.Now() {
		n := t.queue[0]
		t.queue, t.nextTaint = t.queue[1:], p.kernel.Later(t.interval)
		p.taint(n)
	}
	p.kernel.Scanned(len(t.queue))
	for _, n := range t.queue {
		p.reportDelay(n)
	}
	if len(t.queue) > 0 {
		p.checkZoneBy(t.nextTaint)
	}
}

func (p *Pool) taint(n *node) {
	p.kernel.SetCause(n.markedBy)
	if n.delayReported {
		p.emit(p.nodeKind, n.name, record.Event{Actor: api.NodeController, Text: "is tainted for eviction"})
	}
	n.tainted = true
	p.writeTaint(n)
	p.planEviction(n, p.kernel.Now(), -1)
}

func (p *Pool) writeTaint(n *node) {
	p.server.WhenUp(func() {
		if n.object != nil {
			p.objects.SetTaint(n.object, n.tainted)
		}
	})
}

// planEviction schedules the next eviction on a node, for the shortest toleration that is longer than handled.
func (p *Pool) planEviction(n *node, taintedAt sim.Time, handled time.Duration) {
	next := sim.Never
	for _, c := range n.containers {
		if pod, ok := p.stored(c.podRef); ok && c.eviction == nil && p.objects.Toleration(pod) > handled {
			next = min(next, p.objects.Toleration(pod))
		}
	}
	if next == sim.Never {
		return
	}
	n.monitor = p.kernel.After(max(next-(p.kernel.Now()-taintedAt), 0), func() {
		p.whileSilent(n, func(n *node) {
			if n.tainted { // or else the taint was removed while the API server was down
				p.evict(n, next)
				p.planEviction(n, taintedAt, next)
			}
		})
	})
}

// planLateEviction schedules the eviction of a Pod that is bound to a tainted node. Its toleration counts from now.
func (p *Pool) planLateEviction(c *Container, pod Pod) {
	if !c.node.tainted {
		return
	}
	c.eviction = p.kernel.After(p.objects.Toleration(pod), func() {
		p.whileSilent(c.node, func(n *node) {
			if c.eviction != nil && !c.orphaned() {
				p.emit(p.nodeKind, n.name, record.Event{Actor: api.NodeController, Text: "still sends no heartbeat, so " + c.key.Name + " is evicted"})
				must(p.server.Delete(api.NodeController, p.podKind, c.key))
			}
		})
	})
}

// reportDelay records why a node is not tainted yet, once for each state of the zone.
func (p *Pool) reportDelay(n *node) {
	if n.delayReported {
		return
	}
	n.delayReported = true
	text := fmt.Sprintf("waits to be tainted for eviction: the limit is one node every %s", record.Time(n.zone.interval))
	if n.zone.interval == sim.Never {
		text = "keeps its Pods: eviction is stopped, because " + n.zone.describeDisruption()
	}
	p.kernel.SetCause(n.markedBy)
	p.emit(p.nodeKind, n.name, record.Event{Actor: api.NodeController, Text: text})
}

func (z *zone) describeDisruption() string {
	switch {
	case z.name == "":
		return fmt.Sprintf("%d of %d nodes are NotReady", z.notReady, z.registered)
	case z.state == totalDisruption:
		return "all nodes of every zone are NotReady"
	default:
		return fmt.Sprintf("%d of %d nodes of %s are NotReady", z.notReady, z.registered, z.name)
	}
}

func (p *Pool) sizeOf(z *zone) int {
	if p.config.Count == Enough && !z.lost {
		return max(z.registered, smallestCluster)
	}
	return z.registered
}

// zoneNow follows ComputeZoneState, ReducedQPSFunc and handleDisruption in Kubernetes' node lifecycle controller.
func (p *Pool) zoneNow(z *zone) (state zoneState, interval time.Duration) {
	notReady, size := z.notReady, p.sizeOf(z)
	switch {
	case !slices.ContainsFunc(p.zones, func(other *zone) bool { return other.notReady < p.sizeOf(other) }):
		return totalDisruption, sim.Never
	case notReady == size: // the other zones are in contact, so the control plane is not at fault
		return fullDisruption, taintInterval
	case notReady < unhealthyNodes || 100*notReady < unhealthyPercent*size:
		return normal, taintInterval
	case size > largeCluster:
		return partialDisruption, slowTaintInterval
	default:
		return partialDisruption, sim.Never
	}
}

// updateZone sets the rate of tainting. Only a total disruption also removes the taints that were already given.
func (p *Pool) updateZone(z *zone) {
	t := &z.tainter
	state, interval := p.zoneNow(z)
	if state == t.state {
		return
	}
	t.state = state
	if state == totalDisruption {
		for _, n := range p.nodes {
			if n.tainted && n.zone == z {
				p.untaint(n)
				t.queue = append(t.queue, n)
			}
		}
	}
	// A new bucket starts empty if the old one was.
	if interval == sim.Never || interval != t.interval && t.nextTaint > p.kernel.Now() {
		t.nextTaint = p.kernel.Later(interval)
	}
	t.interval = interval
	for _, n := range t.queue {
		n.delayReported = false
	}
}

// evict deletes the Pods on a node whose toleration of the taint is no longer than tolerated.
func (p *Pool) evict(n *node, tolerated time.Duration) {
	p.emit(p.nodeKind, n.name, record.Event{Actor: api.NodeController, Text: "still sends no heartbeat, so its Pods are evicted"})
	for _, c := range p.containersOn(n) {
		if pod, ok := p.stored(c.podRef); ok && c.eviction == nil && p.objects.Toleration(pod) <= tolerated {
			must(p.server.Delete(api.NodeController, p.podKind, c.key))
		}
	}
}
