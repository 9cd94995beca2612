package nodes

import (
	"cmp"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// A kubelet renews its Lease, and the node controller checks all Leases, on multiples of these periods. Neither is
// simulated as an event: when a node dies, the time at which it will be noticed is computed from the periods.
const (
	heartbeatPeriod = 10 * time.Second
	monitorPeriod   = 5 * time.Second
)

// Alive reports whether there is a node of this name, and it is up.
func (p *Pool) Alive(name string) bool {
	n := p.byName[name]
	return n != nil && !n.dead
}

// Silent reports whether a node's kubelet is dead, or cut off from the API server.
func (p *Pool) Silent(name string) bool { return p.byName[name].silent() }

// Has reports whether there is a node of this name.
func (p *Pool) Has(name string) bool { return p.byName[name] != nil }

// Unreachable reports whether the control plane has marked a node NotReady, or has no Node for it.
func (p *Pool) Unreachable(name string) bool {
	n := p.byName[name]
	return n.unreachable || n.object == nil
}

// Names returns the names of the nodes.
func (p *Pool) Names() []string {
	names := make([]string, len(p.nodes))
	for i, n := range p.nodes {
		names[i] = n.name
	}
	return names
}

// WatchNodes calls watcher whenever Alive, Silent or Unreachable may have changed for a node.
func (p *Pool) WatchNodes(watcher func(node string)) {
	p.nodeWatchers = append(p.nodeWatchers, watcher)
}

func (p *Pool) changed(n *node) {
	p.showNode(n)
	for _, watcher := range p.nodeWatchers {
		watcher(n.name)
	}
}

// Fail kills a node, and brings it back after d. A node that is already dead stays dead for at least d more.
func (p *Pool) Fail(name string, d time.Duration) {
	n := p.byName[name]
	if n.dead {
		n.reboot.At(max(n.reboot.Due(), p.kernel.Later(d)))
		return
	}
	p.emit(p.nodeKind, name, record.Event{Actor: record.World, Reason: reasonDied, Text: "dies"})
	p.stopHeartbeats(n)
	n.dead = true
	for _, c := range p.containersOn(n) {
		c.timer.Stop()
		c.admitted = false
		if c.orphaned() {
			p.release(c)
		} else if c.state != stopping && c.state != ended {
			c.halt(waiting, false)
		}
	}
	n.reboot = p.kernel.After(d, func() {
		p.emit(p.nodeKind, n.name, record.Event{Actor: record.World, Reason: reasonRevived, Text: "is back"})
		n.dead = false
		p.resync(n)
	})
	p.changed(n)
}

// Cut disconnects a node from the API server for d. The node looks dead to the control plane, but its Pods keep
// running.
func (p *Pool) Cut(name string, d time.Duration) {
	n := p.byName[name]
	if n.reconnect == nil {
		n.reconnect = p.kernel.NewTimer(func() {
			n.cut = false
			p.resync(n)
		})
	}
	if until := p.kernel.Later(d); !n.cut || until > n.reconnect.Due() {
		n.reconnect.At(until)
	}
	p.stopHeartbeats(n)
	n.cut = true
	p.changed(n)
}

func (p *Pool) stopHeartbeats(n *node) {
	if n.silent() {
		return
	}
	n.silences, n.cause = n.silences+1, p.kernel.Cause()
	p.awaitHeartbeat(n)
}

// awaitHeartbeat works out when the node controller will miss a silent node's heartbeats.
func (p *Pool) awaitHeartbeat(n *node) {
	now := p.kernel.Now()
	noticed := nextMonitorCheck(now - now%heartbeatPeriod + p.config.Grace)
	n.monitor = p.kernel.After(noticed-now, func() { p.whileSilent(n, p.markUnreachable) })
}

// nextMonitorCheck returns when the node controller first checks the nodes, at or after a time.
func nextMonitorCheck(from sim.Time) sim.Time {
	return (from + monitorPeriod - 1) / monitorPeriod * monitorPeriod
}

// whileSilent calls act when the API server is up, unless the node has recovered by then.
func (p *Pool) whileSilent(n *node, act func(*node)) {
	silence := n.silences
	p.server.WhenUp(func() {
		if n.silent() && n.silences == silence && n.object != nil {
			act(n)
		}
	})
}

func (p *Pool) markUnreachable(n *node) {
	p.emit(p.nodeKind, n.name, record.Event{Actor: api.NodeController, Text: "has sent no heartbeat"})
	p.setUnreachable(api.NodeController, n, true)
	for _, c := range p.containersOn(n) {
		if pod, ok := p.stored(c.podRef); ok && !pod.Ended {
			p.objects.MarkLost(pod)
		}
	}
	p.queueForTaint(n)
	p.changed(n)
}

// resync makes a kubelet catch up with the API server, unless its node is still dead or partitioned. A kubelet
// that has rebooted starts nothing until then.
func (p *Pool) resync(n *node) {
	defer p.changed(n)
	if n.silent() {
		return
	}
	p.untaint(n)
	p.server.WhenUp(func() {
		if n.unreachable && !n.silent() {
			p.setUnreachable(api.Kubelet, n, false)
			p.checkZoneBy(nextMonitorCheck(p.kernel.Now()))
			p.RetryUnschedulable()
		}
	})
	for _, c := range p.containersOn(n) {
		switch pod, ok := p.stored(c.podRef); {
		case !ok:
			p.release(c)
		case pod.Terminating() && c.state != stopping:
			c.terminate(pod)
		case pod.Image != c.image && c.state != stopping && c.state != ended:
			c.replaceImage(pod.Image)
		case c.state != serving && c.timer.Due() == sim.Never:
			c.timer.After(0)
		default:
			p.server.WhenUp(c.writeStatus)
		}
	}
}

func (p *Pool) setUnreachable(by string, n *node, unreachable bool) {
	n.zone.notReady += oneIf(unreachable) - oneIf(n.unreachable)
	n.unreachable = unreachable
	p.objects.SetReachable(by, n.object, !unreachable)
	p.showNode(n)
}

// forgetNode clears the node controller's state for a Node that was deleted.
func (p *Pool) forgetNode(n *node) {
	n.zone.notReady -= oneIf(n.unreachable)
	n.unreachable = false
	if n.monitor != nil {
		p.untaint(n)
	}
	p.checkZoneBy(nextMonitorCheck(p.kernel.Now()))
	p.changed(n)
}

// containersOn returns the containers on a node, oldest first.
func (p *Pool) containersOn(n *node) []*Container {
	p.kernel.Scanned(len(n.containers))
	here := slices.Clone(n.containers)
	slices.SortFunc(here, func(a, b *Container) int { return cmp.Compare(a.uid, b.uid) })
	return here
}
