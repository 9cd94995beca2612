package api

import (
	"fmt"
	"time"
)

// Verb is something that an instance can be told to do.
type Verb string

// The verbs. Those marked slow go on after the call has returned, whatever
// becomes of the caller, and show in [Health.Busy].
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
	DropSlot     Verb = "drop-slot" // that of Instance

	Prepare Verb = "prepare" // make an empty data directory of Version
	Upgrade Verb = "upgrade" // slow: pg_upgrade --link into it
	Swap    Verb = "swap"    // put it in the old one's place
	Discard Verb = "discard" // remove it, and enable the old one again
)

// Verbs are all of them.
var Verbs = []Verb{Configure, Reload, Restart, Stop, Start, Promote, Demote, Follow, Rewind, Clone, ResumeReplay, DropSlot, Prepare, Upgrade, Swap, Discard}

// Command is a verb with its object.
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
