package operator

import (
	"errors"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
)

// config maintains the objects that depend only on the spec.
func (r *operator) config(ctx *client.Context, s snapshot) outcome {
	if s.Spec.Replicas == 0 && s.Status.Primary == "" {
		return outcome{} // there has never been anything to configure
	}
	// The role step decides which Pod the primary's Service selects.
	services := append(when(true, api.HeadlessService(s.Cluster)), when(s.service().UID != 0, s.service())...)
	return result(errors.Join(
		ensure(ctx, r.configMaps, s.configMaps, when(true, api.ConfigMap(s.Cluster))),
		ensure(ctx, r.services, s.services, services),
		ensure(ctx, r.poolers, s.poolers, when(s.Spec.Pooler > 0, api.Pooler(s.Cluster))),
		ensure(ctx, r.certificates, s.certificates, when(s.Spec.Certificates, api.ClusterCertificates(s.Cluster)...)),
		ensure(ctx, r.backups, s.backups, when(s.Spec.Backup != "", api.Backup(s.Cluster)))))
}

// ensure creates, patches and deletes objects of one kind until they match want. Their names
// are fixed, so a stale cache causes an AlreadyExists error, never a second object.
func ensure[Spec, Status comparable](ctx *client.Context, c client.Client[Spec, Status], have, want []kube.Resource[Spec, Status]) (err error) {
	for _, w := range want {
		if i := indexOf(have, w.Key); i < 0 {
			err = errors.Join(err, kube.IgnoreAlreadyExists(c.Create(ctx, w)))
		} else if have[i].Spec != w.Spec {
			err = errors.Join(err, c.Patch(ctx, have[i], w.Spec))
		}
	}
	for _, h := range have {
		if indexOf(want, h.Key) < 0 {
			err = errors.Join(err, kube.IgnoreNotFound(c.Delete(ctx, h.Key)))
		}
	}
	return err
}

func indexOf[Spec, Status comparable](objects []kube.Resource[Spec, Status], key kube.Key) int {
	return slices.IndexFunc(objects, func(o kube.Resource[Spec, Status]) bool { return o.Key == key })
}

func when[Object any](wanted bool, objects ...Object) []Object {
	if !wanted {
		return nil
	}
	return objects
}

type plainClient[Spec comparable] = client.Client[Spec, struct{}]

// dependents are the objects that a cluster owns, apart from its Pods and claims.
type dependents struct {
	configMaps   []api.Plain[api.ConfigSpec]
	services     []api.Plain[api.ServiceSpec]
	poolers      []api.Plain[api.PoolerSpec]
	certificates []api.Plain[api.CertificateSpec]
	backups      []api.Plain[api.BackupSpec]
}

func (r *operator) listDependents(ctx *client.Context, cluster api.Cluster) (d dependents, err error) {
	var errs [5]error
	owned := kube.OwnedBy(cluster.Meta)
	d.configMaps, errs[0] = r.configMaps.List(ctx, owned)
	d.services, errs[1] = r.services.List(ctx, owned)
	d.poolers, errs[2] = r.poolers.List(ctx, owned)
	d.certificates, errs[3] = r.certificates.List(ctx, owned)
	d.backups, errs[4] = r.backups.List(ctx, owned)
	return d, errors.Join(errs[:]...)
}

// service returns the primary's Service, or the zero value.
func (s snapshot) service() (service api.Plain[api.ServiceSpec]) {
	if i := slices.IndexFunc(s.services, func(o api.Plain[api.ServiceSpec]) bool { return o.Spec.Target != "" }); i >= 0 {
		return s.services[i]
	}
	return service
}
