package operator

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// runbookUpgrade is a mistake: the manual's steps, one after another. How far
// it has got is only where it is in this function. After a crash it begins again
// at the top, and trips over its own work; or, if the version is already new, it
// finds nothing to do, and leaves Postgres stopped.
func (r *reconciler) runbookUpgrade(ctx *client.Context, s snapshot) outcome {
	return result(r.run(ctx, s.primary(),
		api.Command{Verb: api.Prepare, Version: s.Spec.Version},
		api.Command{Verb: api.Stop},
		api.Command{Verb: api.Upgrade, Wait: time.Hour},
		api.Command{Verb: api.Swap},
		api.Command{Verb: api.Start}))
}
