package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/pods"
	"github.com/loopsim/loopsim/scenarios/lab"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/gate"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/guard"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/loops"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/podnet"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/process"
	"github.com/loopsim/loopsim/scenarios/simtest/internal/state"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

const (
	// Lane is the usual name of the scenario's own manager, and of its lane in a Recording.
	Lane = "reconciler"
	// shutdownTime is how long goroutines have to exit after the manager's context is cancelled.
	shutdownTime = 10 * time.Minute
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
	managers *process.Cluster
	group    *manager.Group
	// deployments are the plan's, as any upgrade has left them.
	deployments []process.Deployment
	// guests is nil if the test has no programs, and database if it has no Postgres.
	guests   *guests
	database *database
	timeline lab.Timeline
	// fired is filled in by the timeline.
	fired []record.Firing

	// disturbed means that a fault has fired. stepsLeft counts the steps that have not ended.
	disturbed bool
	stepsLeft int
	// seeded means that the test's objects are stored. afterSeed are called when they are.
	seeded    bool
	afterSeed []func()
	// over is set when the kernel has stopped.
	over atomic.Bool
	checker
	activity
}

func newWorld(t *Trial, v *Verdict, b *gate.Bubble, g *guard.Guard, reached *progress) *world {
	w := &world{Trial: t, Verdict: v, guard: g, reached: reached, kernel: sim.New(t.Seed)}
	w.gate = b.Open(w.kernel)
	g.Enter(w.abort)
	w.checkContext = g.Context(context.Background())
	w.kernel.SetInterrupt(w.runsAway)
	var recorder *record.Recorder
	if t.Source != "" {
		recorder = record.NewRecorder(w.kernel, &v.Lane, record.Brief, t.Until, len(declared))
	}
	w.server = apiserver.New(kube.NewServer(w.kernel, recorder, t.API), t.Kinds)
	w.signals, v.Server = newSignals(w.server, &v.Lane), w.server
	v.State = state.Observe(w.server)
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
	if err != nil && !errors.Is(err, errStepsEnded) {
		w.halted(err)
	}
	w.End = record.Time(w.kernel.Now())
	copy(w.Firings, w.fired)
	if w.group != nil {
		w.sumUp()
		w.managers.Stop()
	}
	w.kernel.Close()
	w.server.Admission = nil
	w.over.Store(true)
	w.gate.Close()
	time.Sleep(shutdownTime)
}

// sumUp fills in what the verdict says of the managers.
func (w *world) sumUp() {
	w.Reconciles = w.reconciles()
	w.Written = w.group.Sum(func(h *manager.Host) int { return h.Conn.Stats.Writes })
	for _, inf := range w.group.Informers(nil) {
		if !slices.Contains(w.Watched, inf.Kind) {
			w.Watched = append(w.Watched, inf.Kind)
		}
	}
	if w.database != nil {
		w.finishDatabase()
	}
	w.StandingError = w.managers.StandingError()
	w.Advice = w.managers.DialAdvice(w.StandingError)
	if _, at := w.guard.LastError(); at > w.TimeOffset+w.Duration+w.Quiet/2 && len(w.Violations) == 0 {
		w.Warnings = append(w.Warnings, "something was still failing long after the workload. "+w.StandingError)
	}
	if err := w.managers.Forbidden; err != nil {
		w.Warnings = append(w.Warnings, "RBAC refused a call: "+err.Error())
	}
	for _, rule := range w.heartbeats {
		w.Warnings = append(w.Warnings, fmt.Sprintf("%s is a timestamp that is written again and again, which does not count as a change", rule))
	}
}

func (w *world) reconciles() int {
	return w.group.Sum(func(h *manager.Host) int { return h.Reconciles })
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
	if w.TimeOffset > 0 {
		if err := w.advanceCounters(); err != nil {
			return err
		}
	}
	if w.Before != nil {
		w.checking = "BeforeTrial"
		w.Before()
		w.checking = ""
	}
	w.server.CollectGarbage()
	var programs loops.Guests
	if len(w.Programs) > 0 {
		w.guests = &guests{world: w, programs: w.Programs, random: w.kernel.Stream("programs")}
		programs = w.guests
	}
	cluster := loops.Start(w.server, w.Nodes, programs)
	w.watch()
	for _, obj := range w.Objects { // Setup may fail with a Secret's value in its error, before that is stored
		k, _ := w.Kinds.Of(obj) // each has been checked
		w.server.NoteSent(k, obj)
	}
	w.managers = &process.Cluster{
		Gate: w.gate, Guard: w.guard, Server: w.server, Policy: w.Policy, Webhooks: &process.Webhooks{Configured: w.Webhooks},
		Seed: w.seedOnce, WhenSeeded: w.whenSeeded, Exited: w.exited,
	}
	w.managers.Connect()
	if w.guests != nil {
		w.managers.UseNetwork(podnet.New(w.gate, w.server, cluster))
		pods.Of(cluster).Pool.WatchNodes(w.guests.nodeChanged)
	}
	if w.Database != nil {
		w.startDatabase(cluster)
	}
	w.deployments = slices.Clone(w.Deployments)
	w.group = w.managers.Launch(w.deployments, func(string) manager.Observer { return observer{world: w} })
	w.kernel.NewTimer(w.seedOnce).Last(w.kernel.Now(), 0)
	w.timeline = lab.Timeline{Stage: plant.Stage{Server: w.server.Server, Plant: cluster, Subject: w.group}, End: w.Duration, Acting: func() { w.disturbed = true }}
	return nil
}

// seedOnce stores the test's objects when every Setup has ended or blocked, or sooner if one calls the API server.
func (w *world) seedOnce() {
	if w.seeded {
		return
	}
	w.seeded = true
	cause := w.kernel.Cause()
	w.kernel.SetCause(0)
	if err := w.seed(); err != nil {
		w.kernel.Halt(err)
	}
	w.kernel.SetCause(cause)
	for _, run := range w.afterSeed {
		run()
	}
}

func (w *world) whenSeeded(run func()) {
	if w.seeded {
		run()
	} else {
		w.afterSeed = append(w.afterSeed, run)
	}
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
