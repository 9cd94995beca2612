package simtest_test

import (
	"fmt"
	"log"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

// The reconciler counts Pods in its cache, and creates the rest with generated names. That passes
// every calm test, and the search finds the timing under which it makes one too many.
func Example() {
	pool := &Pool{ObjectMeta: metav1.ObjectMeta{Name: "web"}, Spec: PoolSpec{Replicas: 1}}
	scenario := simtest.Scenario{
		Scheme: scheme,
		Setup: func(mgr ctrl.Manager) error {
			return (&PoolReconciler{Client: mgr.GetClient()}).SetupWithManager(mgr)
		},
		Objects: []client.Object{pool},
		Steps:   []simtest.Step{simtest.Edit(10*time.Second, pool, func(p *Pool) { p.Spec.Replicas = 2 })},
	}

	result, err := scenario.Explore(simtest.Search{}) // in a test: simtest.Explore(t, scenario, simtest.Search{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
	// Output:
	// converges is broken at 30m50s: there are 3 of Pod default/web-*, but a run without faults ends with 2
	// Trial 19 found it, with seed 1. It needs one fault:
	//   at 7.5ms, just after Pod create number 1, the Pod watch stalls for 10s
	// If that is harmless, allow it in the Scenario:
	//   Ignore: []string{"Pod"},
}
