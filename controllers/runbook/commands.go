package runbook

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/controllers/internal/collector"
	"github.com/loopsim/loopsim/controllers/internal/orphans"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

const (
	timeout     = time.Second
	promoteWait = time.Minute // the default of pg_ctl
)

// admin runs the commands that a database administrator would type.
type admin struct {
	growth   collector.Growth
	db       api.Database
	clusters api.ClusterClient
	pods     api.PodClient
	claims   api.ClaimClient
	services client.Client[api.ServiceSpec, struct{}]
}

func newAdmin(db api.Database, growth collector.Growth) admin {
	return admin{growth, db, client.For(api.Clusters, client.Live), client.For(api.Pods, client.Live), client.For(api.Claims, client.Live), client.For(api.Services, client.Live)}
}

// failOver promotes the first standby that answers, and returns its name. It does not check
// which standby has the most WAL, or that the old primary has stopped.
func (a admin) failOver(ctx *client.Context, cluster api.Cluster, old string) (promoted string, err error) {
	var standbys []string
	for i := range cluster.Spec.Replicas {
		if name := api.InstanceName(cluster, i); name != old {
			if health, _ := a.db.Health(ctx, name, timeout); health.Up && health.Data == api.StandbyData {
				standbys = append(standbys, name)
			}
		}
	}
	if standbys == nil {
		return "", nil
	}
	promoted = standbys[0]
	if err := a.run(ctx, promoted, api.Command{Verb: api.Promote, Wait: promoteWait}); err != nil {
		return "", err
	}
	for _, name := range standbys[1:] {
		err = errors.Join(err, a.run(ctx, name, api.Command{Verb: api.Follow, Instance: promoted}))
	}
	return promoted, errors.Join(err, a.services.Patch(ctx, api.PrimaryService(cluster, old), api.ServiceSpec{Target: promoted}))
}

func (a admin) currentPrimary(ctx *client.Context, cluster api.Cluster) (string, error) {
	service, err := a.services.Get(ctx, api.PrimaryService(cluster, "").Key)
	return service.Spec.Target, err
}

// setUp creates or adopts a new cluster's Services, and returns the name of the primary.
func (a admin) setUp(ctx *client.Context, cluster api.Cluster) (primary string, err error) {
	service, err := a.services.Get(ctx, api.PrimaryService(cluster, "").Key)
	if kube.IgnoreNotFound(err) != nil || service.Controller().UID == cluster.UID {
		return service.Spec.Target, err
	}
	primary, err = orphans.Adopt(ctx, cluster)
	if err != nil || primary != "" {
		return primary, err
	}
	primary = api.InstanceName(cluster, 0)
	err = kube.IgnoreAlreadyExists(a.services.Create(ctx, api.HeadlessService(cluster)))
	if err == nil {
		err = a.services.Create(ctx, api.PrimaryService(cluster, primary))
	}
	if err != nil {
		return "", err
	}
	return primary, nil
}

// grow resizes a claim to the spec's size or, if the disk is filling, by one step.
func (a admin) grow(ctx *client.Context, cluster api.Cluster, instance string, filling bool) error {
	claim, err := a.claims.Get(ctx, api.NewClaim(cluster, instance, 0).Key)
	if err != nil {
		return kube.IgnoreNotFound(err) // an ephemeral disk cannot grow
	}
	size := cluster.Spec.Storage
	if filling {
		size = max(size, a.growth.Next(ctx, claim.Status.Capacity))
	}
	if size <= claim.Spec.Size {
		return nil
	}
	return a.claims.Patch(ctx, claim, api.ClaimSpec{Size: size})
}

func (a admin) create(ctx *client.Context, cluster api.Cluster, ordinal int) error {
	pod := api.NumberedPod(cluster, ordinal)
	if pod.Spec.Claim != "" {
		if err := a.claims.Create(ctx, api.NewClaim(cluster, pod.Name, cluster.Spec.Storage)); kube.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return kube.IgnoreAlreadyExists(a.pods.Create(ctx, pod))
}

// run runs commands in order, and stops at the first that fails.
func (a admin) run(ctx *client.Context, instance string, commands ...api.Command) error {
	for _, c := range commands {
		if err := a.db.Run(ctx, instance, timeout, c); err != nil {
			return err
		}
	}
	return nil
}
