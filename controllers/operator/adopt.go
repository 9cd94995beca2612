package operator

import (
	"github.com/loopsim/loopsim/controllers/internal/orphans"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// isNew reports whether no pass has ever reported on the cluster.
func (s snapshot) isNew() bool { return s.Status == api.ClusterStatus{} }

// adopt is a new cluster's whole first pass. If a database of its name is still running,
// the status must name that one's primary before any step picks another.
func (r *reconciler) adopt(ctx *client.Context, s snapshot) error {
	primary, err := orphans.Adopt(ctx, s.Cluster)
	if err != nil {
		return err
	}
	return r.status(ctx, s, []note{func(status *api.ClusterStatus) { status.Primary = primary }}).err
}
