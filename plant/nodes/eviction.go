package nodes

import (
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// These are the defaults of kube-controller-manager. All nodes are in one zone.
const (
	taintInterval     = 10 * time.Second  // --node-eviction-rate
	slowTaintInterval = 100 * time.Second // --secondary-node-eviction-rate
	largeCluster      = 50                // --large-cluster-size-threshold
	unhealthyPercent  = 55                // --unhealthy-zone-threshold
	unhealthyNodes    = 3                 // fewer NotReady nodes are never a partial disruption
)

// smallestCluster is the smallest size that is assumed for a pool whose Count is [Enough]. Such a pool holds only
// the nodes that have had a Pod, and a database of one instance does not imply a cluster of one node.
const smallestCluster = 3

type zoneState int

const (
	normal zoneState = iota
	partialDisruption
	fullDisruption
)

// tainter is the part of the node controller that gives NotReady nodes the NoExecute taint. A
// Pod is evicted when its node has had the taint for as long as it tolerates. The rate of tainting
// falls when many nodes are NotReady, since the fault is then more likely in the control plane.
type tainter struct {
	notReady int
	zone     zoneState
	// queue has the NotReady nodes that wait for the taint, oldest first.
	queue []*node
	// interval and nextTaint are a token bucket with a burst of one. Both are Never while tainting is stopped.
	interval  time.Duration
	nextTaint sim.Time
	check     *sim.Timer
}

func (p *Pool) startTainter() {
	p.tainter.interval = taintInterval
	p.tainter.check = p.kernel.NewTimer(func() { p.server.WhenUp(p.taintNodes) })
}

// checkZoneBy makes sure that taintNodes runs at or before a time.
func (p *Pool) checkZoneBy(at sim.Time) {
	if at < p.tainter.check.Due() {
		p.tainter.check.At(at)
	}
}

// queueForTaint adds a node that was just marked NotReady. The check follows the
// other marks of this instant, so that nodes which fail together are counted together.
func (p *Pool) queueForTaint(n *node) {
	n.markedBy, n.delayReported = p.kernel.Cause(), false
	p.tainter.queue = append(p.tainter.queue, n)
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
	p.tainter.queue = slices.DeleteFunc(p.tainter.queue, func(other *node) bool { return other == n })
}

// taintNodes taints the next node if the rate allows it.
func (p *Pool) taintNodes() {
	t := &p.tainter
	p.updateZone()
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
	text := fmt.Sprintf("waits to be tainted for eviction: the limit is one node every %s", record.Time(p.tainter.interval))
	if p.tainter.interval == sim.Never {
		text = fmt.Sprintf("keeps its Pods: eviction is stopped, because %d of %d nodes are NotReady", p.tainter.notReady, p.registered)
	}
	p.kernel.SetCause(n.markedBy)
	p.emit(p.nodeKind, n.name, record.Event{Actor: api.NodeController, Text: text})
}

// zoneNow follows ComputeZoneState and ReducedQPSFunc in Kubernetes' node lifecycle controller.
func (p *Pool) zoneNow() (state zoneState, interval time.Duration) {
	notReady, size := p.tainter.notReady, p.registered
	if p.config.Count == Enough {
		size = max(size, smallestCluster)
	}
	switch {
	case notReady == size:
		return fullDisruption, sim.Never
	case notReady < unhealthyNodes || 100*notReady < unhealthyPercent*size:
		return normal, taintInterval
	case size > largeCluster:
		return partialDisruption, slowTaintInterval
	default:
		return partialDisruption, sim.Never
	}
}

// updateZone sets the rate of tainting. Only a full disruption also removes the taints that were already given.
func (p *Pool) updateZone() {
	t := &p.tainter
	state, interval := p.zoneNow()
	if state == t.zone {
		return
	}
	t.zone = state
	if state == fullDisruption {
		for _, n := range p.nodes {
			if n.tainted {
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
