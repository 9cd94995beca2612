package operator

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// restartThenNote is a mistake: it acts, and leaves the reason to the status
// step. Until that has run, whoever looks sees a primary that has failed.
func (r *reconciler) restartThenNote(ctx *client.Context, s snapshot) outcome {
	done := restarting(s.now)
	done.err = r.run(ctx, s.primary(), api.Command{Verb: api.Restart})
	return done
}
