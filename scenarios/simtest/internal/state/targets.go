package state

import (
	"maps"
	"slices"

	"github.com/loopsim/loopsim/sim/kube"
)

// mostTargets keeps a large fleet from filling a search with faults that are all alike.
const mostTargets = 6

// PodTargets returns a fault's target for each of the first few running Pods that a controller made. A Pod whose
// name was generated goes by a label, since the name may differ in another trial.
func (s *State) PodTargets() (targets []string) {
	for _, uid := range slices.Sorted(maps.Keys(s.configs.running)) {
		pod := s.configs.running[uid].pod
		target := pod.Name
		if hasGeneratedName(pod) {
			target = s.rarestLabel(pod)
		}
		if !s.MadeByTest(pod) && target != "" && !slices.Contains(targets, target) && len(targets) < mostTargets {
			targets = append(targets, target)
		}
	}
	return targets
}

// rarestLabel returns the label of a Pod that the fewest running Pods have, as key=value, or "" if it has none.
func (s *State) rarestLabel(pod *kube.Object) (label string) {
	fewest := len(s.configs.running) + 1
	for _, key := range slices.Sorted(maps.Keys(pod.Labels)) {
		n := 0
		for _, other := range s.configs.running {
			if other.pod.Labels[key] == pod.Labels[key] {
				n++
			}
		}
		if n < fewest && pod.Labels[key] != "" {
			label, fewest = key+"="+pod.Labels[key], n
		}
	}
	return label
}
