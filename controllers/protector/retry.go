package protector

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// retrySameCopy is a mistake. It treats a Conflict as a transient fault, and sends the same copy
// again. That copy's resourceVersion will never be current, so the reconcile never ends, and its
// worker serves no other key.
type retrySameCopy struct{ writer }

func (w retrySameCopy) write(ctx *client.Context, before, after api.Cluster) error {
	for {
		err := w.writer.write(ctx, before, after)
		if !errors.Is(err, kube.ErrConflict) {
			return err
		}
		ctx.Sleep(10 * time.Millisecond)
	}
}
