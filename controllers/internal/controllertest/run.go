package controllertest

import (
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// T is the part of testing.T that [Run] uses.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Run calls test on a simulated worker, with an empty API server. ctx.Sleep advances the
// simulated clock. test must report failures with Errorf, because it runs in a coroutine.
func Run(t T, test func(ctx *client.Context)) {
	t.Helper()
	k := sim.New(1)
	defer k.Close()
	server := kube.NewServer(k, record.NewRecorder(k, new(record.Lane), record.Full, sim.MaxDuration, 0), kube.Config{})
	finished := false
	k.Go(func(p *sim.Process) {
		test(client.NewConn(server, "controller", "controller", noObserver{}).NewContext(p))
		finished = true
	})
	err := k.Run(100 * time.Hour)
	if err != nil || !finished {
		t.Fatalf("the test did not finish: %v", err)
	}
}

type noObserver struct{}

func (noObserver) Read(*kube.Kind, kube.Selector, []*kube.Object) {}
func (noObserver) Sensed(kube.UID, float64)                       {}
func (noObserver) Committed(client.Call, *kube.Object)            {}
