package nodes

import (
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

// container is the truth about Postgres in one Pod, and the kubelet's loop for it.
type container struct {
	podRef
	pool    *Pool
	node    *node
	cluster kube.UID

	state containerState
	// timer ends the state. It is stopped while the node is dead.
	timer   *sim.Timer
	status  api.PodStatus // as the kubelet would report it
	started sim.Time
	ran     bool
	backoff time.Duration // before the next restart
	// doomedUntil is when Postgres stops crashing as soon as it starts.
	doomedUntil sim.Time
}

// admit takes on a Pod that has been bound to a node.
func (p *Pool) admit(pod api.Pod) {
	c := &container{podRef: podRef{pod.Key, pod.UID}, pool: p, node: p.byName[pod.Spec.Node], cluster: pod.Controller().UID}
	c.timer = p.kernel.NewTimer(c.advance)
	c.node.pods++
	p.containers[pod.UID] = c
	switch {
	case pod.Status.Ready: // it was running before time began
		c.status, c.ran = pod.Status, true
		c.enter(serving)
	case !c.node.dead:
		c.start()
	}
}

func (p *Pool) release(c *container) {
	c.enter(stopping)
	c.timer.Stop()
	c.node.pods--
	delete(p.containers, c.uid)
}

func (c *container) enter(state containerState) {
	was := c.state
	c.state = state
	if was != serving && state == serving {
		c.pool.serving(c.cluster, +1)
	} else if was == serving && state != serving {
		c.pool.serving(c.cluster, -1)
	}
}

func (c *container) advance() {
	switch c.state {
	case waiting:
		c.restart()
	case starting:
		c.tell(record.Event{Actor: record.Kubelet, Reason: record.Up, Text: "Postgres is up"})
		c.enter(serving)
		c.report(true, "")
	case stopping:
		c.pool.server.WhenUp(c.remove)
	case serving:
	}
}

func (c *container) start() {
	c.started, c.ran = c.pool.kernel.Now(), true
	c.enter(starting)
	c.timer.After(c.pool.config.PodStart.Draw(c.pool.startTimes))
}

func (c *container) restart() {
	if !c.ran {
		c.start()
		return
	}
	c.tell(record.Event{Actor: record.Kubelet, Reason: record.Restarted, Text: "restarts Postgres"})
	c.status.Restarts++
	c.start()
	c.report(false, api.Restarting)
	if c.started < c.doomedUntil {
		c.crash()
	}
}

func (c *container) crash() {
	if c.pool.kernel.Now()-c.started >= backoffReset {
		c.backoff = 0
	}
	wait := c.backoff
	c.backoff = min(max(2*wait, backoffFirst), backoffMax)
	c.tell(record.Event{Actor: record.World, Reason: record.Died, Text: "Postgres dies", Wait: record.Time(wait)})
	c.enter(waiting)
	c.timer.After(wait)
	if wait > 0 {
		c.report(false, api.CrashLoopBackOff)
	}
}

// terminate stops Postgres because its Pod has been deleted. On a dead node no
// one is there to say that it has, so the Pod stays Terminating.
func (c *container) terminate() {
	if c.state == stopping {
		return
	}
	c.enter(stopping)
	if !c.node.dead {
		c.timer.After(min(c.pool.config.PodStop.Draw(c.pool.stopTimes), api.GracePeriod))
	}
}

func (c *container) remove() {
	if _, ok := c.pool.pod(c.key, c.uid); ok && !c.node.dead {
		must(c.pool.server.DeleteNow(record.Kubelet, api.Pods.Kind, c.key))
	}
}

func (c *container) report(ready bool, reason string) {
	c.status.Ready, c.status.Reason = ready, reason
	if c.pool.server.Down() {
		c.pool.server.WhenUp(c.writeStatus)
	} else {
		c.writeStatus()
	}
}

func (c *container) writeStatus() {
	if pod, ok := c.pool.pod(c.key, c.uid); ok && !c.node.dead {
		pod.Status = c.status
		must(c.pool.server.Update(record.Kubelet, api.Pods.Object(pod), kube.Status))
	}
}

func (c *container) tell(e record.Event) { c.pool.tell(api.Pods.Kind, c.key.Name, e) }

// Running reports whether Postgres is starting or serving in a Pod.
func (p *Pool) Running(pod kube.UID) bool {
	c := p.containers[pod]
	return c != nil && (c.state == starting || c.state == serving)
}

// Kill kills Postgres in a Pod where it is running, and again each time that
// it starts during d.
func (p *Pool) Kill(pod kube.UID, d time.Duration) {
	c := p.containers[pod]
	c.doomedUntil = max(c.doomedUntil, p.kernel.Later(d))
	c.crash()
}

// Linger makes a terminating Pod take d to go, whatever its grace period.
func (p *Pool) Linger(pod kube.UID, d time.Duration) {
	if c := p.containers[pod]; c != nil && !c.node.dead {
		c.timer.After(d)
	}
}
