package controllers

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// fixedNames is the StatefulSet controller's guard: ask for db-1, not for "one more". A
// repeated reconcile asks for the same names, and the API server refuses them. The guard needs
// no memory, so no crash or cache lag can defeat it.
//
// The cost is the refused calls, and that a Pod cannot be replaced until it is completely gone
// and its name is free.
type fixedNames struct{ generatedNames }

func (s fixedNames) create(ctx *client.Context, cluster api.Cluster, existing []api.Pod, n int) error {
	taken := make(map[string]bool, len(existing))
	for _, pod := range existing {
		taken[pod.Name] = true
	}
	for ordinal := 0; n > 0; ordinal++ {
		pod := api.NumberedPod(cluster, ordinal)
		if taken[pod.Name] {
			continue
		}
		if err := s.pods.Create(ctx, pod); kube.IgnoreAlreadyExists(err) != nil {
			return err
		}
		n--
	}
	return nil
}
