package loops

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// kubelet runs the Pods of every Node. Their containers always start and pass their probes.
type kubelet struct {
	loop
	start, stop sim.Delay
}

func (k *kubelet) changed(e kube.Event) {
	switch {
	case about(e, configMapKind), about(e, secretKind):
		k.unpark()
	case !about(e, podKind) || podSpec(e.Object).NodeName == "":
	case edited(e, podKind):
		k.wakeAt(e.Object, k.Kernel.Now())
	case e.Type == kube.Modified && gatesOpen(podSpec(e.Old), podStatus(e.Old)) != gatesOpen(podSpec(e.Object), podStatus(e.Object)):
		k.begin(e.Object, "notice", sim.Fixed(reaction))
	}
}

func (k *kubelet) sync(o *kube.Object) {
	switch {
	case o.Terminating():
		k.shutDown(o)
	case podStatus(o).Phase == corev1.PodPending:
		k.startUp(o)
	case podStatus(o).Phase == corev1.PodRunning:
		k.tend(o)
	}
}

func (k *kubelet) startUp(o *kube.Object) {
	if !k.busy(o, "start") {
		why := k.lacks(o)
		if why == nil {
			why = &corev1.ContainerStateWaiting{Reason: "ContainerCreating"}
			k.begin(o, "start", k.start)
		} else {
			k.park(o)
		}
		k.report(o, func(r report) { r.waiting(why) })
	} else if k.ended(o, "start") {
		k.run(o)
	}
}

// run starts whichever containers are not running.
func (k *kubelet) run(o *kube.Object) {
	if k.report(o, report.running); !server(o) {
		k.begin(o, "work", k.start)
	}
}

// server guesses whether a Pod runs until it is stopped, or has work that ends. Its policy
// alone does not tell: an operator that replaces failed members itself has them never restarted.
func server(pod *kube.Object) bool {
	spec := podSpec(pod)
	return spec.RestartPolicy == corev1.RestartPolicyAlways || pod.Controller().Kind != jobKind.Kind &&
		slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool { return len(c.Ports) > 0 || c.ReadinessProbe != nil })
}

func (k *kubelet) tend(o *kube.Object) {
	if slices.ContainsFunc(podStatus(o).ContainerStatuses, func(c corev1.ContainerStatus) bool { return newImage(podSpec(o), &c) != "" }) {
		k.report(o, report.restarting)
		k.begin(o, "restart", k.start)
	}
	if k.ended(o, "notice") {
		k.report(o, report.gated)
	}
	if k.ended(o, "restart") {
		k.run(o)
	} else if !k.busy(o, "restart") && k.ended(o, "work") {
		k.report(o, func(r report) { r.exited(0) })
	}
}

// shutDown stops a Pod's containers, within its grace period, and then says that it may go.
func (k *kubelet) shutDown(o *kube.Object) {
	if !k.reached(o, o.Deletion.Deadline) && !k.spent(o, "stop", k.stop) {
		return
	}
	const terminated = 128 + 15 // a server exits cleanly on SIGTERM, and work that is cut short does not
	if podStatus(o).Phase == corev1.PodRunning && server(o) {
		k.report(o, func(r report) { r.exited(0) })
	} else if !finished(o) {
		k.report(o, func(r report) { r.exited(terminated) })
	}
	k.removeWith(o, kube.DeleteOptions{Now: true})
}

func (k *kubelet) report(o *kube.Object, what func(report)) {
	r := report{k.Object(k.current(o)).(*corev1.Pod), k.now()}
	what(r)
	k.write(r.Pod, kube.Status)
}
