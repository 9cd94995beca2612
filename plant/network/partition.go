package network

import (
	"slices"
	"strings"
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/record"
)

// These are the network locations that are not nodes.
const (
	Clients    = "clients"
	Controller = record.TheController // the one under test
	API        = "API server"
	// OtherNodes is every node that the other side does not name, even one
	// that is added later.
	OtherNodes = record.OtherHosts
)

// isNode reports whether a network location is a single node.
func isNode(place string) bool {
	return place != Clients && place != Controller && place != API && place != OtherNodes && place != ""
}

// Partitions holds the network partitions that are in effect.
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
	// sides maps each named location to its side. A fleet can name many locations.
	sides map[string]side
}

type side int

const (
	neither side = iota
	sideA
	sideB
)

// Separates reports whether the cut separates two locations.
func (c *Cut) Separates(x, y string) bool {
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

// NewPartitions returns a network with no partitions.
func NewPartitions(k *sim.Kernel, r *record.Recorder) *Partitions {
	return &Partitions{kernel: k, recorder: r}
}

// Follow calls follower whenever a cut is made or heals.
func (p *Partitions) Follow(follower func()) { p.followers = append(p.followers, follower) }

// Add starts a partition that lasts for d. The span shown describes it to the reader, with its text and its two
// sides.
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

// Between reports whether a cut separates two locations, and returns the event that made the cut.
func (p *Partitions) Between(x, y string) (cause sim.Cause, cut bool) {
	for _, c := range p.cuts {
		if c.Separates(x, y) {
			return c.cause, true
		}
	}
	return 0, false
}
