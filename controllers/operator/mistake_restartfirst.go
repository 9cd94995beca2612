package operator

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// restartFirst is a mistake: it restarts the primary at once, and leaves it to the status step
// to record why. Until that step has run, anyone who checks sees a primary that has failed.
type restartFirst struct {
	steps
	operator *operator
}

func (r restartFirst) restartPrimary(ctx *client.Context, s snapshot) outcome {
	done := restarting(s.now)
	done.err = r.operator.run(ctx, s.primary(), api.Command{Verb: api.Restart})
	return done
}
