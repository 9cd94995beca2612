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
// 10 s, and each after that twice as long. Ten minutes of running forgives all.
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
)

// Container is the truth about Postgres in one Pod, and the kubelet's loop for it.
type Container struct {
	podRef
	pool    *Pool
	node    *node
	cluster kube.UID
	image   string
	// guest is nil in a plant of Pods alone.
	guest Guest
	// begun means that the kubelet has taken the Pod on since its node last booted.
	begun bool

	state containerState
	// timer ends the state. It is stopped while the node is dead.
	timer   *sim.Timer
	status  api.PodStatus // as the kubelet would report it
	started sim.Time
	ran     bool
	backoff time.Duration // before the next restart
	// doomedUntil is when Postgres stops crashing as soon as it starts.
	doomedUntil sim.Time
	// deaths counts the crashes since Postgres was last up, died is the time of the last, and cause the last event here.
	deaths int
	died   sim.Time
	cause  sim.Cause
}

// admit takes on a Pod that has been bound to a node.
func (p *Pool) admit(pod api.Pod, cluster kube.UID) {
	c := &Container{podRef: podRef{pod.Key, pod.UID}, pool: p, node: p.byName[pod.Spec.Node], cluster: cluster, image: pod.Spec.Image}
	c.timer = p.kernel.NewTimer(c.advance)
	c.node.containers = append(c.node.containers, c)
	heap.Fix(&p.emptiest, c.node.place)
	p.containers[pod.UID] = c
	if pod.Status.Ready { // it was running before time began
		c.status, c.ran, c.begun = pod.Status, true, true
		c.enter(serving)
	}
	if p.host != nil {
		if !c.begun {
			c.status.IP = c.node.newIP()
		}
		c.guest = p.host(c, pod)
	}
	switch {
	case c.begun || c.node.silent():
	case c.guest != nil: // it may have a status to write, which a watcher must not
		c.timer.After(0)
	default:
		c.start()
	}
}

func (p *Pool) release(c *Container) {
	c.halt(stopping, false)
	c.timer.Stop()
	c.node.containers = slices.DeleteFunc(c.node.containers, func(other *Container) bool { return other == c })
	heap.Fix(&p.emptiest, c.node.place)
	delete(p.containers, c.uid)
	if c.guest != nil {
		c.guest.Leave()
	}
}

func (c *Container) enter(state containerState) {
	was := c.state
	c.state = state
	if was != serving && state == serving {
		c.pool.census.Serving(c.cluster, +1)
	} else if was == serving && state != serving {
		c.pool.census.Serving(c.cluster, -1)
	}
	c.pool.showPod(c.key)
	if c.pool.watcher != nil {
		c.pool.watcher(State{c.uid, c.cluster, c.key.Name, c.running(), state == serving})
	}
}

// changeHands has an adopted Pod count for its new cluster.
func (c *Container) changeHands(cluster kube.UID) {
	if c.state == serving && cluster != c.cluster {
		c.pool.census.Serving(c.cluster, -1)
		c.pool.census.Serving(cluster, +1)
	}
	c.cluster = cluster
}

// State is whether Postgres runs in a Pod, and whether it has finished starting.
type State struct {
	UID, Cluster     kube.UID
	Name             string
	Running, Serving bool
}

// WatchContainers tells watcher of each container's state, whenever that may have changed.
func (p *Pool) WatchContainers(watcher func(State)) { p.watcher = watcher }

// halt ends Postgres, if it is running.
func (c *Container) halt(next containerState, clean bool) {
	running := c.running()
	if c.enter(next); running && c.guest != nil {
		c.guest.Halt(clean)
	}
}

func (c *Container) running() bool { return c.state == starting || c.state == serving }

