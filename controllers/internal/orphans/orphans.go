package orphans

import (
	"errors"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

var errTaken = errors.New("the previous cluster with this name has not been garbage collected yet")

// Adopt makes a cluster the owner of every object that has the cluster's label and no owner.
// It returns the instance that the primary's Service selects, if there is one.
//
// It fails while a deleted cluster's Service or Lease still exists. These are created only
// once: the create would fail with AlreadyExists, and the garbage collector would then delete
// the old object.
func Adopt(ctx *client.Context, cluster api.Cluster) (primary string, err error) {
	services, servicesErr := adopt(ctx, api.Services, cluster)
	leases, leasesErr := adopt(ctx, api.Leases, cluster)
	err = errors.Join(servicesErr, leasesErr)
	if err != nil {
		return "", err
	}
	if ownedByAnother(services, cluster) || ownedByAnother(leases, cluster) {
		return "", errTaken
	}
	for _, service := range services {
		primary = max(primary, service.Spec.Target) // the headless Service has no target
	}
	return primary, errors.Join(
		errorOf(adopt(ctx, api.Pods, cluster)), errorOf(adopt(ctx, api.Claims, cluster)), errorOf(adopt(ctx, api.ConfigMaps, cluster)),
		errorOf(adopt(ctx, api.Poolers, cluster)), errorOf(adopt(ctx, api.Certificates, cluster)), errorOf(adopt(ctx, api.Backups, cluster)))
}

// adopt reads from the API server, because a cache may not show yet that an object was
// orphaned.
func adopt[Spec, Status comparable](ctx *client.Context, kind kube.Type[Spec, Status], cluster api.Cluster) ([]kube.Resource[Spec, Status], error) {
	c := client.For(kind, client.Live)
	found, err := c.List(ctx, api.Labelled(cluster.Key))
	for _, orphan := range found {
		if adopted := orphan; len(orphan.Owners) == 0 && !orphan.Terminating() {
			adopted.Owners = api.Clusters.Owning(cluster)
			err = errors.Join(err, errorOf(c.Merge(ctx, orphan, adopted, client.OptimisticLock)))
		}
	}
	return found, err
}

func ownedByAnother[Spec comparable](objects []api.Plain[Spec], cluster api.Cluster) bool {
	return slices.ContainsFunc(objects, func(o api.Plain[Spec]) bool { return len(o.Owners) > 0 && o.Controller().UID != cluster.UID })
}

func errorOf[T any](_ T, err error) error { return err }
