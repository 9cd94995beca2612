package postgres

import (
	"slices"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// incidentCauses holds the causes of the database's incidents, which its findings report.
type incidentCauses struct {
	lossText     string
	loss         sim.Cause
	pause        sim.Cause
	clientChange sim.Cause
	firstFull    *FullDisk
}

// FullDisk describes the first disk that became full.
type FullDisk struct {
	Instance string
	// WAL says why the disk's WAL was retained, and Volume says why its volume was not grown. Either may be empty.
	WAL, Volume string
	Cause       sim.Cause
}

// Serves reports whether clients expect to commit. That is true from the first commit, for as long as the spec
// asks for replicas.
func (c *Cluster) Serves() bool { return c.expectsWrites }

// LastClientChange returns the event in which the share of clients that can commit last changed.
func (c *Cluster) LastClientChange() sim.Cause { return c.clientChange }

// ReadOnly reports whether the primary is up and answers reads, though its disk has no room for a write.
func (c *Cluster) ReadOnly() bool {
	route := c.route()
	return route.accepts() && route.refusesInserts()
}

// LastLoss describes the most recent loss of writes, and returns the event that caused it.
func (c *Cluster) LastLoss() (how string, cause sim.Cause) { return c.lossText, c.loss }

// LastPromotion returns the event that started the newest timeline.
func (c *Cluster) LastPromotion() sim.Cause {
	if n := len(c.timelines); n > 0 {
		return c.timelines[n-1].cause
	}
	return 0
}

// LastPause returns the event in which a standby last paused its replay.
func (c *Cluster) LastPause() sim.Cause { return c.pause }

// FullDisk returns the first disk that became full, or nil if none has.
func (c *Cluster) FullDisk() *FullDisk { return c.firstFull }

// SecondPrimary describes how the cluster came to have several primaries, and returns the event that made the
// newest of them a primary.
func (c *Cluster) SecondPrimary() (how string, cause sim.Cause) {
	primaries := slices.DeleteFunc(slices.Clone(c.instances), func(in *instance) bool { return !in.accepts() })
	slices.SortStableFunc(primaries, func(a, b *instance) int { return a.disk.timeline.serial - b.disk.timeline.serial })
	var older []string
	for _, in := range primaries[:len(primaries)-1] {
		older = append(older, in.name)
	}
	newest := primaries[len(primaries)-1]
	if t := newest.disk.timeline; t.parent != nil {
		return newest.name + " had been promoted, and nothing fenced " + decl.And(older), t.cause
	}
	return newest.name + " started as a primary, beside " + decl.And(older), newest.cause
}
