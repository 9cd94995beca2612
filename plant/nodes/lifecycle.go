package nodes

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// A kubelet renews its lease, and the node controller checks all leases, on
// multiples of these periods. Neither is an event: when a node dies, the
// moment at which it will be noticed is worked out from them.
const (
	heartbeatPeriod = 10 * time.Second
	monitorPeriod   = 5 * time.Second
)

// Alive reports whether there is a node of this name, and it is up.
func (p *Pool) Alive(name string) bool {
	n := p.byName[name]
	return n != nil && !n.dead
}

// Fail kills a node that is alive, and brings it back after d.
func (p *Pool) Fail(name string, d time.Duration) {
	n, now := p.byName[name], p.kernel.Now()
	p.tell(api.Nodes.Kind, name, record.Event{Actor: record.World, Reason: record.Died, Text: "dies"})
	n.dead = true
	for _, c := range p.on(n) {
		c.timer.Stop()
		if c.state != stopping {
			c.enter(waiting)
		}
	}
	overdue := now - now%heartbeatPeriod + p.config.Grace
	noticed := (overdue + monitorPeriod - 1) / monitorPeriod * monitorPeriod
	n.monitor = p.kernel.After(noticed-now, func() { p.whileDead(n, p.markUnreachable) })
	n.repair = p.kernel.After(d, func() { p.revive(n) })
}

// whileDead has the node controller act, unless the node is back by the time
// that it can reach the API server.
func (p *Pool) whileDead(n *node, act func(*node)) {
	failure := n.repair
	p.server.WhenUp(func() {
		if n.dead && n.repair == failure {
			act(n)
		}
	})
}

func (p *Pool) markUnreachable(n *node) {
	p.tell(api.Nodes.Kind, n.name, record.Event{Actor: record.NodeController, Text: "has sent no heartbeat"})
	p.setUnreachable(record.NodeController, n, true)
	for _, c := range p.on(n) {
		pod, _ := p.pod(c.key, c.uid)
		pod.Status.Ready, pod.Status.Reason = false, api.NodeLost
		must(p.server.Update(record.NodeController, api.Pods.Object(pod), kube.Status))
	}
	n.monitor = p.kernel.After(p.config.EvictAfter, func() { p.whileDead(n, p.evict) })
}

func (p *Pool) evict(n *node) {
	p.tell(api.Nodes.Kind, n.name, record.Event{Actor: record.NodeController, Text: "is still silent, so its Pods are evicted"})
	for _, c := range p.on(n) {
		must(p.server.Delete(record.NodeController, api.Pods.Kind, c.key))
	}
}

func (p *Pool) revive(n *node) {
	p.tell(api.Nodes.Kind, n.name, record.Event{Actor: record.World, Reason: record.Revived, Text: "is back"})
	n.dead = false
	n.monitor.Stop()
	p.server.WhenUp(func() {
		if n.unreachable && !n.dead {
			p.setUnreachable(record.Kubelet, n, false)
			p.retryUnschedulable()
		}
	})
	for _, c := range p.on(n) {
		c.timer.After(0)
	}
}

func (p *Pool) setUnreachable(by string, n *node, unreachable bool) {
	n.unreachable = unreachable
	object := api.Nodes.View(p.server.Get(api.Nodes.Kind, kube.Key{Name: n.name}))
	object.Status.Unreachable = unreachable
	must(p.server.Update(by, api.Nodes.Object(object), kube.Status))
}

// on returns the containers on a node, oldest first.
func (p *Pool) on(n *node) []*container {
	p.kernel.Scanned(len(p.containers))
	here := slices.DeleteFunc(slices.Collect(maps.Values(p.containers)), func(c *container) bool { return c.node != n })
	slices.SortFunc(here, func(a, b *container) int { return cmp.Compare(a.uid, b.uid) })
	return here
}
