package fault_test

import (
	"slices"
	"testing"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/fault"
)

func TestFaultsHitInTheOrderOfArmingWhateverTheyApplyTo(t *testing.T) {
	var s fault.Set
	pod, node := &kube.Kind{Name: "Pod"}, &kube.Kind{Name: "Node"}
	for i, f := range []fault.Fault{
		{Kind: pod, Until: sim.Never}, {Kind: node, Until: sim.Never}, {Until: sim.Never}, {Kind: pod, Until: 5}, {Kind: pod, Until: sim.Never}, {Until: sim.Never},
	} {
		f.Cause, f.Count, f.Probability, f.Hits = sim.Cause(i), 1, 1, new(int)
		s.Arm(f, 0)
	}
	var hit []sim.Cause
	for f := s.OnEvent(fault.Drop, pod, fault.Subject{}, 5); f != nil; f = s.OnEvent(fault.Drop, pod, fault.Subject{}, 5) {
		hit = append(hit, f.Cause)
	}
	if want := []sim.Cause{0, 2, 4, 5}; !slices.Equal(hit, want) {
		t.Errorf("got %v, want %v", hit, want)
	}
}
