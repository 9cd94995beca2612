package gitops

import (
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// alertOnly is an Application with no automated sync. The status says OutOfSync,
// and closing the loop is left to a person.
func alertOnly(ctx *client.Context, app api.Application, _ api.Cluster, head api.Commit, _ *api.ApplicationStatus) sim.Time {
	ctx.Decline("not-automated", func() string { return "only reports drift, as its sync is not automated" })
	if !app.Status.OutOfSync || app.Status.Commit != head.Number {
		ctx.Remark(record.Left, func() string {
			return fmt.Sprintf("finds the cluster OutOfSync with commit %d, but with automated sync off it only reports that", head.Number)
		})
	}
	return sim.Never
}
