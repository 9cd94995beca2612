package simtest_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"time"

	"k8s.io/client-go/tools/remotecommand"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest"
)

func play(s simtest.Scenario) *simtest.Result {
	result, err := s.Run() // in a test: simtest.Run(t, s)
	if err != nil {
		log.Fatal(err)
	}
	return result
}

// A program serves HTTP in the Pod web-0, and a step reaches it through the Service.
func ExampleProgram() {
	s := hosting(func(_ context.Context, c *simtest.Container) error {
		listener, err := c.Listen(8080)
		if err != nil {
			return err
		}
		c.SetProbe(simtest.ReadinessProbe, true)
		return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "this is "+c.Pod.Name)
		}))
	})
	s.Steps = []simtest.Step{{At: time.Minute, Do: func(ctx context.Context, _ client.Client) error {
		fmt.Println(fetch(ctx, simtest.Transport, "http://web.default.svc"))
		return nil
	}}}
	play(s)
	// Output: this is web-0
}

func ExampleDial() {
	s := hosting(serveName)
	s.Steps = []simtest.Step{{At: time.Minute, Do: func(ctx context.Context, _ client.Client) error {
		transport := &http.Transport{DialContext: simtest.Dial} // or a dial function of gRPC's or a driver's
		defer transport.CloseIdleConnections()
		fmt.Println(fetch(ctx, transport, "http://web-0.pods.default.svc:8080"))
		return nil
	}}}
	play(s)
	// Output: web-0
}

func ExampleNewExecutor() {
	s := hosting(serveName)
	s.Steps = []simtest.Step{{At: time.Minute, Do: func(ctx context.Context, _ client.Client) error {
		target := &url.URL{Path: "/api/v1/namespaces/default/pods/web-0/exec", RawQuery: "command=hostname"} // as a clientset builds it
		executor, err := simtest.NewExecutor(nil, http.MethodPost, target)
		if err != nil {
			return err
		}
		return executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: os.Stdout})
	}}}
	play(s)
	// Output: web-0[hostname]
}

// The program starts a primary, and does not start it again when it dies.
func ExampleContainer_Postgres() {
	s := hosting(func(ctx context.Context, c *simtest.Container) error {
		postgres, err := c.Postgres(ctx, "data")
		if err != nil {
			return err
		}
		if err := errors.Join(postgres.Init(ctx), postgres.Start(ctx)); err != nil {
			return err
		}
		c.SetProbe(simtest.ReadinessProbe, true)
		<-ctx.Done()
		return nil
	})
	s.Database = &simtest.Database{Service: "web"}
	s.Faults = []simtest.Fault{simtest.KillPostgres("primary").At(time.Minute)}
	fmt.Println(play(s).Failure.Invariant)
	// Output: available
}

func build(name string) simtest.Build {
	return simtest.Build{Name: name, Setup: func(ctrl.Manager) error {
		fmt.Println(name, "starts at", elapsed())
		return nil
	}}
}

func ExampleUpgrade() {
	play(simtest.Scenario{Setup: build("v1").Setup, Steps: []simtest.Step{simtest.Upgrade(time.Minute, build("v2"))}})
	// Output:
	// v1 starts at 0s
	// v2 starts at 1m0s
}

// The watch stalls just after the first create, with generated names and with fixed ones.
func ExampleCompare() {
	before, after := pooled(PoolReconciler{}), pooled(PoolReconciler{FixedNames: true})
	before.Faults = []simtest.Fault{simtest.StallWatch("Pod", 30*time.Second).After(simtest.CreateCall, "Pod", 1)}
	comparison, err := before.Compare(simtest.Build{Name: "before"}, simtest.Build{Name: "after", Setup: after.Setup})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(comparison)
	// Output:
	// before: converges is broken at 31m: there are 6 of Pod default/web-*, but a run without faults ends with 3
	// after: no invariant broke
}
