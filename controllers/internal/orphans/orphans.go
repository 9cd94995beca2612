package orphans

import (
	"errors"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

var errTaken = errors.New("the last cluster of this name has yet to be collected")

// Adopt makes a cluster the owner of all that bears its name and has no owner. It
// returns the instance that the primary's Service selects, if there is one.
//
// It fails while a deleted cluster's Service or Lease is still there. Each is made only
// once: a create would be refused as a repeat, and then the old one would go.
func Adopt(ctx *client.Context, cluster api.Cluster) (primary string, err error) {
	services, servicesErr := adopt(ctx, api.Services, cluster)
	leases, leasesErr := adopt(ctx, api.Leases, cluster)
	if err = errors.Join(servicesErr, leasesErr); err != nil {
		return "", err
	}
	if anothers(services, cluster) || anothers(leases, cluster) {
		return "", errTaken
	}
	for _, service := range services {
		primary = max(primary, service.Spec.Target) // the headless one has none
	}
	return primary, errors.Join(
		failure(adopt(ctx, api.Pods, cluster)), failure(adopt(ctx, api.Claims, cluster)), failure(adopt(ctx, api.ConfigMaps, cluster)),
		failure(adopt(ctx, api.Poolers, cluster)), failure(adopt(ctx, api.Certificates, cluster)), failure(adopt(ctx, api.Backups, cluster)))
}

// adopt reads live, since a cache may not yet show that an object has been let go.
func adopt[Spec, Status comparable](ctx *client.Context, kind kube.Type[Spec, Status], cluster api.Cluster) ([]kube.Resource[Spec, Status], error) {
	c := client.For(kind, client.Live)
	found, err := c.List(ctx, api.Labelled(cluster.Key))
	for _, orphan := range found {
		if adopted := orphan; len(orphan.Owners) == 0 && !orphan.Terminating() {
			adopted.Owners = api.Clusters.Owning(cluster)
			err = errors.Join(err, failure(c.Merge(ctx, orphan, adopted, client.OptimisticLock)))
		}
	}
	return found, err
}

func anothers[Spec comparable](objects []api.Plain[Spec], cluster api.Cluster) bool {
	return slices.ContainsFunc(objects, func(o api.Plain[Spec]) bool { return len(o.Owners) > 0 && o.Controller().UID != cluster.UID })
}

func failure[T any](_ T, err error) error { return err }
