package protector

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// insisting is a mistake. It takes a Conflict for a passing fault, and sends the
// same copy again. That copy's resourceVersion will never be the current one, so
// the pass never ends, and its worker serves no other key.
func insisting(write writer) writer {
	return func(ctx *client.Context, before, after api.Cluster) error {
		for {
			if err := write(ctx, before, after); !errors.Is(err, kube.ErrConflict) {
				return err
			}
			ctx.Sleep(10 * time.Millisecond)
		}
	}
}
