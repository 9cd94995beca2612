package collector

import (
	"math"

	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// Growth says when a disk is grown, and by how much.
type Growth struct {
	Threshold float64
	// The step is bytes, or a share of the present size.
	bytes   int64
	share   float64
	maxSize int64
}

// Fields declares the options.
func (g *Growth) Fields() []decl.Field {
	return []decl.Field{
		decl.Option("threshold", decl.Percentage(&g.Threshold, 1, 100), "80%", "How full a disk may get before it is expanded."),
		decl.Option("growBy", decl.SizeOrShare(&g.bytes, &g.share), "50%", "How much the disk is then expanded."),
		decl.Option("maxSize", decl.Size(&g.maxSize), "1Ti", "The disk is never expanded beyond this size."),
	}
}

// MaxSize returns the size that no disk is grown past.
func (g *Growth) MaxSize() int64 { return g.maxSize }

// Next returns the size to grow a disk to. At the maximum, that is the current size.
func (g *Growth) Next(ctx *client.Context, size int64) int64 {
	if size >= g.maxSize {
		ctx.Decline("max-size", func() string {
			return "would not expand the disk beyond its maxSize of " + decl.RoundSize(float64(g.maxSize))
		})
	}
	step := math.Ceil((float64(g.bytes)+g.share*float64(size))/decl.MiB) * decl.MiB
	return max(size, int64(min(float64(size)+step, float64(g.maxSize))))
}
