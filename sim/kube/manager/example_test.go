package manager_test

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/kubetest"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// A reconciler copies each Widget's spec to its status. Its own write triggers
// one more reconcile, which finds nothing to do.
func ExampleLaunch() {
	k := sim.New(1)
	defer k.Close()
	server := kube.NewServer(k, nil, kube.Config{Latency: sim.Fixed(10 * time.Millisecond)})
	server.Seed(kubetest.Widgets.Object(kubetest.New("a", 3)))

	manager.Launch(server, "widgets", "controller", &manager.Config{}, kubetest.Observe, func(m *manager.Manager) {
		widgets := client.For(kubetest.Widgets, m.Cache)
		reconcile := func(ctx *client.Context, key kube.Key) (manager.Result, error) {
			w, err := widgets.Get(ctx, key)
			if err != nil {
				return manager.Result{}, kube.IgnoreNotFound(err)
			}
			fmt.Printf("%v: spec %d, status %d\n", ctx.Now(), w.Spec, w.Status)
			if w.Status != w.Spec {
				err = widgets.UpdateStatus(ctx, w, w.Spec)
			}
			return manager.Result{}, err
		}
		m.Reconcile(kubetest.ReconcileFunc(reconcile), manager.Options{}).For(kubetest.Widgets.Kind)
	})
	if err := k.Run(time.Minute); err != nil {
		fmt.Println(err)
	}
	// Output:
	// 0s: spec 3, status 0
	// 10ms: spec 3, status 3
}
