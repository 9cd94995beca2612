package api

import (
	"fmt"
	"time"
)

// Verb is something that an instance can be told to do.
type Verb string

// These are the verbs. A verb that is marked slow continues after the call has returned, even
// if the caller crashes, and shows in [Health.Busy].
const (
	Configure Verb = "configure" // write Parameters to disk
	Reload    Verb = "reload"
	Restart   Verb = "restart"
	Stop      Verb = "stop" // and stay stopped, even in a new Pod
	Start     Verb = "start"

	Promote      Verb = "promote" // slow: first replay all that has been flushed
	Demote       Verb = "demote"  // shut down cleanly, and come back as a standby of Instance
	Follow       Verb = "follow"  // stream from Instance
	Rewind       Verb = "rewind"  // slow: discard what the upstream never had
	Clone        Verb = "clone"   // slow: discard everything, and copy the primary
	ResumeReplay Verb = "resume-replay"
	DropSlot     Verb = "drop-slot" // drop the replication slot of Instance

	Prepare Verb = "prepare" // make an empty data directory of Version
	Upgrade Verb = "upgrade" // slow: run pg_upgrade --link into the new directory
	Swap    Verb = "swap"    // replace the old directory with the new one
	Discard Verb = "discard" // remove the new directory, and enable the old one again

	// These two are sent through an [Archive].
	TakeBackup Verb = "backup"
	Restore    Verb = "restore" // slow
)

// Verbs lists the verbs that a [Database] takes.
var Verbs = []Verb{Configure, Reload, Restart, Stop, Start, Promote, Demote, Follow, Rewind, Clone, ResumeReplay, DropSlot, Prepare, Upgrade, Swap, Discard}

// Command is a verb with its arguments.
type Command struct {
	Verb       Verb
	Instance   string
	Parameters Parameters
	Version    int
	// Wait is how long to block for a slow command to end, as pg_ctl -w does.
	Wait time.Duration
}

func (c Command) String() string {
	switch {
	case c.Verb == Configure:
		return fmt.Sprintf("configure, with max_connections %d", c.Parameters.MaxConnections)
	case c.Verb == Demote && c.Instance != "":
		return "demote, and follow " + c.Instance
	case c.Verb == Prepare:
		return fmt.Sprintf("prepare for version %d", c.Version)
	case c.Instance != "":
		return string(c.Verb) + " " + c.Instance
	default:
		return string(c.Verb)
	}
}
