package nodes

import (
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// Enough is the Count of a pool that gains a node whenever a Pod fits on none.
// Sizing the pool up front would let a late edit change the early part of a run.
const Enough = 0

// Config describes the nodes, and how fast their control loops are.
type Config struct {
	Count, Capacity int
	ScheduleTime    sim.Delay
	NoScheduler     bool
	PodStart        sim.Delay
	PodStop         sim.Delay
	Grace           time.Duration
	EvictAfter      time.Duration
	MissingImages   MissingImages
	// Zones is how many zones the nodes are in. With zero they are all in one zone, which has no name.
	Zones       int
	VolumeScope VolumeScope

	// The rest is set by whoever builds the pool.

	// Initial is the initial number of nodes when Count is [Enough].
	Initial   int
	Placement Placement
	// Program names what runs in the Pods, in messages: "Postgres".
	Program string
	// HidePods means that something else shows the Pods in the Recording.
	HidePods bool
}

// Fields declares the plant section.
func (c *Config) Fields() []decl.Field {
	count := decl.Count(&c.Count, 1, 10_000).OrWord("enough", func() { c.Count = Enough })
	return append([]decl.Field{
		decl.Option("nodes", count, "enough", "How many nodes there are. A node holds one of a cluster's Pods, and a Pod that fits on none stays Pending."),
		decl.Option("podsPerNode", decl.Count(&c.Capacity, 1, 1_000_000), "110", "The maximum number of Pods on a node, from all clusters: the kubelet's maxPods."),
		decl.Option("evictAfter", decl.DurationOrNever(&c.EvictAfter), "5m", "How long Pods stay on a NotReady node before they are evicted. Eviction slows or stops when most nodes are NotReady."),
	}, c.SharedFields()...)
}

// SharedFields declares the options that a simtest file has too.
func (c *Config) SharedFields() []decl.Field {
	schedule := decl.Delay(&c.ScheduleTime).OnSet(func() { c.NoScheduler = false }).OrWord("never", func() { c.NoScheduler = true })
	return []decl.Field{
		decl.Option("scheduleTime", schedule, "100ms", "The time from a Pod's creation until it has a node. With never, new Pods stay Pending."),
		decl.Option("podStart", decl.Delay(&c.PodStart), "5s", "The time from starting Postgres until it is ready."),
		decl.Option("podStop", decl.Delay(&c.PodStop), "1s", "The time from a Pod's deletion until it is gone. The grace period limits it to 30s."),
		decl.Option("nodeGrace", decl.Duration(&c.Grace), "50s", "How long after its last heartbeat a node is marked NotReady, and its Pods unready."),
		decl.Option("missingImages", c.MissingImages.Type(), "bad",
			"The images that no node can pull, separated by commas, or none. Each is a whole name, such as postgres:17.3, or a word in a name: bad matches v3-bad."),
	}
}
