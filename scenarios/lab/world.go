package lab

import (
	"errors"
	"strconv"

	"github.com/loopsim/loopsim/controllers"
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/scenarios/internal/monitor"
	"github.com/loopsim/loopsim/scenarios/spec"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// world is one lane, built and ready to run.
type world struct {
	scenario *spec.Scenario
	lane     *spec.Lane
	result   *record.Lane

	kernel   *sim.Kernel
	server   *kube.Server
	plant    *plant.Plant
	observer *plant.LaneObserver
	// controllers holds the controller under test, and then the controllers alongside.
	controllers []*manager.Group
	// view holds the sensors of the controller under test.
	view *plant.ControllerView

	watch Watch
	// monitor is nil unless there are alerts, or an export.
	monitor *monitor.Monitor

	// onCall, unless nil, is called with each call that the controller under test commits.
	onCall      func(client.Call)
	timeline    Timeline
	measuring   bool
	comparisons []*comparison
}

// newWorld returns a world that records nothing, and keeps no findings.
func newWorld(s *spec.Scenario, lane *spec.Lane, result *record.Lane) *world {
	return newWatchedWorld(s, lane, result, record.Off, Watch{metricsOnly: true})
}

func newWatchedWorld(s *spec.Scenario, lane *spec.Lane, result *record.Lane, detail record.Detail, watch Watch) *world {
	w := &world{watch: watch, scenario: s, lane: lane, result: result, kernel: sim.New(s.Seed)}
	limit := s.EventLimit + extraEventLimit(s, lane)
	if watch.maxEvents > 0 {
		limit = min(limit, int(watch.maxEvents))
	}
	w.kernel.SetLimit(limit)
	w.kernel.SetInterrupt(watch.Interrupted)
	recorder := record.NewRecorder(w.kernel, result, detail, s.Duration, len(s.Signals))
	recorder.Limit(watch.budget() / len(s.Lanes))
	w.server = kube.NewServer(w.kernel, recorder, lane.API)
	if !watch.metricsOnly {
		w.server.Ledger = record.NewLedger(w.kernel, recorder, s.Clock)
	}
	role := lane.Role()
	role.Aim = &lane.Aim // a lane with no autoscaler is judged by the aim of another
	w.plant = plant.New(w.server, lane.Plant, role, s.Duration)
	w.observer = plant.Observe(w.plant, plant.ObserverConfig{Shards: lane.Deployed.Shards, FinalTarget: finalTarget(s, lane), Charted: s.Output})
	w.observer.Guard(s.Bounds)
	w.observer.StartChecks(s.Checks)
	w.view = w.plant.ControllerView(true)
	w.startMonitor()
	w.start(lane.Controller, "controller", w.view, w.committed)
	for i, other := range lane.Alongside {
		w.start(other, "alongside "+strconv.Itoa(i), w.plant.ControllerView(false), nil)
	}
	w.schedule()
	w.driveLoad()
	w.watchGaps()
	return w
}

func (w *world) start(c spec.Controller, place string, view *plant.ControllerView, committed func(client.Call)) {
	team := w.observer.NewTeam(c.Design.Role(), committed)
	design := controllers.ForPlant(c.Design, w.lane.Plant.Has)
	setup := func(m *manager.Manager) { design.Setup(m, view.Of) }
	launch := manager.Launch
	if w.monitor != nil {
		launch = w.monitor.Launch
	}
	g := launch(w.server, c.Name, place, &c.Deployed, team.Join, setup)
	w.assign(&c, g, &team.Role)
	w.controllers = append(w.controllers, g)
	w.kernel.SetCause(0)
}

func (w *world) schedule() {
	s := w.scenario
	w.measuring = s.MeasureFrom != sim.Never
	if w.measuring {
		w.kernel.NewTimer(w.observer.MeasureFromNow).First(s.MeasureFrom, 0)
	}
	w.timeline = Timeline{
		Stage: plant.Stage{Server: w.server, Plant: w.plant, Subject: w.controllers[0], ControllerView: w.view, Commanded: w.controllers},
		End:   s.Duration, Acting: w.acting, Fleet: w.lane.Plant.Count > 1,
	}
	w.result.Firings = w.timeline.Schedule(s.Timeline, w.lane.Name)
}

func (w *world) acting() {
	if !w.measuring {
		w.measuring = true
		w.observer.MeasureFromNow()
	}
	w.observer.NoteAction()
}

func (w *world) committed(call client.Call) {
	if w.onCall != nil {
		w.onCall(call)
	}
	w.timeline.Committed(call)
}

func (w *world) run() {
	defer w.kernel.Close()
	if err := w.advance(); err != nil {
		w.result.Stopped = err.Error()
		w.result.ScriptFailure, _ = errors.AsType[*record.Failure](err)
	}
	w.observer.Conclude(w.controllers[0], w.result)
	w.findUnwatched()
	if w.monitor != nil {
		w.monitor.Finish(w.result)
	}
	w.result.KernelEvents = w.kernel.Events()
	w.finishFindings()
	w.server.Recorder.Close()
	w.result.Gaps = w.gaps()
	w.result.Expectations = checkExpectations(w.lane.Expect, w.scenario.Metrics(), w.result)
	for _, kind := range w.watched() {
		w.result.Loop.Watches = append(w.result.Loop.Watches, kind.Name)
	}
	w.result.Loop.Workers = w.controllers[0].Hosts[0].Workers
	w.result.AddProcesses()
}

// watched returns the kinds for which the controller under test has informers.
func (w *world) watched() (kinds []*kube.Kind) {
	for _, inf := range w.controllers[0].Hosts[0].Informers(nil) {
		kinds = append(kinds, inf.Kind)
	}
	return kinds
}
