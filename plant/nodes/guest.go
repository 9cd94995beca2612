package nodes

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
)

// Guest is what runs in a container, in a plant where Postgres is more than a
// process. Its methods may be called from within a watcher.
type Guest interface {
	// Obstacle is the Pod's reason for not starting yet, or "". The guest calls
	// [Container.Retry] when that may have changed.
	Obstacle() string
	// Fatal is asked as start-up ends: why Postgres exits, or "".
	Fatal() string
	// Boot says that Postgres is up, and Halt that it has ended.
	Boot()
	Halt(clean bool)
	// Leave says that the container is gone from its node.
	Leave()
}

// Host has each container from now on run the guest that host returns for it.
func (p *Pool) Host(host func(*Container, api.Pod) Guest) { p.host = host }

// Node returns the name of the container's node.
func (c *Container) Node() string { return c.node.name }

// Alive reports whether its node is.
func (c *Container) Alive() bool { return !c.node.dead }

// Silent reports whether its node is dead, or cut off from the API server.
func (c *Container) Silent() bool { return c.node.silent() }

// IP returns the Pod's address.
func (c *Container) IP() string { return c.status.IP }

// Present reports whether anything runs in the Pod, even if Postgres does not.
func (c *Container) Present() bool { return c.begun && c.state != stopping }

// Retry starts Postgres, if only an obstacle was keeping it.
func (c *Container) Retry() {
	if c.begun && c.state == waiting && c.timer.Due() == sim.Never {
		c.timer.After(0)
	}
}

// Restart shuts Postgres down cleanly, if it is running, and starts it again as
// soon as it has no obstacle. That is no crash, and waits out no backoff.
func (c *Container) Restart() {
	c.halt(waiting, true)
	c.ran = false
	c.timer.After(0)
}

// Abandon ends a container whose Pod has been forced out.
func (c *Container) Abandon() { c.pool.release(c) }

func (c *Container) orphaned() bool {
	_, ok := c.pool.pod(c.key, c.uid)
	return !ok
}
