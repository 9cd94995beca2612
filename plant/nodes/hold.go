package nodes

import (
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// stage is how far a Pod is from serving. Lower stages are further from it.
type stage int

const (
	onDeadNode stage = iota
	unpulled
	unschedulable
	crashing
	obstructed
	unscheduled
	startingUp
	unready
	done
)

// StartTime returns the longest that a new Pod takes to serve when nothing is wrong.
func (p *Pool) StartTime() record.Time {
	return record.Time(p.config.ScheduleTime.Longest() + p.config.PodStart.Longest())
}

// Hold returns what keeps Pods from serving. It names the hold of the Pod that is furthest from serving, and
// mentions any other trouble.
func (p *Pool) Hold(pods []*kube.Object) record.Hold {
	var firstAt [done + 1]*kube.Object
	least := done
	for _, o := range pods {
		if s := p.stageOf(o); firstAt[s] == nil {
			firstAt[s], least = o, min(least, s)
		}
	}
	if least == done {
		return record.Hold{}
	}
	if p.server.Down() && least == unscheduled {
		return record.Hold{Code: "api-outage", Holder: "the API server", Trouble: true, Cause: p.server.OutageCause(), Text: "the API server was down"}
	}
	hold := p.holdAt(least, firstAt[least])
	for s := least + 1; s <= crashing; s++ {
		if firstAt[s] != nil {
			worst, other := hold, p.holdAt(s, firstAt[s])
			hold.Text, hold.Words = "", func(c record.Clock) string { return worst.Say(c) + "; also, " + other.Say(c) }
		}
	}
	return hold
}

// NearestHold returns the hold of the Pod that is nearest to serving.
func (p *Pool) NearestHold(pods []*kube.Object) record.Hold {
	for s := startingUp; s >= onDeadNode; s-- {
		if i := slices.IndexFunc(pods, func(o *kube.Object) bool { return p.stageOf(o) == s }); i >= 0 {
			return p.Hold(pods[i : i+1])
		}
	}
	return record.Hold{}
}

func (p *Pool) stageOf(o *kube.Object) stage {
	switch c := p.containers[o.UID]; {
	case o.Terminating():
		return done
	case c == nil && (p.config.NoScheduler || p.objects.View(o).Status.Reason == api.Unschedulable):
		return unschedulable
	case c == nil:
		return unscheduled
	case c.AwaitsProbe():
		return unready
	case c.prober.looping():
		return crashing
	case c.state == serving || c.state == ended:
		return done
	case c.node.dead || c.node.cut && !c.admitted:
		return onDeadNode
	case c.state == starting && !c.imageMissing():
		return startingUp
	case c.imageMissing():
		return unpulled
	case c.ran && c.restartAt >= p.kernel.Now(): // the timer cannot tell: it is no longer pending as the clock moves to it
		return crashing
	default:
		return obstructed
	}
}

func (p *Pool) holdAt(s stage, o *kube.Object) record.Hold {
	pod, c, program := o.Name, p.containers[o.UID], p.config.Program
	switch s {
	case onDeadNode:
		return p.deadNodeHold(pod, c.node)
	case unpulled:
		return record.Hold{Code: "image-pull", Holder: api.Kubelet, Trouble: true, Cause: c.cause, Text: "the image " + c.image + " could not be pulled"}
	case unschedulable:
		return p.unschedulableHold(p.objects.View(o))
	case unready:
		return c.prober.readinessHold()
	case crashing:
		if c.prober.endedLastRun() {
			return c.prober.restartHold()
		}
		deaths, backoff := c.deaths, record.Time(c.restartAt-c.died)
		return record.Hold{Code: "crash-loop", Holder: api.Kubelet, Trouble: true, Cause: c.cause, Words: func(record.Clock) string {
			return fmt.Sprintf("%s died %s in %s, and the kubelet's restart backoff grew to %s", program, record.Times(deaths), pod, backoff)
		}}
	case obstructed:
		return record.Hold{Code: Obstructed, Holder: pod, Text: pod + " could not start (" + c.status.Reason + ")"}
	case unscheduled:
		return record.Hold{Code: "scheduling", Holder: api.Scheduler, Routine: true, Text: "a Pod waited for the scheduler", Option: record.Option{Path: "plant.scheduleTime", Try: "0s"}}
	default:
		if c.recovering {
			return c.program.(Recoverer).RecoveryHold()
		}
		return record.Hold{Code: "pod-start", Holder: api.Kubelet, Routine: true, Text: program + " was starting", Option: p.fasterStart}
	}
}

// Obstructed is the hold code for a Pod whose program cannot start yet.
const Obstructed = "pod-obstructed"

func (p *Pool) deadNodeHold(pod string, n *node) record.Hold {
	h := record.Hold{Code: "node-grace", Holder: api.NodeController, Trouble: true, Cause: n.cause}
	if !n.unreachable {
		h.Text, h.Option = n.name+" was down, but not yet marked NotReady", record.Halve("plant.nodeGrace", record.Time(p.config.Grace))
		return h
	}
	if t := n.zone; !n.tainted && t.interval == sim.Never {
		h.Code, h.Text = "eviction-stopped", fmt.Sprintf("%s stayed on %s, because eviction stops while %s", pod, n.name, t.describeDisruption())
		return h
	} else if !n.tainted && n.delayReported {
		h.Code, h.Text = "eviction-rate", fmt.Sprintf("%s waited its turn for eviction, at one node every %s", n.name, record.Time(t.interval))
		return h
	}
	h.Code, h.Text = "eviction", n.name+" was NotReady, and "+pod+" had not been evicted yet"
	if p.config.EvictAfter != sim.Never {
		h.Option = record.Halve("plant.evictAfter", record.Time(p.config.EvictAfter))
	}
	return h
}

// StopHold returns what keeps a terminating Pod from being removed, which frees its name.
func (p *Pool) StopHold(pod *kube.Object) record.Hold {
	if c := p.containers[pod.UID]; c != nil && c.node.silent() {
		return record.Hold{
			Code: "stuck-terminating", Holder: api.Kubelet, Trouble: true, Cause: c.node.cause,
			Text: pod.Name + " stayed Terminating, because the kubelet of " + c.node.name + " could not confirm that it had stopped",
		}
	}
	return record.Hold{Code: "pod-stop", Holder: api.Kubelet, Routine: true, Text: "the old Pod was stopping", Option: record.Option{Path: "plant.podStop", Try: "0s"}}
}

// LastFailure returns the event in which a node last died or was cut off, or zero.
func (p *Pool) LastFailure(name string) sim.Cause {
	if n := p.byName[name]; n != nil {
		return n.cause
	}
	return 0
}
