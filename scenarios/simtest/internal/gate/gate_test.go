package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/sim"
)

// runGate starts some goroutines at time zero, and runs the kernel beside them for a minute.
func runGate(t *testing.T, start func(*gate.Gate, *sim.Kernel)) {
	t.Helper()
	failure := gate.Run(10*time.Second, func(b *gate.Bubble) {
		k := sim.New(1)
		g := b.Open(k)
		g.Wake(gate.Actor{}, func() { start(g, k) })
		if err := k.RunWith(time.Minute, g); err != nil {
			t.Error(err)
		}
		k.Close()
		g.Close()
	})
	if failure != nil {
		t.Fatalf("the bubble did not end cleanly: %+v", failure)
	}
}

func post(g *gate.Gate, r gate.Request) {
	g.Lock()
	defer g.Unlock()
	g.Post(r)
}

func TestRequestsOfOneInstantAreAdmittedInSortedOrder(t *testing.T) {
	requests := []gate.Request{
		{Actor: gate.Actor{Group: 2, Key: "a"}},
		{Actor: gate.Actor{Group: 1, Key: "b"}, Blocking: "get"},
		{Actor: gate.Actor{Group: 1, Key: "b"}},
		{Actor: gate.Actor{Group: -1}, Blocking: "step"},
		{Actor: gate.Actor{Group: 1, Key: "a"}},
	}
	want := []string{"-1//step", "1/a/", "1/b/", "1/b/get", "2/a/"}
	for range 20 { // the Go scheduler starts the goroutines in different orders
		var got []string
		runGate(t, func(g *gate.Gate, _ *sim.Kernel) {
			for _, r := range requests {
				r.Run = func() { got = append(got, fmt.Sprintf("%d/%s/%s", r.Group, r.Key, r.Blocking)) }
				go post(g, r)
			}
		})
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func TestAGoroutinesClockIsTheKernels(t *testing.T) {
	var got []string
	runGate(t, func(g *gate.Gate, k *sim.Kernel) {
		k.After(5*time.Second, func() { got = append(got, "timer at "+k.Now().String()) })
		for _, d := range []time.Duration{7 * time.Second, 3 * time.Second} {
			go func() {
				time.Sleep(d)
				post(g, gate.Request{Run: func() { got = append(got, "request at "+k.Now().String()) }})
			}()
		}
	})
	if want := []string{"request at 3s", "timer at 5s", "request at 7s"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachWokenGoroutineBlocksAgainBeforeTheNextIsWoken(t *testing.T) {
	var got []string
	runGate(t, func(g *gate.Gate, k *sim.Kernel) {
		for _, name := range []string{"first", "second", "third"} {
			wakeup := make(chan struct{})
			go func() {
				<-wakeup
				g.Lock()
				defer g.Unlock()
				got = append(got, name+" as "+g.Turn.Actor.Key)
			}()
			k.After(time.Second, func() { g.Wake(gate.Actor{Key: name}, func() { close(wakeup) }) })
		}
	})
	if want := []string{"first as first", "second as second", "third as third"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func leakyWorker(never chan struct{}) { <-never }

func TestAGoroutineThatOutlivesItsBubbleIsNamed(t *testing.T) {
	failure := gate.Run(10*time.Second, func(*gate.Bubble) { go leakyWorker(make(chan struct{})) })
	if failure == nil || failure.Stuck || len(failure.Goroutines) != 1 || !strings.HasSuffix(failure.Goroutines[0].UserFrames()[0].Function, "leakyWorker") {
		t.Errorf("got %+v, want the leak of leakyWorker", failure)
	}
}

// Waiting for a mutex is not durable blocking, so the bubble's clock cannot advance.
func TestAGoroutineThatStopsTheClockIsReportedAsStuck(t *testing.T) {
	var held sync.Mutex
	held.Lock()
	failure := gate.Run(200*time.Millisecond, func(*gate.Bubble) {
		held.Lock()
		defer held.Unlock()
	})
	held.Unlock()
	if failure == nil || !failure.Stuck || len(failure.Goroutines) != 1 || !strings.Contains(failure.Goroutines[0].State, "Mutex") {
		t.Errorf("got %+v, want one goroutine that is stuck on a mutex", failure)
	}
}
