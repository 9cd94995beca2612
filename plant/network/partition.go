package network

import (
	"slices"
	"strings"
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

// isNode reports whether a place is one node.
func isNode(place string) bool {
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
	// sides has the side of each place that is named, since a fleet's are many.
	sides map[string]side
}

type side int

const (
	neither side = iota
	sideA
	sideB
)

// Parts reports whether the cut lies between two places.
func (c *Cut) Parts(x, y string) bool {
	a, b := c.sideOf(x), c.sideOf(y)
	return a != neither && b != neither && a != b
}

func (c *Cut) sideOf(place string) side {
	if c.sides == nil {
		c.sides = map[string]side{}
		for i, places := range [][]string{c.A, c.B} {
			for _, name := range places {
				c.sides[name] = sideA + side(i)
			}
		}
	}
	if on := c.sides[place]; on != neither || !isNode(place) {
		return on
	}
	return c.sides[OtherNodes]
}

// NewPartitions returns a network that is whole.
func NewPartitions(k *sim.Kernel, r *record.Recorder) *Partitions {
	return &Partitions{kernel: k, recorder: r}
}

// Follow calls follower whenever a cut is made or heals.
func (p *Partitions) Follow(follower func()) { p.followers = append(p.followers, follower) }

// Add makes a cut for a time. The span has what a reader is told of it: its text, and the two sides.
func (p *Partitions) Add(c *Cut, d time.Duration, shown record.Span) {
	c.cause = p.recorder.EmitCause(record.Event{Type: record.Plant, Actor: actor, Reason: record.Troubled, Text: shown.Text})
	shown.Name, shown.Topic, shown.Health, shown.Obstacle = "partition", "network", record.Warning, true
	shown.From, shown.To, shown.Began = record.Time(p.kernel.Now()), record.Time(p.kernel.Later(d)), c.cause
	shown.Short = strings.Join(shown.Affects, ", ") + " cut off"
	span := p.recorder.AddSpan(shown)
	p.cuts = append(p.cuts, c)
	p.changed()
	p.kernel.After(d, func() {
		healed := p.recorder.EmitCause(record.Event{Type: record.Plant, Actor: actor, Text: "the partition heals", Notable: true})
		p.recorder.EndSpan(span, healed, nil)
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
