package postgres

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// waitPoll is how often pg_ctl -w checks the server.
const waitPoll = 100 * time.Millisecond

var errRefused = errors.New("connection refused")

// Agents is one controller's client for the agents that run beside the instances.
type Agents struct {
	Fleet *Fleet
	// From is the controller's location in the network. It is empty if partitions do not affect this controller.
	From string
	// ProbeError returns the error with which a health probe or a disk probe fails during a sensor outage, or nil.
	ProbeError func(disk bool) error
}

// agent returns the instance with a name, or the error that a call to it gets.
func (g *Agents) agent(name string) (*instance, error) {
	c := g.Fleet.byInstance[name]
	if c == nil {
		return nil, errRefused
	}
	c.advance()
	return g.reach(c.instanceNamed(name))
}

// reach returns the instance if the controller can reach its agent, and otherwise the error that a call gets.
func (g *Agents) reach(in *instance) (*instance, error) {
	c := in.cluster
	if cause, cut := c.cuts.Between(g.From, in.node); cut {
		return nil, client.SilenceError{Cause: cause}
	}
	switch {
	case !in.container.Alive():
		return nil, client.SilenceError{Cause: in.cause}
	case !in.present():
		return nil, errRefused
	}
	return in, nil
}

// probeTopic is what a probe asks for: health, settings or disk.
type probeTopic string

func (t probeTopic) String() string { return string(t) }

func probe[T fmt.Stringer](ctx *client.Context, g *Agents, about probeTopic, name string, timeout time.Duration, read func(*instance) T) (T, error) {
	var answer, none T
	err := ctx.CallOutside(client.Outside{
		Call: client.Call{Verb: kube.VerbGet, Kind: api.Postgres, Name: name}, Timeout: timeout, What: about,
		Serve: func() (fmt.Stringer, error) {
			in, err := g.agent(name)
			if err == nil {
				err = g.ProbeError(about == aboutDisk)
			}
			if err == nil && about != aboutDisk && in.refusesAgent() {
				err = errNoConnection
			}
			if err == nil {
				answer = read(in)
			}
			return answer, err
		},
	})
	if err != nil {
		return none, err
	}
	return answer, nil
}

// Health asks an instance for its health.
func (g *Agents) Health(ctx *client.Context, name string, timeout time.Duration) (api.Health, error) {
	return probe(ctx, g, aboutHealth, name, timeout, (*instance).health)
}

// Settings asks an instance for its parameters.
func (g *Agents) Settings(ctx *client.Context, name string, timeout time.Duration) (api.Settings, error) {
	return probe(ctx, g, aboutSettings, name, timeout, func(in *instance) api.Settings {
		if !in.up {
			return api.Settings{OnDisk: in.disk.file}
		}
		return api.Settings{OnDisk: in.disk.file, InEffect: in.settings, PendingRestart: in.loaded != in.settings}
	})
}

// Disk asks an instance how full its disk is.
func (g *Agents) Disk(ctx *client.Context, name string, timeout time.Duration) (api.Disk, error) {
	return probe(ctx, g, aboutDisk, name, timeout, (*instance).usage)
}

// Run sends a command to an instance. If cmd.Wait is set, it waits for the command to finish.
func (g *Agents) Run(ctx *client.Context, name string, timeout time.Duration, cmd api.Command) error {
	var in *instance
	err := ctx.CallOutside(client.Outside{
		Call: client.Call{Verb: kube.VerbExec, Kind: api.Postgres, Name: name, Command: string(cmd.Verb)}, Timeout: timeout, What: cmd,
		Serve: func() (_ fmt.Stringer, err error) {
			in, err = g.agent(name)
			if err == nil {
				err = in.execute(cmd)
			}
			return nil, err
		},
	})
	if err != nil || cmd.Wait == 0 {
		return err
	}
	deadline := ctx.Now() + cmd.Wait
	for in.task.verb == cmd.Verb && ctx.Now() < deadline {
		ctx.Sleep(waitPoll)
	}
	_, err = g.agent(name)
	switch {
	case err != nil:
		return err
	case in.task.verb == cmd.Verb:
		return fmt.Errorf("the %s of %s has not finished in %s", cmd.Verb, name, record.Time(cmd.Wait))
	case cmd.Verb == api.Promote && !in.isPrimary():
		return errDown
	}
	return nil
}

func (in *instance) health() api.Health {
	d, h := in.disk, in.basicHealth()
	if d.timeline != nil {
		h.Version, h.Timeline = d.timeline.version, d.timeline.containing(d.flushed.pos).number
		h.Flushed, h.Replayed = int64(d.flushed.pos), int64(d.replayed.pos)
	}
	h.Slots = slices.Grow(h.Slots, len(d.slots))
	for _, s := range d.slots {
		h.Slots = append(h.Slots, api.Slot{Instance: s.name, Position: int64(s.pos), Lost: s.lost})
	}
	return h
}

// basicHealth returns the instance's health without the WAL positions, which the health sensor does not need.
func (in *instance) basicHealth() api.Health {
	d := in.disk
	h := api.Health{Up: in.up, Held: d.held, Busy: in.task.verb, Trouble: in.trouble, CutOff: in.cutOff(), Stage: d.stage, Recovering: in.inCrashRecovery()}
	switch {
	case d.timeline == nil && d.wiped:
		h.Data = api.PartialData
	case d.timeline == nil:
	case d.standby:
		h.Data, h.Upstream, h.Streaming, h.Needs = api.StandbyData, d.upstream, in.caughtUp, d.requiredMaxConnections()
	default:
		h.Data, h.Fenced = api.PrimaryData, in.up && in.fenced
	}
	if d.timeline != nil {
		h.Restored = d.timeline.restored
	}
	if in.paused {
		h.Trouble = api.LowLimit
	}
	if in.refusesInserts() {
		h.Trouble = api.DiskFull
	}
	return h
}

func (in *instance) usage() api.Disk {
	d := in.disk
	usage := api.Disk{Instance: in.name, Used: int64(d.used().pos + 0.5), Size: int64(d.size)}
	if d.volume != nil {
		usage.Resizing, usage.NextResize = d.volume.Resizing(), d.volume.NextResize()
	}
	return usage
}

// appendDisks appends the disk usage of each instance whose agent is running.
func (c *Cluster) appendDisks(disks []api.Disk) []api.Disk {
	c.advance()
	for _, in := range c.instances {
		if in.present() && in.isLocal() && c.instanceNamed(in.name) == in {
			disks = append(disks, in.usage())
		}
	}
	return disks
}

// appendPulses appends the health of each instance of a database that the controller can reach.
func (g *Agents) appendPulses(pulses []api.HealthSummary, c *Cluster) []api.HealthSummary {
	c.advance()
	for _, in := range c.instances {
		if answering, _ := g.reach(c.instanceNamed(in.name)); answering == in && in.isLocal() && !in.refusesAgent() {
			pulses = append(pulses, api.HealthSummary{Instance: in.name, State: in.basicHealth().State()})
		}
	}
	return pulses
}

// LastCause returns the last event that affected an instance. If the instance is unreachable, it returns the event
// that made it unreachable.
func (g *Agents) LastCause(name string) sim.Cause {
	if _, err := g.agent(name); err != nil {
		if silence, ok := errors.AsType[client.SilenceError](err); ok {
			return silence.Cause
		}
	}
	if c := g.Fleet.byInstance[name]; c != nil {
		if c.instanceNamed(name).refusesAgent() {
			return c.clientChange
		}
		return c.instanceNamed(name).cause
	}
	return 0
}
