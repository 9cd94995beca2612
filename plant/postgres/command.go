package postgres

import (
	"errors"
	"fmt"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// These are the errors with which Postgres and its tools refuse a command.
var (
	errBusy        = errors.New("another command is still running")
	errNoData      = errors.New("there is no data directory")
	errDown        = errors.New("the server is not running")
	errRunning     = errors.New("the server is still running")
	errNotStandby  = errors.New("the server is not in standby mode")
	errNotPrimary  = errors.New("the server is in standby mode")
	errPaused      = errors.New("recovery is paused, and the server has shut down")
	errNoRewind    = errors.New("pg_rewind needs checksums or wal_log_hints")
	errNoSource    = errors.New("the source server cannot be reached")
	errSlotActive  = errors.New("the slot is active")
	errExists      = errors.New("the new data directory exists, and is not empty")
	errNotFresh    = errors.New("the new data directory is missing, or has been used")
	errNotDone     = errors.New("there is no upgraded data directory")
	errInvalid     = errors.New("max_connections must be above superuser_reserved_connections")
	errNoBucket    = errors.New("the bucket cannot be reached")
	errNoBackup    = errors.New("no base backup ended before the target")
	errNoArchiving = errors.New("archiving is off")
	errUnknown     = errors.New("there is no such command")
)

// execute executes a command, or returns the error with which it is refused.
func (in *instance) execute(cmd api.Command) error {
	in.cluster.markDirty()
	switch {
	case in.task.verb == cmd.Verb:
		return nil
	case in.task.verb != "":
		return errBusy
	case in.disk.timeline == nil:
		return errNoData
	}
	switch d := in.disk; cmd.Verb {
	case api.Configure:
		if cmd.Parameters.MaxConnections <= reserved {
			return errInvalid
		}
		d.file = cmd.Parameters
		return nil
	case api.Reload:
		return in.reload()
	case api.Restart, api.Start, api.Stop:
		// Starting a running server does nothing, and a restart does not start a server that was stopped on purpose.
		if running := in.running(); cmd.Verb != api.Start || !running {
			d.held = cmd.Verb == api.Stop || cmd.Verb == api.Restart && d.held
			in.container.Restart()
			in.restarting = cmd.Verb == api.Restart
		}
		return nil
	case api.Prepare, api.Upgrade, api.Swap, api.Discard:
		return in.upgrade(cmd)
	case api.Promote, api.Follow, api.Rewind, api.Clone, api.ResumeReplay:
		if !d.standby {
			return errNotStandby
		}
		return in.executeOnStandby(cmd)
	case api.Demote, api.DropSlot:
		if d.standby {
			return errNotPrimary
		}
		return in.executeOnPrimary(cmd)
	default:
		return errUnknown
	}
}

func (in *instance) reload() error {
	if !in.up {
		return errDown
	}
	in.loaded = in.disk.file
	in.settings = in.settings.Reloaded(in.loaded)
	return nil
}

func (in *instance) executeOnStandby(cmd api.Command) error {
	c := in.cluster
	switch {
	case cmd.Verb == api.Follow:
		in.follow(cmd.Instance)
		in.disconnect()
		in.nextTry, in.cause = c.kernel.Now(), c.kernel.Cause()
	case cmd.Verb == api.Rewind:
		return in.rewind()
	case cmd.Verb == api.Clone:
		in.container.Restart()
		in.disk.directory, in.disk.wiped, in.nextTry = directory{}, true, c.kernel.Now()
		in.cause, c.lossCause = c.kernel.Cause(), c.kernel.Cause()
	case !in.up:
		return errDown
	case in.paused:
		in.exitPaused()
		return errPaused
	case cmd.Verb == api.Promote:
		in.disconnect()
		// The timeline number is assigned now, so that a later promotion always gets a higher number.
		c.lastNumber++
		c.notePromoteCommand(in)
		in.task = task{verb: api.Promote, due: sim.Never, cause: c.kernel.Cause(), number: c.lastNumber}
		if _, rate := in.streamLimits(true); in.backlog() >= rate { // a second's work or more
			in.emit("", in.task.cause, fmt.Sprintf("must first replay %s of WAL, at %s/s", decl.RoundSize(in.backlog()), decl.RoundSize(rate)))
		}
	}
	return nil
}

func (in *instance) rewind() error {
	c, source := in.cluster, in.cluster.instanceAt(in.disk.upstream)
	switch {
	case !c.config.Rewind:
		return errNoRewind
	case source == nil || !source.isPrimary() || !c.reaches(in.node, source.node) || in.streamError(source) == api.Foreign:
		return errNoSource
	}
	in.container.Restart()
	in.task = task{verb: api.Rewind, due: c.kernel.Later(c.config.RewindTime.Draw(c.delays)), cause: c.kernel.Cause(), source: source, sourceRun: source.run}
	return nil
}

func (in *instance) executeOnPrimary(cmd api.Command) error {
	c, d := in.cluster, in.disk
	if cmd.Verb == api.Demote {
		d.timeline.demoted = in.up
		c.kernel.SetCause(in.emit("", c.kernel.Cause(), "shuts down, to restart as a standby"))
		in.container.Restart()
		in.follow(cmd.Instance)
		return nil
	}
	if standby := c.instanceNamed(cmd.Instance); !in.up {
		return errDown
	} else if standby != nil && standby.source == in {
		return errSlotActive
	}
	d.slots = slices.DeleteFunc(d.slots, func(s *slot) bool { return s.name == cmd.Instance })
	return nil
}

// upgrade does one step of a major upgrade. None of them may be done twice.
func (in *instance) upgrade(cmd api.Command) error {
	c, d := in.cluster, in.disk
	switch {
	case d.standby:
		return errNotPrimary
	case cmd.Verb == api.Discard:
		d.stage, d.disabled = api.NotBegun, false
	case cmd.Verb == api.Prepare && d.stage != api.NotBegun:
		return errExists
	case cmd.Verb == api.Prepare:
		d.stage, d.nextVersion = api.Prepared, cmd.Version
	case in.running():
		return errRunning
	case cmd.Verb == api.Upgrade && d.stage != api.Prepared:
		return errNotFresh
	case cmd.Verb == api.Upgrade:
		// Most of the time goes to copying the schema. Linking is taken to be the last fifth.
		takes := c.config.UpgradeTime.Draw(c.delays)
		in.task = task{verb: api.Upgrade, linking: c.kernel.Later(takes - takes/5), due: c.kernel.Later(takes), cause: c.kernel.Cause()}
	case d.stage != api.Upgraded:
		return errNotDone
	default:
		// The result is a new database system with the same rows. A standby of the old system cannot follow it.
		t := c.begin(d.timeline.branch(d.flushed.pos, c.kernel.Now()), 1)
		t.version = d.nextVersion
		t.logParameters(c.kernel.Now(), d.file.MaxConnections)
		d.start(t, d.flushed.pos+recordSize, segment)
		d.stage, d.disabled, d.slots, in.trouble = api.NotBegun, false, nil, ""
	}
	return nil
}
