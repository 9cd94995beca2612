package trial

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/loops"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/process"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// Lane is the controller's name in a Recording.
	Lane = "reconciler"
	// shutdownTime is how long goroutines have to exit after the manager's context is cancelled.
	shutdownTime = 10 * time.Minute
	// A trial's event limit is a base, plus an allowance for each object that it is given. That is several times
	// enough for one reconcile a second for half an hour, and stops a hot loop within a second or two.
	eventsAtLeast, eventsEach = 100_000, 20_000
)

var kubectl = apiserver.Author{Name: record.User, Manager: "kubectl"}

// world is the state of one trial, inside its synctest bubble.
type world struct {
	*Trial
	*Verdict
	reached *progress

	kernel   *sim.Kernel
	gate     *gate.Gate
	guard    *guard.Guard
	server   *apiserver.Server
	process  *process.Process
	host     *manager.Host
	timeline lab.Timeline
	// fired is filled in by the timeline.
	fired []record.Firing

	// disturbed means that a fault has fired. stepsLeft counts the steps that have not ended.
	disturbed bool
	stepsLeft int
	checker
}

func newWorld(t *Trial, v *Verdict, b *gate.Bubble, g *guard.Guard, reached *progress) *world {
	w := &world{Trial: t, Verdict: v, guard: g, reached: reached, kernel: sim.New(t.Seed)}
	w.gate = b.Open(w.kernel)
	g.Enter(w.abort)
	w.checkContext = g.Context(context.Background())
	w.kernel.SetLimit(eventsAtLeast + eventsEach*(len(t.Objects)+len(t.Steps)))
	var recorder *record.Recorder
	if t.Source != "" {
		recorder = record.NewRecorder(w.kernel, &v.Lane, record.Brief, t.Until, len(declared))
	}
	w.server = apiserver.New(kube.NewServer(w.kernel, recorder, t.API), t.Kinds)
	w.signals, v.Server = newSignals(w.server, &v.Lane), w.server
	w.Firings = make([]record.Firing, len(t.Timeline)+len(t.Steps))
	return w
}

// abort halts the kernel from any goroutine, even one that holds the gate's lock.
func (w *world) abort(err error) {
	go func() {
		w.gate.Lock()
		defer w.gate.Unlock()
		w.gate.Post(gate.Request{Run: func() { w.kernel.Halt(err) }})
	}()
}

func (w *world) run() {
	err := process.ErrGoexit
	defer func() { w.end(err) }()
	err = w.simulate()
}

func (w *world) end(err error) {
	if errors.Is(err, process.ErrGoexit) {
		err = &fatalError{NoPanic, cmp.Or(w.checking, "a function of the test") + " " + err.Error()}
	}
	if err != nil {
		w.halted(err)
	}
	w.End = record.Time(w.kernel.Now())
	copy(w.Firings, w.fired)
	if w.host != nil {
		w.Reconciles, w.Written = w.host.Reconciles, w.host.Conn.Stats.Writes
		for _, inf := range w.host.Informers(nil) {
			if !slices.Contains(w.Watched, inf.Kind) {
				w.Watched = append(w.Watched, inf.Kind)
			}
		}
		w.process.Stop()
	}
	w.kernel.Close()
	w.gate.Close()
	time.Sleep(shutdownTime)
}

func (w *world) simulate() (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = process.Recovered(cmp.Or(w.checking, "simtest itself"), r)
		}
	}()
	if err := w.build(); err != nil {
		return err
	}
	// The manager is set up, and its informers are there for a fault to hit, before the first one fires.
	if err := w.advance(w.TimeOffset); err != nil {
		return err
	}
	w.schedule()
	return w.settle()
}

func (w *world) advance(until sim.Time) error {
	err := w.kernel.RunWith(until, w.gate)
	w.reached.now.Store(int64(w.kernel.Now()))
	return err
}

func (w *world) build() error {
	if w.Before != nil {
		w.checking = "BeforeTrial"
		w.Before()
		w.checking = ""
	}
	if w.TimeOffset > 0 {
		if err := w.advanceCounters(); err != nil {
			return err
		}
	}
	w.server.CollectGarbage()
	cluster := loops.Start(w.server, w.Nodes)
	w.watch()
	if err := w.seed(); err != nil {
		return err
	}
	w.process = &process.Process{Gate: w.gate, Guard: w.guard, Server: w.server, Setup: w.Setup, Options: w.Options, Exited: w.exited}
	group := manager.Launch(w.server.Server, Lane, "controller", new(manager.Config), func(string) manager.Observer { return observer{w} }, w.process.Boot)
	w.host = group.Hosts[0]
	w.timeline = lab.Timeline{Stage: plant.Stage{Server: w.server.Server, Plant: cluster, Subject: group}, End: w.Duration, Acting: func() { w.disturbed = true }}
	return nil
}

// advanceCounters advances the clock, the UIDs and the resourceVersions, so that a second fault-free run differs
// from the first in all three.
func (w *world) advanceCounters() error {
	junk := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "stray"}}
	k := w.Kinds.BuiltIn(junk)
	o, err := w.server.Create(kubectl, k, junk)
	if err == nil {
		_, err = w.server.Delete(kubectl, k, o.Key, new(metav1.DeleteOptions))
	}
	return cmp.Or(err, w.advance(w.TimeOffset))
}

func (w *world) schedule() {
	w.fired = w.timeline.Schedule(w.Timeline, Lane)
	w.startSteps()
}

// exited ends the trial if the manager fails before any fault has fired.
func (w *world) exited(err error) {
	if !w.disturbed {
		w.kernel.Halt(&fatalError{Starts, "the manager could not start, or has exited: " + err.Error()})
	}
}
