package kopf

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

type schedule = api.Plain[api.BackupSpec]

// ensureCronJob is registered for create, update and resume. It is level-triggered and
// idempotent, so it would correct any drift. But drift alone does not cause a call.
func ensureCronJob(ctx *client.Context, s schedule) error {
	jobs, want := client.For(api.CronJobs, client.Live), api.BackupJob(s)
	have, err := jobs.Get(ctx, want.Key)
	switch {
	case errors.Is(err, kube.ErrNotFound):
		return jobs.Create(ctx, want)
	case err != nil || have.Spec == want.Spec && have.Controller() == want.Controller():
		return err
	default:
		have.Spec, have.Owners = want.Spec, want.Owners
		_, err = jobs.Update(ctx, have)
		return err
	}
}
