package storage

import (
	"time"

	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/decl"
)

// Operation is one step in the life of a volume.
type Operation string

// The operations.
const (
	Provision        Operation = "provision"
	Attach           Operation = "attach"
	Mount            Operation = "mount"
	Detach           Operation = "detach"
	ResizeDevice     Operation = "resize"
	ResizeFilesystem Operation = "resize-filesystem"
)

// Operations lists all the operations.
var Operations = []Operation{Provision, Attach, Mount, Detach, ResizeDevice, ResizeFilesystem}

// Config is how fast the provider is, and what it allows.
type Config struct {
	Provision, Attach, Mount, Resize, Filesystem sim.Delay
	// Cooldown and PerDay limit the resizes of each volume, unless they are zero.
	Cooldown time.Duration
	PerDay   int
	// NoNodeExpansion is for a driver whose volumes grow with no step on the node, and so even while no Pod mounts them.
	NoNodeExpansion bool
}

// Fields declares the options.
func (c *Config) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("provisionTime", decl.Delay(&c.Provision), "3s", "The time from a claim's creation until it has a volume."),
		decl.Option("attachTime", decl.Delay(&c.Attach), "5s", "The time to attach a volume to a node, or to detach it."),
		decl.Option("mountTime", decl.Delay(&c.Mount), "1s", "The time to mount an attached volume."),
		decl.Option("resizeTime", decl.Delay(&c.Resize), "30s", "The time for the provider to expand the device."),
		decl.Option("filesystemTime", decl.Delay(&c.Filesystem), "10s", "The time for the node to expand the filesystem after that."),
		decl.Option("cooldown", decl.DurationOrOff(&c.Cooldown), "off", "The minimum time between the starts of two resizes of a volume. Amazon EBS used to require 6h."),
		decl.Option("resizesPerDay", decl.Count(&c.PerDay, 1, 1000).OrWord("off", func() { c.PerDay = 0 }), "off",
			"The maximum number of resizes of a volume in any 24h. Amazon EBS allows 4."),
	}
}

func (c *Config) delay(op Operation) sim.Delay {
	switch op {
	case Provision:
		return c.Provision
	case Mount:
		return c.Mount
	case ResizeDevice:
		return c.Resize
	case ResizeFilesystem:
		return c.Filesystem
	default:
		return c.Attach
	}
}

// nextResize returns when the provider allows another resize. earlier holds the start times of the previous
// resizes, oldest first.
func (c *Config) nextResize(earlier []sim.Time) (at sim.Time) {
	n := len(earlier)
	if n > 0 && c.Cooldown > 0 {
		at = earlier[n-1] + c.Cooldown
	}
	if c.PerDay > 0 && n >= c.PerDay {
		at = max(at, earlier[n-c.PerDay]+24*time.Hour)
	}
	return max(at, 0)
}
