package maintenance

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// allNodes is the target that selects every node.
const allNodes = "all"

// onNodes is embedded by the actions whose target is some nodes.
type onNodes struct{ pods.Disturbance }

func (a *onNodes) Check(c plant.Config) *decl.Problem {
	if problem := c.LackingNamed(api.MaintenancePart, "node maintenance"); problem != nil || a.Target() == allNodes {
		return problem
	}
	return pods.CheckTarget(c, a.Target())
}

// isGroup reports whether the target is a zone, or all nodes.
func (a *onNodes) isGroup() bool { return a.Target() == allNodes || pods.IsZone(a.Target()) }

// describe completes a sentence about the target with a verb's participle.
func (a *onNodes) describe(done string) string {
	switch what, many := a.Words(); {
	case a.Target() == allNodes:
		return "all nodes are " + done
	case pods.IsNode(a.Target()):
		return what + " is " + done
	case many || a.isGroup():
		return "the nodes of " + what + " are " + done
	default:
		return "the node of " + what + " is " + done
	}
}

// pick returns the names of the nodes that the target selects in some clusters.
func (a *onNodes) pick(s plant.Stage, clusters []kube.Key) (names []string) {
	host := pods.Of(s.Plant)
	switch target := a.Target(); {
	case a.Idle():
		return nil
	case target == allNodes:
		return host.Pool.Names()
	case host.Pool.HasZone(target):
		return host.Pool.NodesIn(target)
	case host.Pool.Has(target):
		return []string{target}
	}
	aim := a.Aim(s)
	aim.Hits = new(int)
	for _, aim.Cluster = range clusters {
		for _, pod := range host.Pick(aim, func(pod nodes.Pod) bool { return pod.Node != "" }) {
			if !slices.Contains(names, pod.Node) {
				names = append(names, pod.Node)
			}
		}
	}
	return names
}

// forEach calls do for each name, with the same cause.
func forEach(s plant.Stage, names []string, do func(name string)) {
	cause := s.Server.Kernel.Cause()
	for _, name := range names {
		*s.Hits++
		s.Server.Kernel.SetCause(cause)
		do(name)
	}
}

const nodeTargets = "Which node (node-1, node-2 and so on), or the Pod whose node it is; or a zone, or all."

type cordonNode struct{ onNodes }

func (a *cordonNode) Type() decl.Type {
	return a.Declare(pods.Random, nodeTargets, decl.Option("for", plant.Span(&a.Lasts), "forever", "How long until the node is uncordoned."))
}

func (a *cordonNode) Describe() string { return a.describe("cordoned") + plant.UnlessEndless(a.Lasts) }

func (a *cordonNode) Apply(s plant.Stage) { a.ApplyTo(s, []kube.Key{s.Cluster}) }

func (a *cordonNode) ApplyTo(s plant.Stage, clusters []kube.Key) {
	m := of(s.Plant)
	s.Server.WhenUp(func() {
		forEach(s, a.pick(s, clusters), func(node string) {
			m.pool.Cordon(node)
			m.uncordonAfter(node, a.Lasts, func() {})
		})
	})
}

func (m *model) uncordonAfter(node string, d time.Duration, then func()) {
	m.server.Kernel.After(d, func() {
		m.server.WhenUp(func() {
			m.pool.Uncordon(node)
			then()
		})
	})
}

type drainNode struct {
	onNodes
	timeout    time.Duration
	thenDelete bool
}

func (a *drainNode) Type() decl.Type {
	onTimeout := decl.OneOf(&a.thenDelete, decl.Choice[bool]{Word: "fail"}, decl.Choice[bool]{Word: "delete", Value: true})
	return a.Declare(pods.Random, nodeTargets+" The nodes of a zone, or all nodes, are drained in turn, until a drain fails.",
		decl.Option("for", plant.Span(&a.Lasts), "forever", "How long the node stays cordoned, from the start of its drain. It is not uncordoned before the drain has ended. If this is not forever, the next node's turn begins at the uncordon."),
		decl.Option("timeout", decl.DurationOrNever(&a.timeout), "never", "How long the drain may take."),
		decl.Option("onTimeout", onTimeout, "fail", "Whether the drain then fails, or deletes the Pods that it could not evict. With a timeout of 0s, delete is kubectl's --disable-eviction."))
}

