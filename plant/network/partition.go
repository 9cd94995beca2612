package network

import (
	"slices"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// The places that are not nodes.
const (
	Clients    = "clients"
	Controller = "controller" // the one under test
	API        = "API server"
	// OtherNodes is every node that the other side does not name, even one
	// that is added later.
	OtherNodes = "other nodes"
)

// IsNode reports whether a place is one node.
func IsNode(place string) bool {
	return place != Clients && place != Controller && place != API && place != OtherNodes && place != ""
}

// Partitions are the cuts in force.
type Partitions struct {
	kernel    *sim.Kernel
	recorder  *record.Recorder
	cuts      []*Cut
	followers []func()
}

// Cut is two sides that cannot reach each other.
type Cut struct {
	A, B  []string
	cause sim.Cause
}

// Parts reports whether the cut lies between two places.
func (c *Cut) Parts(x, y string) bool {
	on := func(side, other []string, place string) bool {
		return slices.Contains(side, place) || IsNode(place) && slices.Contains(side, OtherNodes) && !slices.Contains(other, place)
	}
	return x != y && (on(c.A, c.B, x) && on(c.B, c.A, y) || on(c.A, c.B, y) && on(c.B, c.A, x))
}

// NewPartitions returns a network that is whole.
func NewPartitions(k *sim.Kernel, r *record.Recorder) *Partitions {
	return &Partitions{kernel: k, recorder: r}
}

// Follow calls follower whenever a cut is made or heals.
func (p *Partitions) Follow(follower func()) { p.followers = append(p.followers, follower) }

// Add makes a cut for a time. Shown is the same cut for a reader.
func (p *Partitions) Add(c *Cut, d time.Duration, shown record.Partition) {
	shown.From, shown.To = record.Time(p.kernel.Now()), record.Time(p.kernel.Later(d))
	p.recorder.AddPartition(shown)
	c.cause = p.recorder.Lead(record.Event{Type: record.Plant, Actor: record.Network, Reason: record.Troubled, Text: shown.Text})
	p.cuts = append(p.cuts, c)
	p.changed()
	p.kernel.After(d, func() {
		p.recorder.Lead(record.Event{Type: record.Plant, Actor: record.Network, Text: "the partition heals"})
		p.cuts = slices.DeleteFunc(p.cuts, func(other *Cut) bool { return other == c })
		p.changed()
	})
}

func (p *Partitions) changed() {
	for _, follower := range p.followers {
		follower()
	}
}

// Between reports whether a cut lies between two places, and the event that made it.
func (p *Partitions) Between(x, y string) (cause sim.Cause, cut bool) {
	for _, c := range p.cuts {
		if c.Parts(x, y) {
			return c.cause, true
		}
	}
	return 0, false
}
