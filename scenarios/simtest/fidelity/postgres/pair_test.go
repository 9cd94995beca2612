//go:build fidelity && linux

package postgres

import (
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// member is one of the two servers.
type member int

// At the start, first is the primary and second streams from it, through a slot.
const (
	first member = iota
	second
)

func (m member) String() string { return [...]string{"first", "second"}[m] }

func (m member) other() member { return 1 - m }

// pair is two servers, simulated or real. No method but look waits for one to follow the other.
type pair interface {
	// edit changes a server's file, and nothing else.
	edit(member, func(*api.Parameters))
	// command reports whether the server refused. Where a verb needs an instance, it is the other.
	command(member, api.Verb) (refused bool)
	// crash ends the first with no shutdown, and leaves it down.
	crash()
	// delayReplay has the second go on flushing WAL, and apply each commit an hour late.
	delayReplay()
	// commit has a client make so many commits on the first, and reports whether they hang.
	commit(n int) (hung bool)
	// load writes so many bytes of WAL on the first.
	load(bytes int64)
	checkpoint()
	// lost counts the acknowledged commits that the second lacks, once clients are sent there.
	lost() int
	// measure returns the sizes of the first.
	measure() sizes
	// look waits for both to come to rest.
	look() [2]state
}

// state is how a server stands. Of one that is down, only the trouble is known.
type state struct {
	Up, Standby, Streaming bool
	Trouble                api.Trouble
	// Timeline is zero for a standby that does not stream.
	Timeline int
	// Slot means that it has one for the second. The model's agents make others; Postgres does not.
	Slot           bool
	MaxConnections int
	WorkMem        int64
	PendingRestart bool
}

// sizes are in bytes. Retained is what a slot holds back, and WAL all of pg_wal.
type sizes struct{ Retained, WAL float64 }

// outcome is what a step itself returns.
type outcome struct {
	Refused, Hung bool
	Lost          int
	Sizes         sizes
}

type step struct {
	text string
	take func(pair, *outcome)
}

func edit(m member, text string, change func(*api.Parameters)) step {
	return step{fmt.Sprintf("write %s on the %s", text, m), func(p pair, _ *outcome) { p.edit(m, change) }}
}

func limit(m member, n int) step {
	return edit(m, fmt.Sprint("max_connections ", n), func(p *api.Parameters) { p.MaxConnections = n })
}

func command(m member, verb api.Verb) step {
	return step{fmt.Sprintf("%s: %s", m, verb), func(p pair, o *outcome) { o.Refused = p.command(m, verb) }}
}

func commit(n int) step {
	return step{fmt.Sprintf("make %d commits", n), func(p pair, o *outcome) { o.Hung = p.commit(n) }}
}

func load(megabytes int64) step {
	return step{fmt.Sprintf("write %d MB of WAL, and a checkpoint", megabytes), func(p pair, o *outcome) {
		p.load(megabytes * decl.MiB)
		p.checkpoint()
		o.Sizes = p.measure()
	}}
}

// together takes two steps with no look between them.
func together(a, b step) step {
	return step{a.text + ", then " + b.text, func(p pair, o *outcome) {
		a.take(p, o)
		b.take(p, o)
	}}
}

var (
	crash       = step{"first: crash", func(p pair, _ *outcome) { p.crash() }}
	delayReplay = step{"delay replay", func(p pair, _ *outcome) { p.delayReplay() }}
	checkpoint  = step{"checkpoint", func(p pair, _ *outcome) { p.checkpoint() }}
	measure     = step{"measure the WAL", func(p pair, o *outcome) { o.Sizes = p.measure() }}
	countLost   = step{"count the lost commits", func(p pair, o *outcome) { o.Lost = p.lost() }}
)
