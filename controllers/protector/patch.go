package protector

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// patch is a mistake. It sends "the finalizers are now these", as it reckons them
// from its own copy, and so undoes whatever another has done to the list since.
func (r *protector) patch(ctx *client.Context, before, after api.Cluster) error {
	_, err := r.clusters.Merge(ctx, before, after, client.Unlocked)
	return err
}
