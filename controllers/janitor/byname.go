package janitor

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// deleteByName is a mistake, and what a plain Delete does: it removes whatever has
// the name when the call arrives, which need not be what was read.
func (r *janitor) deleteByName(ctx *client.Context, _ api.Cluster, claim api.Claim) error {
	return r.claims.Delete(ctx, claim.Key)
}
