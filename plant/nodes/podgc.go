package nodes

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// The Pod garbage collector checks for Pods on missing Nodes on multiples of collectPeriod. It
// deletes them if the Node is still missing after the quarantine. These are gcCheckPeriod and
// quarantineTime in kube-controller-manager.
const (
	collectPeriod = 20 * time.Second
	quarantine    = 40 * time.Second
)

// planCollection schedules the deletion of the Pods on a node whose Node object has just been deleted.
func (p *Pool) planCollection(n *node) {
	now := p.kernel.Now()
	n.collect = p.kernel.After(collectPeriod-now%collectPeriod+quarantine, func() {
		p.server.WhenUp(func() { p.collectPods(n) })
	})
}

// planLateCollection handles a Pod that is bound to a deleted Node after that Node's Pods were collected.
func (p *Pool) planLateCollection(n *node) {
	if n.object == nil && n.collect != nil && n.collect.Due() == sim.Never {
		p.planCollection(n)
	}
}

func (p *Pool) cancelCollection(n *node) {
	if n.collect != nil {
		n.collect.Stop()
	}
}

func (p *Pool) collectPods(n *node) {
	if n.object != nil || len(n.containers) == 0 {
		return
	}
	p.emit(p.nodeKind, n.name, record.Event{Actor: api.PodCollector, Text: "no longer exists, so its Pods are deleted"})
	for _, c := range p.containersOn(n) {
		if pod, ok := p.stored(c.podRef); ok {
			p.objects.Collect(pod)
		}
	}
}
