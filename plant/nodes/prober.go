package nodes

import (
	"fmt"
	"strconv"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// Checker is a [Program] that can fail a probe while it serves. It calls [Container.Reprobe] when an answer may have
// changed.
type Checker interface {
	// Answer returns why a check fails, as a clause in the past tense, or "" if it passes.
	Answer(api.Check) string
}

// ProbeRestart describes a container that the kubelet has stopped because a probe failed.
type ProbeRestart struct {
	Cluster kube.UID
	Pod     string
	Probe   api.ProbeType
	// Why says why the last check failed, and Remedy is a setting that might have avoided the restart.
	Why    string
	Remedy record.Option
	Event  sim.Cause
}

// RunProbes gives each new container the probes that probesOf returns for its Pod. It calls restarted whenever a
// probe ends a container.
func (p *Pool) RunProbes(probesOf func(Pod) api.Probes, restarted func(ProbeRestart)) {
	p.probesOf, p.probeRestarted = probesOf, restarted
}

// prober runs the probes of one container, as the kubelet's pkg/kubelet/prober does. A probe whose result could
// change nothing is not simulated, so a healthy Pod costs no events.
type prober struct {
	*Container
	workers [len(api.ProbeTypes)]probeWorker
	// startupPassed means that the other probes have taken over from the startup probe.
	startupPassed bool
	// last is the latest restart by a probe, which was at lastAt.
	last   ProbeRestart
	lastAt sim.Time
	// interruptions counts the starts that a probe has ended since the program was last up. The last of them had run
	// for allowed, and would have taken needed, if that is not zero.
	interruptions   int
	allowed, needed time.Duration
}

// probeWorker is the state of one probe.
type probeWorker struct {
	api.Probe
	timer *sim.Timer
	// The probe runs at firstTick and once in each period after that, but not before notBefore. The ticks belong to
	// the Pod, so a restart of its container does not move them.
	firstTick, notBefore sim.Time
	// passing is the result that last reached its threshold. streak counts the consecutive results that differ from it.
	passing bool
	streak  int
	// why says why the probe last failed, and failedIn is the event in which it reached its failure threshold.
	why      string
	failedIn sim.Cause
}

// newProber returns nil for a Pod that has no probes.
func (p *Pool) newProber(c *Container, pod Pod) *prober {
	if p.probesOf == nil {
		return nil
	}
	r, hasProbes := &prober{Container: c, lastAt: sim.Never}, false
	for i, probe := range p.probesOf(pod) {
		if probe.On() {
			r.workers[i] = probeWorker{Probe: probe, firstTick: p.kernel.Now(), timer: p.kernel.NewTimer(func() { r.probe(api.ProbeType(i)) })}
			hasProbes = true
		}
	}
	if !hasProbes {
		return nil
	}
	return r
}

// reset gives the probes their initial results, for a container that has just started. It may be called on nil.
func (r *prober) reset() {
	if r == nil {
		return
	}
	r.startupPassed = !r.workers[api.Startup].On()
	for i := range r.workers {
		w := &r.workers[i]
		w.passing, w.streak, w.failedIn = api.ProbeType(i) != api.Readiness, 0, 0
		w.notBefore = r.pool.kernel.Later(max(w.InitialDelay, 1))
		if w.On() {
			w.timer.Stop()
		}
	}
}

// assumePassing is for a container that was running before time zero. It may be called on nil.
func (r *prober) assumePassing() {
	if r == nil {
		return
	}
	r.startupPassed = true
	for i := range r.workers {
		r.workers[i].passing = true
	}
}

// Reprobe sets the timer of each probe whose next result matters, and stops the others.
func (c *Container) Reprobe() {
	r := c.prober
	if r == nil {
		return
	}
	if c.state == serving {
		r.interruptions = 0
	}
	for i := range r.workers {
		switch w := &r.workers[i]; {
		case !w.On():
		case !r.matters(api.ProbeType(i)):
			w.timer.Stop()
		case w.timer.Due() == sim.Never:
			wait := max(c.pool.kernel.Now(), w.notBefore) - w.firstTick
			w.timer.At(w.firstTick + (wait+w.Period-1)/w.Period*w.Period)
		}
	}
}

func (r *prober) matters(t api.ProbeType) bool {
	switch w := &r.workers[t]; {
	case !r.running() || r.imageMissing():
		return false
	case t == api.Startup:
		return !r.startupPassed
	default:
		return r.startupPassed && (w.streak > 0 || w.passing != (r.answer(w.Check) == ""))
	}
}

// answer returns why a check fails now, or "".
func (r *prober) answer(check api.Check) string {
	checker, answers := r.program.(Checker)
	switch {
	case r.state == starting && !r.recovering:
		return r.pool.config.Program + " was still starting"
	case answers:
		return checker.Answer(check)
	default:
		return ""
	}
}

// probe runs one probe, and acts on a result that has reached its threshold.
func (r *prober) probe(t api.ProbeType) {
	defer r.Reprobe()
	w := &r.workers[t]
	w.notBefore = r.pool.kernel.Now() + 1
	why := r.answer(w.Check)
	passes, threshold := why == "", w.SuccessThreshold
	if !passes {
		w.why, threshold = why, w.FailureThreshold
	}
	w.streak++
	if passes == w.passing {
		w.streak = 0
	}
	switch {
	case passes && t == api.Startup:
		r.finishStartup()
	case w.streak < threshold:
	case t == api.Readiness:
		r.setReadiness(passes)
	default:
		r.kill(t)
	}
}

// finishStartup enables the other probes. The kubelet runs the readiness probe at once, and restarts its period.
func (r *prober) finishStartup() {
	r.startupPassed = true
	r.workers[api.Readiness].firstTick = r.pool.kernel.Now()
	r.emit(record.Event{Actor: api.Kubelet, Reason: reasonProbed, Text: "passes its startup probe"})
	if !r.ready() && r.status.Reason == api.Unhealthy { // the container's status says whether it has started
		r.report(false, api.Unhealthy)
	}
	r.reportReadiness()
}

func (r *prober) setReadiness(passes bool) {
	w := &r.workers[api.Readiness]
	w.passing, w.streak = passes, 0
	if passes {
		r.emit(record.Event{Actor: api.Kubelet, Reason: reasonProbed, Text: "passes its readiness probe"})
		r.reportReadiness()
		return
	}
	r.emit(record.Event{Actor: api.Kubelet, Reason: record.Troubled, Text: fmt.Sprintf("has failed its readiness probe %s, because %s", record.Times(w.FailureThreshold), w.why)})
	w.failedIn = r.cause
	r.report(false, api.Unhealthy)
}

// kill ends the container. The kubelet first asks the program to stop, so one that serves shuts down cleanly.
func (r *prober) kill(t api.ProbeType) {
	w, now := &r.workers[t], r.pool.kernel.Now()
	r.last, r.lastAt = ProbeRestart{Cluster: r.cluster, Pod: r.key.Name, Probe: t, Why: w.why, Remedy: r.remedy(t)}, now
	if r.state == starting {
		r.interruptions, r.allowed, r.needed = r.interruptions+1, now-r.started, 0
		if r.recovering {
			r.needed = r.timer.Due() - r.started
		}
	}
	text := fmt.Sprintf("is stopped by the kubelet, because its %s probe failed %s while %s", t, record.Times(w.FailureThreshold), w.why)
	r.last.Event = r.exit(api.Kubelet, text, true)
	r.pool.probeRestarted(r.last)
}

// remedy returns a setting to try against a restart by a probe.
func (r *prober) remedy(t api.ProbeType) record.Option {
	const generous = 360 // an hour, at the default period
	if r.state == starting && (t == api.Startup || !r.workers[api.Startup].On()) {
		return record.Option{Path: "probes.startup.failureThreshold", Try: strconv.Itoa(max(generous, 10*r.workers[api.Startup].FailureThreshold))}
	}
	weaker := api.TCPCheck
	if r.state == serving && r.workers[t].Check == api.QueryCheck {
		weaker = api.ReadyCheck
	}
	return record.Option{Path: "probes." + t.String() + ".check", Try: string(weaker)}
}

// ready reports whether the Pod of a running container is ready. With no readiness probe, it is ready as soon as
// its program is up.
func (c *Container) ready() bool {
	switch r := c.prober; {
	case r != nil && !r.startupPassed:
		return false
	case r != nil && r.workers[api.Readiness].On():
		return r.workers[api.Readiness].passing
	default:
		return c.state == serving
	}
}

// reportReadiness reports the Pod as ready, if it is.
func (c *Container) reportReadiness() {
	if c.ready() {
		c.report(true, "")
	}
}

// AwaitsProbe reports whether the program is up, and only a probe keeps its Pod from being ready.
func (c *Container) AwaitsProbe() bool { return c.state == serving && !c.ready() }

// looping reports whether a probe ended the last start of a container that is starting again. It may be called on nil.
func (r *prober) looping() bool {
	return r.endedLastRun() && r.interruptions > 0 && r.state == starting
}

func (r *prober) endedLastRun() bool { return r != nil && r.deaths > 0 && r.lastAt == r.died }

// restartHold is the wait for a container that a probe has ended.
func (r *prober) restartHold() record.Hold {
	last, count, allowed, needed, program := r.last, r.interruptions, record.Time(r.allowed), record.Time(r.needed), r.pool.config.Program
	hold := record.Hold{Code: "probe-loop", Holder: api.Kubelet, Trouble: true, Cause: last.Event, Option: last.Remedy}
	hold.Words = func(record.Clock) string {
		text := fmt.Sprintf("the %s probe restarted %s in %s", last.Probe, program, last.Pod)
		switch {
		case count == 0:
			return text + " because " + last.Why + ", and the kubelet's restart backoff followed"
		case needed == 0:
			return fmt.Sprintf("%s %s before it had started, the last time after %s", text, record.Times(count), allowed)
		default:
			return fmt.Sprintf("%s %s during crash recovery: a start needed %s, and the last was allowed %s", text, record.Times(count), needed, allowed)
		}
	}
	return hold
}

// readinessHold is the wait for a container that [Container.AwaitsProbe].
func (r *prober) readinessHold() record.Hold {
	t := api.Startup
	if r.startupPassed {
		t = api.Readiness
	}
	w := &r.workers[t]
	if why := r.answer(w.Check); why != "" {
		return record.Hold{
			Code: "probe-failing", Holder: api.Kubelet, Trouble: true, Cause: w.failedIn,
			Text:   fmt.Sprintf("%s was not ready, because its %s probe failed while %s", r.key.Name, t, why),
			Option: record.Option{Path: "probes." + t.String() + ".check", Try: string(api.ReadyCheck)},
		}
	}
	hold := record.Hold{Code: "probe-wait", Holder: api.Kubelet, Routine: true, Text: fmt.Sprintf("%s was up, and waited for its next %s probe", r.key.Name, t)}
	hold.Option = record.Option{Path: "probes." + t.String() + ".initialDelay", Try: "0s"}
	if w.InitialDelay == 0 {
		hold.Option = record.Option{Path: "probes.readiness.period", Try: "1s"}
	}
	if w.InitialDelay == 0 && t == api.Startup { // a shorter period would also leave less time to start
		hold.Option = record.Option{}
	}
	return hold
}
