package nodes

import (
	"time"

	"github.com/loopsim/loopsim/sim/record"
)

// Recoverer is a [Program] that may have to recover from a crash before it serves.
type Recoverer interface {
	// Recover is called as start-up ends. It returns how long recovery takes, which may be zero.
	Recover() time.Duration
	// RecoveryHold describes the recovery that is under way.
	RecoveryHold() record.Hold
}

// Recovering reports whether the container's program is recovering from a crash.
func (c *Container) Recovering() bool { return c.recovering }

// beginRecovery extends the container's start by the recovery that its program needs, and reports whether it did.
func (c *Container) beginRecovery() bool {
	program, recovers := c.program.(Recoverer)
	if !recovers || c.recovering {
		return false
	}
	takes := program.Recover()
	if takes == 0 {
		return false
	}
	c.recovering = true
	c.timer.After(takes)
	c.Reprobe()
	return true
}
