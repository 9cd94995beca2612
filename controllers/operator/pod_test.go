package operator

import (
	"testing"

	"github.com/loopsim/loopsim/plant/api"
)

func TestEmptyPrimaryWaitsForTheFailover(t *testing.T) {
	s := healthyCluster(2)
	s.instances[0] = instance{name: "db-0"}
	if !s.mayCreatePod(s.instances[0]) {
		t.Error("a primary whose data is on a claim was held back")
	}
	s.Spec.Ephemeral = true
	if s.mayCreatePod(s.instances[0]) {
		t.Error("a primary may start with an empty disk while a standby has the data")
	}
	s.instances[1].Data = api.NoData
	if !s.mayCreatePod(s.instances[0]) {
		t.Error("a primary was held back although no instance has data")
	}
}

func TestStandbyIsRetiredOnlyOnceItsCommitsAreElsewhere(t *testing.T) {
	for acknowledged, want := range map[int64]bool{1000: true, 1001: false} {
		s := healthyCluster(2)
		s.instances[0].InEffect.Synchronous = 1
		s.instances[0].Slots = []api.Slot{{Instance: "db-2", Position: acknowledged}}
		if got := s.mayRetire("db-2"); got != want {
			t.Errorf("db-2 acknowledged %d and db-1 has 1000: got %v, want %v", acknowledged, got, want)
		}
	}
}
