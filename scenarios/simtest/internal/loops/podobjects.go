package loops

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// podObjects is the [nodes.Objects] of real Pods and Nodes. It writes as the kubelet, unless a method says otherwise.
type podObjects struct {
	storeClient
	// anyAntiAffinity means that some Pod has had a required term. Until then, scheduling need not look at the other Pods.
	anyAntiAffinity bool
	// restartsReported is how many of each Pod's restarts its status includes.
	restartsReported map[kube.UID]int
}

func (p *podObjects) Kinds() (pods, nodes *kube.Kind) {
	return &p.kind(podKind).Kind, &p.kind(nodeKind).Kind
}

func (p *podObjects) View(o *kube.Object) nodes.Pod {
	spec, phase := podSpec(o), podStatus(o).Phase
	p.anyAntiAffinity = p.anyAntiAffinity || len(antiAffinity(o)) > 0
	pod := nodes.Pod{
		Object: o, Node: spec.NodeName, Gated: len(spec.SchedulingGates) > 0 || phase != corev1.PodPending,
		Started: phase == corev1.PodRunning, Ended: finished(o), RunsOnce: spec.RestartPolicy == corev1.RestartPolicyNever,
	}
	pod.Status.Ready = pod.Started
	for i := range spec.Containers {
		if i > 0 {
			pod.Image += " "
		}
		pod.Image += spec.Containers[i].Image
	}
	return pod
}

// Report writes the kubelet's latest status. That includes any restarts which the kubelet could not report when they
// happened, because of an outage or a partition.
func (p *podObjects) Report(pod nodes.Pod, status api.PodStatus) {
	p.report(pod.Object, func(r report) {
		r.fillContainerStatuses()
		restarts := status.Restarts - p.restartsReported[pod.UID]
		if restarts > 0 && r.Status.Phase == corev1.PodPending && (status.Ready || status.Reason == api.CrashLoopBackOff || status.Reason == api.Unhealthy) {
			r.running() // a Pod whose containers have been restarted is not Pending
		}
		if restarts > 0 && r.Status.Phase == corev1.PodRunning {
			r.stopped(p.waitingState(pod.Object, status.Reason))
			r.countRestarts(restarts)
			p.restartsReported[pod.UID] += restarts
			if status.Reason == api.Restarting {
				return
			}
		}
		switch {
		case status.Ready:
			r.running()
		case status.Reason == api.Unhealthy:
			r.unready(!pod.AwaitsStartup)
		case status.Reason == api.PodCompleted:
			r.exited(0)
		case status.Reason == api.PodFailed:
			r.exited(killed)
		case r.Status.Phase == corev1.PodPending:
			r.waiting(p.waitingState(pod.Object, status.Reason))
		default:
			r.stopped(p.waitingState(pod.Object, status.Reason))
		}
	})
}

// waitingState returns the state of a container that is not running, given the kubelet's reason.
func (p *podObjects) waitingState(pod *kube.Object, reason string) *corev1.ContainerStateWaiting {
	if reason == api.CrashLoopBackOff || reason == api.ImagePullBackOff {
		return &corev1.ContainerStateWaiting{Reason: reason}
	}
	if missing := p.missingConfig(pod); missing != nil {
		return missing
	}
	return &corev1.ContainerStateWaiting{Reason: api.ContainerCreating}
}

// The exit codes of a container that has had SIGKILL, and SIGTERM.
const killed, terminated = 128 + 9, 128 + 15

// Remove reports how the containers ended. A server exits cleanly on SIGTERM, and work that is cut short does not.
func (p *podObjects) Remove(pod nodes.Pod) {
	switch {
	case pod.Ended:
	case pod.Started && isServer(pod.Object):
		p.report(pod.Object, func(r report) { r.exited(0) })
	default:
		p.report(pod.Object, func(r report) { r.exited(terminated) })
	}
	p.removeWith(pod.Object, kube.DeleteOptions{Now: true})
}

// MarkLost changes the Ready condition alone. The phase and the containers stay as the kubelet last reported them.
func (p *podObjects) MarkLost(pod nodes.Pod) {
	p.as(api.NodeController, controllerManager).report(pod.Object, func(r report) {
		if condition(&r.Status, corev1.PodReady).Status == corev1.ConditionTrue {
			r.set(corev1.PodReady, false, "")
		}
	})
}

func (*podObjects) Toleration(pod nodes.Pod) time.Duration {
	switch t := toleration(podSpec(pod.Object), corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoExecute}); {
	case t == nil:
		return 0
	case t.TolerationSeconds == nil || *t.TolerationSeconds > int64(sim.Never/time.Second):
		return sim.Never
	default:
		return time.Duration(max(*t.TolerationSeconds, 0)) * time.Second
	}
}

// Collect marks a Pod as failed first, so that a Job counts it.
func (p *podObjects) Collect(pod nodes.Pod) {
	collector := p.as(api.PodCollector, controllerManager)
	if !pod.Ended {
		collector.report(pod.Object, func(r report) {
			r.Status.Phase = corev1.PodFailed
			setCondition(&r.Status, corev1.PodCondition{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, Reason: "DeletionByPodGC"}, r.now)
		})
	}
	collector.removeWith(pod.Object, kube.DeleteOptions{Now: true})
}

// isServer guesses whether a Pod runs until it is stopped, or has work that ends. The restart policy alone does
// not decide that: an operator that replaces failed members itself gives its servers the policy Never.
func isServer(pod *kube.Object) bool {
	spec := podSpec(pod)
	return spec.RestartPolicy == corev1.RestartPolicyAlways || pod.Controller().Kind != jobKind.Kind &&
		slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool { return len(c.Ports) > 0 || c.ReadinessProbe != nil })
}

func (c storeClient) report(o *kube.Object, what func(report)) {
	r := report{c.Object(o).(*corev1.Pod), c.now()}
	what(r)
	c.write(r.Pod, kube.Status)
}
