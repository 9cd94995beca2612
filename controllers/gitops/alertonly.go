package gitops

import (
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/record"
)

// alertOnly handles an Application with no automated sync. The status says OutOfSync, and a
// person has to close the loop.
func alertOnly(ctx *client.Context, app api.Application, head api.Commit) {
	ctx.Decline("not-automated", func() string { return "only reports drift, because its sync is not automated" })
	if !app.Status.OutOfSync || app.Status.Commit != head.Number {
		ctx.Remark(record.Left, func() string {
			return fmt.Sprintf("finds the cluster OutOfSync with commit %d, but with automated sync off it only reports that", head.Number)
		})
	}
}
