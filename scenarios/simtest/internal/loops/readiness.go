package loops

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/loopsim/loopsim/plant/nodes"
	"github.com/loopsim/loopsim/sim/kube"
)

// readinessGates is the part of the kubelet that notices when the conditions that a Pod names as gates change.
type readinessGates struct {
	loop
	pool *nodes.Pool
}

func (g *readinessGates) changed(e kube.Event) {
	if about(e, podKind) && e.Type == kube.Modified && gatesOpen(podSpec(e.Old), podStatus(e.Old)) != gatesOpen(podSpec(e.Object), podStatus(e.Object)) {
		g.wake(e.Object)
	}
}

func (g *readinessGates) sync(o *kube.Object) {
	if node := podSpec(o).NodeName; node != "" && podStatus(o).Phase == corev1.PodRunning && !o.Terminating() && !g.pool.Silent(node) {
		g.report(o, report.applyReadinessGates)
	}
}
