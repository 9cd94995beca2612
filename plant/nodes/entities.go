package nodes

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

var (
	nodeKind = record.EntityKind{Name: "node", Noun: "node", Display: record.WhenUnhealthy, Order: 60, Hosts: true}
	zoneKind = record.EntityKind{Name: "zone", Noun: "zone", Display: record.WhenUnhealthy, Order: 61, Hosts: true}
	podKind  = record.EntityKind{Name: api.Pods.Name, Noun: "Pod", Display: record.AsMarks, Order: 50, Signal: api.Pods.Counted}
	// hostKind is for Pods whose programs have rows of their own.
	hostKind = record.EntityKind{Name: api.Pods.Name, Noun: "Pod", Display: record.WhenUnhealthy, Order: 50, Signal: api.Pods.Counted}
)

// Ref returns a reference to a node's entity, or the zero Ref for an empty name.
func Ref(node string) record.Ref {
	if node == "" {
		return record.Ref{}
	}
	return record.Ref{Kind: nodeKind.Name, Name: node}
}

// showNode publishes a node as an entity. A fleet has thousands of nodes, so a node is first published when one of
// its Pods is shown or something happens to it.
func (p *Pool) showNode(n *node) {
	c := record.Condition{State: "Ready"}
	switch {
	case n.dead && n.unreachable:
		c = record.Condition{State: "dead", Phase: record.Halted, Health: record.Critical}
	case n.dead:
		c = record.Condition{State: "dead, but still listed as Ready", Short: "dead", Phase: record.Halted, Health: record.Critical, Misreported: true}
	case n.cut:
		c = record.Condition{State: "cut off from the API server", Short: "cut off", Health: record.Warning, Misreported: !n.unreachable}
	case n.unreachable:
		c = record.Condition{State: "NotReady", Health: record.Warning}
	case n.drain != nil:
		c = record.Condition{State: "cordoned, and being drained", Short: "draining", Phase: record.Stopping, Health: record.Warning}
	case n.cordoned:
		c = record.Condition{State: "cordoned", Phase: record.Stopping, Health: record.Warning}
	}
	if n.zone.name != "" {
		c.Parent = ZoneRef(n.zone.name)
		p.showZone(n.zone)
	}
	p.server.Recorder.Show(&nodeKind, n.name, c)
}

// ZoneRef returns a reference to a zone's entity.
func ZoneRef(zone string) record.Ref { return record.Ref{Kind: zoneKind.Name, Name: zone} }

func (p *Pool) showZone(z *zone) {
	c := record.Condition{State: "up"}
	if z.lost {
		c = record.Condition{State: "down", Phase: record.Halted, Health: record.Critical}
	}
	p.server.Recorder.Show(&zoneKind, z.name, c)
}

// showPod publishes the Pod that currently has a key.
func (p *Pool) showPod(key kube.Key) {
	r := p.server.Recorder
	if p.config.HidePods || !r.Showing() || r.Hides(key.Name) {
		return
	}
	kind := &podKind
	if p.newProgram != nil {
		kind = &hostKind
	}
	object := p.server.Get(p.podKind, key)
	if object == nil {
		r.Show(kind, key.Name, record.Condition{Phase: record.Absent})
		return
	}
	pod := p.objects.View(object)
	if n := p.byName[pod.Node]; n != nil {
		p.showNode(n)
	}
	c := record.Condition{Parent: Ref(pod.Node), State: p.podKind.State(object), UID: int64(pod.UID)}
	switch container, reason := p.containers[pod.UID], pod.Status.Reason; {
	case pod.Terminating():
		c.Phase = record.Stopping
	case pod.Status.Ready && container != nil && container.recovering:
		c.State, c.Short, c.Phase, c.Health, c.Misreported = "recovering, but listed as Ready", "recovering", record.Starting, record.Warning, true
	case pod.Status.Ready && container != nil && container.state != serving:
		c.State, c.Short, c.Phase, c.Health, c.Misreported = "dead, but still listed as Ready", "dead", record.Halted, record.Critical, true
	case pod.Status.Ready:
	case reason == api.Unhealthy:
		c.Health = record.Warning
	case reason == "" && pod.Node == "":
		c.Phase = record.Waiting
	case reason == "" || reason == api.ContainerCreating || reason == api.Initializing:
		c.Phase = record.Starting
	default:
		c.Phase, c.Health = record.Halted, record.Warning
	}
	r.Show(kind, key.Name, c)
}