func (a *drainNode) Check(c plant.Config) *decl.Problem {
	switch {
	case a.timeout == 0 && !a.thenDelete:
		return &decl.Problem{Key: "timeout", What: "this drain would fail at once", Hint: "for no limit, as kubectl's 0s means, write never"}
	case a.timeout == sim.Never && a.thenDelete:
		return &decl.Problem{Key: "onTimeout", What: "this drain has no timeout", Hint: "add a timeout, such as 1h"}
	default:
		return a.onNodes.Check(c)
	}
}

func (a *drainNode) Describe() string {
	text := a.describe("drained")
	if a.isGroup() {
		text += " in turn"
	}
	if a.Lasts != sim.Never {
		text += ", with a cordon of " + decl.FormatDuration(a.Lasts)
	}
	return text
}

func (a *drainNode) Apply(s plant.Stage) { a.ApplyTo(s, []kube.Key{s.Cluster}) }

func (a *drainNode) ApplyTo(s plant.Stage, clusters []kube.Key) {
	s.Server.WhenUp(func() {
		if names := a.pick(s, clusters); a.isGroup() {
			a.drainInTurn(s, names, s.Server.Kernel.Cause())
		} else {
			forEach(s, names, func(node string) { a.drain(of(s.Plant), node, func() {}) })
		}
	})
}

func (a *drainNode) drainInTurn(s plant.Stage, names []string, cause sim.Cause) {
	if len(names) > 0 {
		*s.Hits++
		s.Server.Kernel.SetCause(cause)
		a.drain(of(s.Plant), names[0], func() { a.drainInTurn(s, names[1:], cause) })
	}
}

// drain drains one node. If that succeeds, it calls next when the node's maintenance is over.
func (a *drainNode) drain(m *model, node string, next func()) {
	m.pool.Cordon(node)
	m.pool.Drain(node, nodes.DrainOptions{Timeout: a.timeout, ThenDelete: a.thenDelete, Changed: func(d *nodes.Drain) {
		m.drainChanged(d)
		if d.Failure != "" {
			next = func() {}
		}
		switch kernel := m.server.Kernel; {
		case !d.Ended:
		case a.Lasts == sim.Never:
			kernel.After(0, func() { m.server.WhenUp(next) })
		default:
			m.uncordonAfter(node, max(d.Since+a.Lasts-kernel.Now(), 0), next)
		}
	}})
}

type failZone struct{ onNodes }

func (a *failZone) Type() decl.Type {
	return a.Declare(pods.Random, "Which zone (zone-1, zone-2 and so on), or the node or Pod whose zone it is.",
		decl.Option("for", plant.Span(&a.Lasts), "forever", "How long until the zone is back."))
}

func (a *failZone) Check(c plant.Config) *decl.Problem {
	if nodesOf(&c).Zones == 0 {
		return &decl.Problem{What: "this plant has no zones", Hint: ZonesPart.Hint}
	}
	return pods.CheckTarget(c, a.Target())
}

func (a *failZone) Describe() string {
	what, many := a.Words()
	switch {
	case a.isGroup():
		what += " goes down"
	case many:
		what = "the zones of " + what + " go down"
	default:
		what = "the zone of " + what + " goes down"
	}
	return what + plant.UnlessEndless(a.Lasts)
}

func (a *failZone) Apply(s plant.Stage) { a.ApplyTo(s, []kube.Key{s.Cluster}) }

func (a *failZone) ApplyTo(s plant.Stage, clusters []kube.Key) {
	pool := of(s.Plant).pool
	var zones []string
	if pool.HasZone(a.Target()) && !a.Idle() { // it may have no node yet
		zones = append(zones, a.Target())
	}
	for _, node := range a.pick(s, clusters) {
		zones = append(zones, pool.ZoneOf(node))
	}
	slices.Sort(zones)
	forEach(s, slices.Compact(zones), func(zone string) { pool.FailZone(zone, a.Lasts) })
}

func offerDrain(p plant.Pick) []plant.Offer {
	if !p.IsEntity() || p.Entity != nodes.Ref(p.Entity.Name) && !pods.IsPod(p.Lane, p.Entity, p.At) {
		return nil
	}
	return p.Offer("target", p.Entity.Name, "for", p.Awhile)
}

func offerFailZone(p plant.Pick) []plant.Offer {
	e := p.Lane.Entity(p.Entity)
	if !p.IsEntity() || e == nil {
		return nil
	}
	for _, ref := range []record.Ref{p.Entity, e.At(record.EndOf(p.At)).Parent} {
		if ref == nodes.ZoneRef(ref.Name) {
			return p.Offer("target", ref.Name, "for", p.Awhile)
		}
	}
	return nil
}
