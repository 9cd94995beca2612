package nodes

import (
	"container/heap"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// The kubelet's crash backoff. The first restart is immediate; the next waits
// 10 s, and each after that twice as long. Ten minutes of running resets it.
const (
	backoffFirst = 10 * time.Second
	backoffMax   = 300 * time.Second
	backoffReset = 10 * time.Minute
)

type containerState int

const (
	waiting containerState = iota // to be started, or restarted
	starting
	serving
	stopping
	ended // it has exited, and will not be restarted
)

// Container is the true state of what runs in one Pod, and the kubelet's control loop for it.
type Container struct {
	podRef
	pool     *Pool
	node     *node
	cluster  kube.UID
	image    string
	runsOnce bool
	// program is nil in a plant of Pods alone.
	program Program
	// prober is nil if the Pod has no probes.
	prober *prober
	// admitted means that the kubelet has admitted the Pod since its node last booted.
	admitted bool

	state containerState
	// recovering means that the container is starting, and its program is recovering from a crash.
	recovering bool
	// timer fires when the current state ends. It is stopped while the node is dead.
	timer   *sim.Timer
	status  api.PodStatus // as the kubelet would report it
	started sim.Time
	// ran means that the next start is a restart. wasUp means that the container has served at some time. crashed
	// means that its last run did not end cleanly.
	ran, wasUp, crashed bool
	backoff             time.Duration // before the next restart
	// crashUntil is the time until which the container crashes on every start.
	crashUntil sim.Time
	// deaths counts the crashes since the container was last up, and died is the time of the last crash. cause is the
	// container's last event.
	deaths int
	died   sim.Time
	cause  sim.Cause
	// restartAt is when the backoff after the last crash ends.
	restartAt sim.Time
	// grace is the grace period of the Pod's deletion, once the container is stopping.
	grace time.Duration
	// eviction is set if the Pod was bound to a node that already had the NoExecute taint.
	eviction *sim.Timer
}

// admit creates the container of a Pod that has been bound to a node.
func (p *Pool) admit(pod Pod) {
	c := &Container{
		podRef: podRef{pod.Key, pod.UID}, pool: p, node: p.ensureNode(pod.Node), cluster: p.census.ClusterOf(&pod.Meta),
		image: pod.Image, runsOnce: pod.RunsOnce,
	}
	c.timer, c.prober = p.kernel.NewTimer(c.advance), p.newProber(c, pod)
	c.node.containers = append(c.node.containers, c)
	heap.Fix(&p.emptiest, c.node.heapIndex)
	p.containers[pod.UID] = c
	p.planLateEviction(c, pod)
	p.planLateCollection(c.node)
	if pod.Started {
		c.assumeRunning(pod)
	}
	if p.newProgram != nil {
		if !c.admitted {
			c.status.IP = c.node.newIP()
		}
		c.program = p.newProgram(c, pod)
	}
	switch {
	case c.admitted || c.node.silent():
	case c.program != nil: // it may have a status to write, which a watcher must not do
		c.timer.After(0)
	default:
		c.start()
	}
}

// assumeRunning trusts the status of a Pod that was seeded as running, or whose status a test has written.
func (c *Container) assumeRunning(pod Pod) {
	c.timer.Stop()
	c.status, c.ran, c.admitted = pod.Status, true, true
	c.prober.assumePassing()
	c.enter(serving)
}

func (p *Pool) release(c *Container) {
	c.halt(stopping, false)
	c.timer.Stop()
	c.node.containers = slices.DeleteFunc(c.node.containers, func(other *Container) bool { return other == c })
	heap.Fix(&p.emptiest, c.node.heapIndex)
	delete(p.containers, c.uid)
	c.removeProgram()
}

func (c *Container) enter(state containerState) {
	was := c.state
	c.state, c.wasUp, c.recovering = state, c.wasUp || state == serving, false
	c.Reprobe()
	if change := oneIf(state == serving) - oneIf(was == serving); change != 0 {
		c.pool.census.Serving(c.cluster, change)
	}
	if change := oneIf(state == ended) - oneIf(was == ended); change != 0 {
		c.node.ended += change
		heap.Fix(&c.pool.emptiest, c.node.heapIndex)
	}
	c.pool.showPod(c.key)
	if c.pool.containerWatcher != nil {
		c.pool.containerWatcher(State{c.uid, c.cluster, c.key.Name, c.running(), state == serving})
	}
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// halt ends the program, if it is running.
func (c *Container) halt(next containerState, clean bool) {
	running := c.running()
	c.enter(next)
	if !running {
		return
	}
	c.crashed = !clean
	if c.program != nil {
		c.program.Halt(clean)
	}
}

func (c *Container) running() bool { return c.state == starting || c.state == serving }

func (c *Container) advance() {
	if c.awaitsProgram() {
		return
	}
	switch c.state {
	case waiting:
		c.restart()
	case starting:
		c.finishStarting()
	case stopping:
		c.pool.server.WhenUp(c.remove)
	case ended:
		c.pool.server.WhenUp(c.writeStatus)
	case serving:
	}
}

func (c *Container) start() {
	c.started, c.ran, c.admitted = c.pool.kernel.Now(), true, true
	c.prober.reset()
	c.enter(starting)
	c.timer.After(c.pool.config.PodStart.Draw(c.pool.startTimes))
}

func (c *Container) finishStarting() {
	if !c.pull() {
		return
	}
	name := c.pool.config.Program
	if c.program != nil {
		if fatal := c.program.Fatal(); fatal != "" {
			c.Crash(name + " cannot start, because " + fatal)
			return
		}
	}
	recovers := c.beginRecovery()
	if recovers {
		return
	}
	c.emit(record.Event{Actor: api.Kubelet, Reason: reasonUp, Text: name + " is up"})
	if c.program != nil {
		c.program.Boot()
	}
	c.deaths = 0
	c.enter(serving)
	c.reportReadiness()
}

func (c *Container) restart() {
	c.admitted = true
	if c.runsOnce && c.ran && c.crashed {
		c.end()
		c.report(false, api.PodFailed)
		return
	}
	if c.program != nil {
		if obstacle := c.program.Obstacle(); obstacle != "" {
			c.ran = false // what ends the wait is a start, and not a restart
			c.report(false, obstacle)
			return
		}
	}
	if c.ran {
		c.emit(record.Event{Actor: api.Kubelet, Reason: reasonRestarted, Text: "restarts " + c.pool.config.Program})
		c.status.Restarts++
		c.start()
		c.report(false, api.Restarting)
	} else {
		c.start()
		if c.program != nil {
			c.report(false, "")
		}
	}
	if c.started < c.crashUntil {
		c.die()
	}
}

func (c *Container) die() { c.Crash(c.pool.config.Program + " dies") }

// Crash ends a program that is running, and leaves it to the kubelet to restart.
func (c *Container) Crash(how string) { c.exit(record.World, how, false) }

// exit ends a program that is running, and sets the time of its restart. It returns the event that it records.
func (c *Container) exit(actor, how string, clean bool) sim.Cause {
	if c.pool.kernel.Now()-c.started >= backoffReset {
		c.backoff = 0
	}
	c.deaths, c.died = c.deaths+1, c.pool.kernel.Now()
	wait := c.backoff
	c.backoff = min(max(2*wait, backoffFirst), backoffMax)
	c.emit(record.Event{Actor: actor, Reason: reasonDied, Text: how, Wait: record.Time(wait)})
	c.halt(waiting, clean)
	c.restartAt = c.pool.kernel.Later(wait)
	c.timer.After(wait)
	if wait > 0 {
		c.report(false, api.CrashLoopBackOff)
	}
	return c.cause
}

// end handles a Pod that has succeeded or failed. The Pod frees its slot on the node, and its volumes.
func (c *Container) end() {
	if c.state != ended {
		c.timer.Stop()
		c.halt(ended, true)
		c.removeProgram()
		c.pool.RetryUnschedulable()
	}
}

// terminate stops the program because its Pod has been deleted. On a dead node no kubelet can confirm that, so the
// Pod stays Terminating. On a partitioned node the kubelet does not see the deletion, so the program keeps
// running.
func (c *Container) terminate(pod Pod) {
	if c.node.cut && !c.node.dead {
		return
	}
	grace := pod.Deletion.Grace
	if c.state == stopping {
		if due := c.timer.Due(); grace < c.grace && due != sim.Never { // a second delete has shortened it
			c.timer.At(min(due, c.pool.kernel.Later(grace)))
		}
		c.grace = grace
		return
	}
	c.grace = grace
	c.halt(stopping, true)
	if !c.node.dead {
		c.timer.After(min(c.pool.config.PodStop.Draw(c.pool.stopTimes), grace))
	}
}

func (c *Container) remove() {
	if pod, ok := c.pool.stored(c.podRef); ok && !c.node.silent() {
		c.pool.objects.Remove(pod)
	}
}

func (c *Container) report(ready bool, reason string) {
	c.status.Report(c.pool.kernel.Now(), ready, reason)
	if c.pool.server.Down() {
		c.pool.server.WhenUp(c.writeStatus)
	} else {
		c.writeStatus()
	}
}

func (c *Container) writeStatus() {
	if pod, ok := c.pool.stored(c.podRef); ok && !pod.Ended && !c.node.silent() {
		pod.AwaitsStartup = c.prober != nil && !c.prober.startupPassed
		c.pool.objects.Report(pod, c.status)
	}
}

func (c *Container) emit(e record.Event) {
	c.pool.emit(c.pool.podKind, c.key.Name, e)
	c.cause = c.pool.kernel.Cause()
}
