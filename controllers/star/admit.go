package star

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
)

// admit refuses what a real API server's schema or access rules would. No built-in
// controller writes such things, so the plant does not expect them.
func (r *request) admit(_ kube.Verb, _ kube.Part, o *object) error {
	if c, ok := resourceOf[api.Cluster](o.draft); ok && (c.Spec.Replicas < 0 || c.Spec.Replicas > api.MaxReplicas) {
		return invalid("spec.replicas must be from 0 to %d", api.MaxReplicas)
	}
	return nil
}

func areSound(p api.Parameters) bool {
	return p.MaxConnections >= 4 && p.WorkMem >= 0 && p.MaxWALSize > 0 && p.MaxSlotWAL >= api.NoLimit && p.Synchronous >= 0 && p.Synchronous <= api.MaxReplicas
}