func (c *Container) advance() {
	switch c.state {
	case waiting:
		c.restart()
	case starting:
		if !c.pulled() {
			return
		}
		if c.guest != nil {
			if fatal := c.guest.Fatal(); fatal != "" {
				c.Crash("Postgres cannot start, as " + fatal)
				return
			}
		}
		c.tell(record.Event{Actor: api.Kubelet, Reason: reasonUp, Text: "Postgres is up"})
		if c.guest != nil {
			c.guest.Boot()
		}
		c.deaths = 0
		c.enter(serving)
		c.report(true, "")
	case stopping:
		c.pool.server.WhenUp(c.remove)
	case serving:
	}
}

func (c *Container) start() {
	c.started, c.ran, c.begun = c.pool.kernel.Now(), true, true
	c.enter(starting)
	c.timer.After(c.pool.config.PodStart.Draw(c.pool.startTimes))
}

func (c *Container) restart() {
	if c.begun = true; c.guest != nil {
		if obstacle := c.guest.Obstacle(); obstacle != "" {
			c.ran = false // what ends the wait is a start, and no restart
			c.report(false, obstacle)
			return
		}
	}
	if !c.ran {
		if c.start(); c.guest != nil {
			c.report(false, "")
		}
	} else {
		c.tell(record.Event{Actor: api.Kubelet, Reason: reasonRestarted, Text: "restarts Postgres"})
		c.status.Restarts++
		c.start()
		c.report(false, api.Restarting)
	}
	if c.started < c.doomedUntil {
		c.Crash(dies)
	}
}

const dies = "Postgres dies"

// Crash ends a Postgres that is running, and leaves it to the kubelet to restart.
func (c *Container) Crash(how string) {
	if c.pool.kernel.Now()-c.started >= backoffReset {
		c.backoff = 0
	}
	c.deaths, c.died = c.deaths+1, c.pool.kernel.Now()
	wait := c.backoff
	c.backoff = min(max(2*wait, backoffFirst), backoffMax)
	c.tell(record.Event{Actor: record.World, Reason: reasonDied, Text: how, Wait: record.Time(wait)})
	c.halt(waiting, false)
	c.timer.After(wait)
	if wait > 0 {
		c.report(false, api.CrashLoopBackOff)
	}
}

// terminate stops Postgres because its Pod has been deleted. On a dead node no
// one is there to say that it has, so the Pod stays Terminating. On one that is
// cut off no one has heard, so Postgres runs on.
func (c *Container) terminate() {
	if c.state == stopping || c.node.cut && !c.node.dead {
		return
	}
	c.halt(stopping, true)
	if !c.node.dead {
		c.timer.After(min(c.pool.config.PodStop.Draw(c.pool.stopTimes), api.GracePeriod))
	}
}

func (c *Container) remove() {
	if _, ok := c.pool.pod(c.key, c.uid); ok && !c.node.silent() {
		must(c.pool.server.DeleteWith(api.Kubelet, api.Pods.Kind, c.key, kube.DeleteOptions{Now: true}))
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
	if pod, ok := c.pool.pod(c.key, c.uid); ok && !c.node.silent() {
		pod.Status = c.status
		must(c.pool.server.Update(api.Kubelet, api.Pods.Object(pod), kube.Status))
	}
}

func (c *Container) tell(e record.Event) {
	c.pool.tell(api.Pods.Kind, c.key.Name, e)
	c.cause = c.pool.kernel.Cause()
}

// Running reports whether Postgres is starting or serving in a Pod.
func (p *Pool) Running(pod kube.UID) bool {
	c := p.containers[pod]
	return c != nil && c.running()
}

// Kill kills Postgres in a Pod where it is running, and again each time that
// it starts during d.
func (p *Pool) Kill(pod kube.UID, d time.Duration) {
	c := p.containers[pod]
	c.doomedUntil = max(c.doomedUntil, p.kernel.Later(d))
	c.Crash(dies)
}

// Linger makes a terminating Pod take d to go, whatever its grace period.
func (p *Pool) Linger(pod kube.UID, d time.Duration) {
	if c := p.containers[pod]; c != nil && !c.node.silent() {
		c.timer.After(d)
	}
}
