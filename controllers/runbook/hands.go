package runbook

import (
	"errors"
	"time"

	"github.com/loopsim/loopsim/controllers/internal/collector"
	"github.com/loopsim/loopsim/controllers/internal/orphans"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

const (
	timeout     = time.Second
	promoteWait = time.Minute // pg_ctl's
)

// Options are those that apply on a database.
type Options struct {
	growth   collector.Growth
	patience int
}

// EdgeFields declares edge's.
func (o *Options) EdgeFields() []decl.Field { return o.growth.Fields() }

// WatchdogFields declares the watchdog's.
func (o *Options) WatchdogFields() []decl.Field {
	return append(o.growth.Fields(), decl.Option("failures", decl.Count(&o.patience, 1, 1_000_000), "3", "In how many rounds in a row the primary must fail before a standby is promoted."))
}

// MaxSize returns the size that no disk is grown past.
func (o *Options) MaxSize() int64 { return o.growth.MaxSize() }

// hands are the commands that a person would type.
type hands struct {
	Options
	db       api.Database
	clusters api.ClusterClient
	pods     api.PodClient
	claims   api.ClaimClient
	services client.Client[api.ServiceSpec, struct{}]
}

func newHands(db api.Database, o Options) hands {
	return hands{o, db, client.For(api.Clusters, client.Live), client.For(api.Pods, client.Live), client.For(api.Claims, client.Live), client.For(api.Services, client.Live)}
}

// failOver promotes the first standby that answers, and returns its name. It
// does not ask which has the most, nor make sure that the old primary has stopped.
func (h hands) failOver(ctx *client.Context, cluster api.Cluster, old string) (promoted string, err error) {
	var standbys []string
	for i := range cluster.Spec.Replicas {
		if name := api.InstanceName(cluster, i); name != old {
			if health, _ := h.db.Health(ctx, name, timeout); health.Up && health.Data == api.StandbyData {
				standbys = append(standbys, name)
			}
		}
	}
	if standbys == nil {
		return "", nil
	}
	promoted = standbys[0]
	if err := h.run(ctx, promoted, api.Command{Verb: api.Promote, Wait: promoteWait}); err != nil {
		return "", err
	}
	for _, name := range standbys[1:] {
		err = errors.Join(err, h.run(ctx, name, api.Command{Verb: api.Follow, Instance: promoted}))
	}
	return promoted, errors.Join(err, h.services.Patch(ctx, api.PrimaryService(cluster, old), api.ServiceSpec{Target: promoted}))
}

func (h hands) whoIsPrimary(ctx *client.Context, cluster api.Cluster) (string, error) {
	service, err := h.services.Get(ctx, api.PrimaryService(cluster, "").Key)
	return service.Spec.Target, err
}

// setUp returns the primary, once it has made a new cluster's Services or taken them over.
func (h hands) setUp(ctx *client.Context, cluster api.Cluster) (primary string, err error) {
	service, err := h.services.Get(ctx, api.PrimaryService(cluster, "").Key)
	if kube.IgnoreNotFound(err) != nil || service.Controller().UID == cluster.UID {
		return service.Spec.Target, err
	}
	primary, err = orphans.Adopt(ctx, cluster)
	if err != nil || primary != "" {
		return primary, err
	}
	primary = api.InstanceName(cluster, 0)
	err = kube.IgnoreAlreadyExists(h.services.Create(ctx, api.HeadlessService(cluster)))
	if err == nil {
		err = h.services.Create(ctx, api.PrimaryService(cluster, primary))
	}
	if err != nil {
		return "", err
	}
	return primary, nil
}

// grow asks for the spec's size or, if the disk is filling, a step more than it has.
func (h hands) grow(ctx *client.Context, cluster api.Cluster, instance string, filling bool) error {
	claim, err := h.claims.Get(ctx, api.NewClaim(cluster, instance, 0).Key)
	if err != nil {
		return kube.IgnoreNotFound(err) // an ephemeral disk cannot grow
	}
	size := cluster.Spec.Storage
	if filling {
		size = max(size, h.growth.Next(ctx, claim.Status.Capacity))
	}
	if size <= claim.Spec.Size {
		return nil
	}
	return h.claims.Patch(ctx, claim, api.ClaimSpec{Size: size})
}

func (h hands) create(ctx *client.Context, cluster api.Cluster, ordinal int) error {
	pod := api.NumberedPod(cluster, ordinal)
	if pod.Spec.Claim != "" {
		if err := h.claims.Create(ctx, api.NewClaim(cluster, pod.Name, cluster.Spec.Storage)); kube.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return kube.IgnoreAlreadyExists(h.pods.Create(ctx, pod))
}

// run gives commands in turn, up to the first that fails.
func (h hands) run(ctx *client.Context, instance string, commands ...api.Command) error {
	for _, c := range commands {
		if err := h.db.Run(ctx, instance, timeout, c); err != nil {
			return err
		}
	}
	return nil
}
