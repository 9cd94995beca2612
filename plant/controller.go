package plant

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/informer"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Team is the processes of one controller.
type Team struct {
	Role    api.Role
	Members []*Controller
	lane    *LaneObserver
	// committed is set only for the controller under test. Signals and counters describe that controller alone.
	committed func(client.Call)
}

// Controller watches one process of a controller. It is a [manager.Observer].
type Controller struct {
	Listener
	Team *Team
	Name string
	// Place is the index of the process among all processes of the lane.
	Place           int
	Running, Paused bool
}

// Listener is notified of what one process reads and of the events that it gets. [manager.Observer] describes the
// methods.
type Listener interface {
	Read(kind *kube.Kind, sel kube.Selector, objects []*kube.Object)
	Sensed(cluster kube.UID, value float64)
	Handling(informer.Event)
	QueueDepth(n int)
	CacheBehind(since sim.Time)
}

type noListener struct{}

func (noListener) Read(*kube.Kind, kube.Selector, []*kube.Object) {}
func (noListener) Sensed(kube.UID, float64)                       {}
func (noListener) Handling(informer.Event)                        {}
func (noListener) QueueDepth(int)                                 {}
func (noListener) CacheBehind(sim.Time)                           {}

// NewTeam returns the team of a controller. For the controller under test, committed is called with each of its
// calls. For a controller alongside, it is nil.
func (l *LaneObserver) NewTeam(role api.Role, committed func(client.Call)) *Team {
	return &Team{Role: role, lane: l, committed: committed}
}

// UnderTest reports whether this is the lane's controller under test.
func (t *Team) UnderTest() bool { return t.committed != nil }

// Join adds a process to the team, and returns its observer.
func (t *Team) Join(name string) manager.Observer {
	l := t.lane
	c := &Controller{Listener: noListener{}, Team: t, Name: name, Place: l.processes}
	t.Members, l.processes = append(t.Members, c), l.processes+1
	for i := range l.parts {
		if listen := l.parts[i].Listen; listen != nil {
			c.Listener = listen(c)
		}
	}
	return c
}

// Meter returns the meter that a part provides for the controller under test, or nil.
func (c *Controller) Meter() manager.Meter {
	parts := c.Team.lane.parts
	for i := range parts {
		if meter := parts[i].Meter; meter != nil && c.Team.UnderTest() {
			return meter()
		}
	}
	return nil
}

// Acting notes that the process has started, paused or stopped.
func (c *Controller) Acting(running, paused bool) {
	c.Running, c.Paused = running, paused
	parts := c.Team.lane.parts
	for i := range parts {
		if acting := parts[i].Acting; acting != nil && c.Team.UnderTest() {
			acting(c.Team)
		}
	}
}

// Committed passes a call on to the parts.
func (c *Controller) Committed(call client.Call, written *kube.Object) {
	parts := c.Team.lane.parts
	for i := range parts {
		if committed := parts[i].Committed; committed != nil {
			committed(c, call, written)
		}
	}
	if c.Team.UnderTest() {
		c.Team.committed(call)
	}
}
