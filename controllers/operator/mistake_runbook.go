package operator

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// runbookUpgrade is a mistake: it runs the manual's steps one after another, in one reconcile.
// Its progress is stored nowhere. After a crash it starts again from the top, and fails on its
// own earlier work. Or, if the version is already new, it finds nothing to do and leaves
// Postgres stopped.
type runbookUpgrade struct {
	steps
	operator *operator
}

func (r runbookUpgrade) upgrade(ctx *client.Context, s snapshot) outcome {
	return result(r.operator.run(ctx, s.primary(),
		api.Command{Verb: api.Prepare, Version: s.Spec.Version},
		api.Command{Verb: api.Stop},
		api.Command{Verb: api.Upgrade, Wait: time.Hour},
		api.Command{Verb: api.Swap},
		api.Command{Verb: api.Start}))
}
