package operator

import (
	"github.com/loopsim/loopsim/controllers/internal/orphans"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// isNew reports whether no reconcile has ever written the cluster's status.
func (s snapshot) isNew() bool { return s.Status == api.ClusterStatus{} }

// adopt is all that a new cluster's first reconcile does. If a database with the same name is
// still running, the status must name that database's primary before any step picks another.
func (r *operator) adopt(ctx *client.Context, s snapshot) error {
	primary, err := orphans.Adopt(ctx, s.Cluster)
	if err != nil {
		return err
	}
	return r.status(ctx, s, []statusEdit{func(status *api.ClusterStatus) { status.Primary = primary }}).err
}
