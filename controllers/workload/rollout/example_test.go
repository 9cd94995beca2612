package rollout_test

import (
	"fmt"

	"github.com/loopsim/loopsim/controllers/workload/rollout"
)

// Three replicas roll with a surge of one. Each new Pod is available by the next step.
func ExampleDeployment_Roll() {
	d := rollout.Deployment{Replicas: 3, Surge: 1, Sets: []rollout.Set{{Replicas: 3, Available: 3}, {New: true}}}
	for steps := d.Roll(); len(steps) > 0; steps = d.Roll() {
		for _, step := range steps {
			d.Sets[step.Set].Replicas, d.Sets[step.Set].Available = step.Size, step.Size
		}
		fmt.Println("old", d.Sets[0].Replicas, "new", d.Sets[1].Replicas)
	}
	// Output:
	// old 3 new 1
	// old 2 new 1
	// old 2 new 2
	// old 1 new 2
	// old 1 new 3
	// old 0 new 3
}
