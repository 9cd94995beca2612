package pods

import (
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// The targets that are not names. The primary is the instance that clients last
// wrote to or, in a plant of Pods alone, the oldest Pod. The replicas are the
// others, newest first.
const (
	Primary = "primary"
	Replica = "replica"
	Random  = "random"
)

// Aim selects the Pods that a disturbance affects.
type Aim struct {
	// Cluster is zero for all Pods, in a world that has no clusters.
	Cluster kube.Key
	// Target is a Pod's name, a node's, a label as key=value, or one of the constants above.
	Target string
	Count  int
	Random *rand.Rand
	// Hits is incremented for each affected Pod or node.
	Hits *int
}

// IsNode reports whether a target names a node.
func IsNode(target string) bool {
	return strings.HasPrefix(target, "node-") || strings.HasPrefix(target, nodes.TrialPrefix)
}

// IsZone reports whether a target names a zone.
func IsZone(target string) bool { return strings.HasPrefix(target, "zone-") }

func isLabel(target string) bool { return strings.Contains(target, "=") }

// matches reports whether a Pod has a target's label, or its name with or without the namespace.
func matches(pod nodes.Pod, target string) bool {
	if key, value, ok := strings.Cut(target, "="); ok {
		has, found := pod.Labels[key]
		return found && has == value
	}
	return strings.TrimPrefix(target, pod.Namespace+"/") == pod.Name
}

// DeletePods deletes Pods as a user would. If linger is above zero, the Pods stay Terminating for that long.
func (p *Pods) DeletePods(aim Aim, linger time.Duration) {
	p.Server.WhenUp(func() {
		for _, pod := range p.Pick(aim, func(nodes.Pod) bool { return true }) {
			_, err := p.Server.Delete(record.User, pod.Kind, pod.Key)
			if err == nil && linger > 0 {
				p.Pool.Linger(pod.UID, linger)
			}
		}
	})
}

// Kill kills a process in Pods, and again each time it starts during d.
func (p *Pods) Kill(which Processes, aim Aim, d time.Duration) {
	cause := p.Server.Kernel.Cause()
	for _, pod := range p.Pick(aim, func(pod nodes.Pod) bool { return which.Running(pod.UID) }) {
		p.Server.Kernel.SetCause(cause)
		which.Kill(pod.UID, d)
	}
}

// FailNodes kills a node, or the nodes that Pods run on, for a time. A name can select a node that is already dead,
// which prolongs its failure. Any other target selects among the live nodes.
func (p *Pods) FailNodes(aim Aim, d time.Duration) {
	if aim.Count > 0 && p.Pool.Has(aim.Target) {
		*aim.Hits++
		p.Pool.Fail(aim.Target, d)
		return
	}
	canHit := func(pod nodes.Pod) bool {
		return p.Pool.Alive(pod.Node) || p.Pool.Has(pod.Node) && !isLabel(aim.Target) && matches(pod, aim.Target)
	}
	cause := p.Server.Kernel.Cause()
	for _, pod := range p.Pick(aim, canHit) {
		p.Server.Kernel.SetCause(cause)
		p.Pool.Fail(pod.Node, d)
	}
}

// Pick returns the Pods that aim selects, among those for which canHit is true.
func (p *Pods) Pick(aim Aim, canHit func(nodes.Pod) bool) []nodes.Pod {
	var which kube.Selector
	if aim.Cluster != (kube.Key{}) {
		which = api.Labelled(aim.Cluster)
	}
	pods := slices.DeleteFunc(p.Pool.Pods(which), func(pod nodes.Pod) bool { return pod.Terminating() || pod.Ended })
	p.Server.Kernel.Scanned(len(pods))
	var primary string
	if p.Primary != nil {
		primary = p.Primary(aim.Cluster)
	} else if len(pods) > 0 {
		primary = pods[0].Name
	}
	switch aim.Target {
	case Primary:
		pods = slices.DeleteFunc(pods, func(pod nodes.Pod) bool { return pod.Name != primary })
	case Replica:
		pods = slices.DeleteFunc(pods, func(pod nodes.Pod) bool { return pod.Name == primary })
		slices.Reverse(pods)
	case Random:
		aim.Random.Shuffle(len(pods), func(i, j int) { pods[i], pods[j] = pods[j], pods[i] })
	default:
		pods = slices.DeleteFunc(pods, func(pod nodes.Pod) bool { return !matches(pod, aim.Target) })
	}
	pods = slices.DeleteFunc(pods, func(pod nodes.Pod) bool { return !canHit(pod) })
	pods = pods[:min(aim.Count, len(pods))]
	*aim.Hits += len(pods)
	return pods
}
