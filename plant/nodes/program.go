package nodes

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
)

// Program is what runs in a container, where that is more than a process that starts and
// serves. Its methods may be called from within a watcher.
type Program interface {
	// Obstacle is the Pod's reason for not starting yet, or "". The program calls
	// [Container.Retry] when that may have changed.
	Obstacle() string
	// Fatal is called as start-up ends. It returns why the program exits, or "".
	Fatal() string
	// Boot is called when the program is up, and Halt when it has stopped.
	Boot()
	Halt(clean bool)
	// Leave is called when the container is removed from its node.
	Leave()
}

// Graceful is a [Program] that may go on running after a clean Halt. Its Pod is then neither removed nor restarted
// until it calls [Container.Stopped].
type Graceful interface{ Stopping() bool }

func (c *Container) awaitsProgram() bool {
	program, graceful := c.program.(Graceful)
	return graceful && program.Stopping()
}

// Stopped says that a [Graceful] program has ended.
func (c *Container) Stopped() {
	if (c.state == waiting || c.state == stopping) && !c.node.dead && c.timer.Due() == sim.Never {
		c.timer.After(0)
	}
}

// RunPrograms makes each new container run the program that newProgram returns for it.
func (p *Pool) RunPrograms(newProgram func(*Container, Pod) Program) { p.newProgram = newProgram }

func (c *Container) removeProgram() {
	if program := c.program; program != nil {
		c.program = nil
		program.Leave()
	}
}

// Node returns the name of the container's node.
func (c *Container) Node() string { return c.node.name }

// Alive reports whether the container's node is up.
func (c *Container) Alive() bool { return !c.node.dead }

// Silent reports whether the container's node is dead, or cut off from the API server.
func (c *Container) Silent() bool { return c.node.silent() }

// IP returns the Pod's address.
func (c *Container) IP() string { return c.status.IP }

// Present reports whether anything runs in the Pod, even if the program does not.
func (c *Container) Present() bool { return c.admitted && c.state != stopping }

// Running reports whether the program is starting or serving.
func (c *Container) Running() bool { return c.running() }

// ReportUnready writes that the container runs, for a Pod whose probes have yet to pass.
func (c *Container) ReportUnready() {
	if r := c.prober; r != nil && (r.workers[api.Startup].On() || r.workers[api.Readiness].On()) {
		c.report(false, api.Unhealthy)
	}
}

// Retry starts the program, if only an obstacle was keeping it from starting.
func (c *Container) Retry() {
	if c.admitted && c.state == waiting && c.timer.Due() == sim.Never {
		c.timer.After(0)
	}
}

// Restart shuts the program down cleanly, if it is running, and starts it again as
// soon as it has no obstacle. That is not a crash, so there is no backoff.
func (c *Container) Restart() {
	c.halt(waiting, true)
	c.ran = false
	c.timer.After(0)
}

// Complete ends a program that has done its work. The Pod has then succeeded.
func (c *Container) Complete() {
	c.end()
	c.report(false, api.PodCompleted)
}

// Abandon ends a container whose Pod has been force-deleted.
func (c *Container) Abandon() { c.pool.release(c) }

func (c *Container) orphaned() bool {
	_, ok := c.pool.stored(c.podRef)
	return !ok
}

// State is whether the program runs in a Pod, and whether it has finished starting.
type State struct {
	UID, Cluster     kube.UID
	Name             string
	Running, Serving bool
}

// WatchContainers calls watcher with each container's state, whenever that may have changed.
func (p *Pool) WatchContainers(watcher func(State)) { p.containerWatcher = watcher }

// Running reports whether a Pod's program is starting or serving.
func (p *Pool) Running(pod kube.UID) bool {
	c := p.containers[pod]
	return c != nil && c.running()
}

// Kill kills the program in a Pod where it is running, and again each time that it starts during d.
func (p *Pool) Kill(pod kube.UID, d time.Duration) {
	c := p.containers[pod]
	c.crashUntil = max(c.crashUntil, p.kernel.Later(d))
	c.die()
}

// Linger makes a terminating Pod take d to go, whatever its grace period.
func (p *Pool) Linger(pod kube.UID, d time.Duration) {
	if c := p.containers[pod]; c != nil && !c.node.silent() {
		c.timer.After(d)
	}
}
