package lab_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/loopsim/loopsim/plots/cluster/clustertest"
	"github.com/loopsim/loopsim/scenarios/lessontest"
)

func TestTheClusterViewIsLegibleAndHoldsStill(t *testing.T) {
	lessontest.Slow(t)
	for name, generate := range map[string]func(*rapid.T) drawnScenario{"mixed": drawMixture, "faults": draw, "database": drawDatabaseFaults, "maintenance": drawMaintenance} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			d := generate(t)
			d.lanes = d.lanes[:1]
			t.Logf("%s", d)
			r := run(t, d.String())
			if faults := clustertest.Check(r, &r.Lanes[0], 20); faults != nil {
				t.Fatalf("%q", faults)
			}
		}))
	}
}
