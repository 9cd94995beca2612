package star

import (
	"reflect"
	"slices"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// vocabulary holds the kinds, the shapes and the members of ctx. Each program builds its own, so a command that
// runs no script does not pay for one.
type vocabulary struct {
	kinds  []*kind
	names  []string
	shapes shapes
	parts  []api.Binding
	ctx    *group
}

func newVocabulary(parts []api.Binding, declared ...*kube.Kind) *vocabulary {
	w := &vocabulary{shapes: newShapes(), parts: parts}
	w.ctx = newGroup("ctx", w.members())
	for _, k := range declared { // they come first, so that they hide a built-in kind of the same name
		bind(w, api.CustomType(k), "", nil)
	}
	bind(w, api.Clusters, "", nil)
	bind(w, api.Pods, "Named by the API server, or given a name such as db-0. In a database, db-0 also mounts the claim data-db-0.", func(c api.Cluster, name string) api.Pod {
		if name == "" {
			return api.NewPod(c)
		}
		pod := api.NumberedPod(c, 0)
		if pod.Spec.Claim != "" {
			pod.Spec.Claim = api.ClaimName(name)
		}
		return pod
	})
	bind(w, api.Claims, "A claim with the cluster's storage size. The claim of db-0 is named data-db-0.", func(c api.Cluster, _ string) api.Claim {
		return api.NewClaim(c, api.InstanceName(c, 0), c.Spec.Storage)
	})
	bind(w, api.Services, "db-rw, which clients write through.", func(c api.Cluster, _ string) api.Plain[api.ServiceSpec] {
		return api.PrimaryService(c, c.Status.Primary)
	})
	bind(w, api.ConfigMaps, "db-config, with the cluster's parameters.", unnamed(api.ConfigMap))
	bind(w, api.Leases, "db-primary, which is valid for 15s from its renewTime. Only a live read is sure to see the latest renewal.", unnamed(api.PrimaryLease))
	bind(w, api.Poolers, "db-pooler.", unnamed(api.Pooler))
	bind(w, api.Certificates, "db-server.", func(c api.Cluster, _ string) api.Plain[api.CertificateSpec] { return api.ClusterCertificates(c)[0] })
	bind(w, api.Backups, "db-backup.", unnamed(api.Backup))
	bind(w, api.ReplicaSets, "Empty, and named for the cluster's image.", func(c api.Cluster, _ string) api.ReplicaSet { return api.NewReplicaSet(c, 1) })
	bind(w, api.Applications, "db-app, with no owner.", func(c api.Cluster, _ string) api.Application {
		return api.Application{Meta: kube.Meta{Key: api.ApplicationKey(c.Key), Labels: c.Labels}}
	})
	bind(w, api.CronJobs, "db-backup-cron, for a BackupSchedule as its owner.", nil)
	bind(w, api.Secrets, "", nil)
	bind(w, api.Logins, "db-login.", func(c api.Cluster, _ string) api.Child { return api.NewChild(api.Logins, c, api.SecretSpec{}) })
	bind(w, api.Proxies, "db-proxy.", func(c api.Cluster, _ string) api.Child { return api.NewChild(api.Proxies, c, api.SecretSpec{}) })
	bind(w, api.Nodes, "", nil)
	bind(w, api.Volumes, "", nil)
	bind(w, api.Budgets, "db-pdb, for all of the cluster's Pods. Set its minAvailable, or its maxUnavailable in place of -1. Its role may be primary or standby, as status.primary says.",
		func(c api.Cluster, _ string) api.Budget { return api.NewBudget(c, api.AnyRole, 0) })
	for _, a := range answers(parts) {
		if a.typ != nil {
			w.shapes.of(a.typ)
		}
	}
	return w
}

func unnamed[R any](build func(api.Cluster) R) func(api.Cluster, string) R {
	return func(c api.Cluster, _ string) R { return build(c) }
}

func (w *vocabulary) of(k *kube.Kind) *kind { return w.kinds[slices.Index(w.names, k.Name)] }

func (w *vocabulary) named(name string) (*kind, error) {
	if i := decl.Index(w.names, name); i >= 0 {
		return w.kinds[i], nil
	}
	for _, k := range w.kinds {
		if decl.Index(k.Aliases, name) >= 0 {
			return k, nil
		}
	}
	if decl.Same(name, "cluster") {
		return w.of(api.Clusters.Kind), nil
	}
	return nil, newMistake(decl.Suggest(name, w.names), "unknown kind %q", name)
}

// kind is a [kube.Type] without its type parameters.
type kind struct {
	*kube.Kind
	access
	spec, status, ownerRef *shape
	// doc says what ctx.new makes.
	doc string
}

type access interface {
	// make returns an object that belongs to an owner, as a built-in controller would make it.
	make(owner *object, name string) *object
	// copy returns a pointer to a kube.Resource.
	copy(stored *kube.Object) any
	// write sends an object to the API server, and replaces its content with the stored result.
	write(worker *client.Context, verb kube.Verb, part kube.Part, o *object, lock client.Locking) error
	delete(worker *client.Context, key kube.Key, o kube.DeleteOptions) error

	peek(m *manager.Manager, sel kube.Selector) []kube.Key
	watch(c *manager.Controller, keys func(*kube.Meta) []kube.Key)
	handle(m *manager.Manager, keep manager.Predicate, h func(worker *client.Context, what kube.EventType, old starlark.Value, now *object) error)
}

type typed[Spec, Status comparable] struct {
	kind *kind
	typ  kube.Type[Spec, Status]
	// child, unless nil, makes the object of this kind that belongs to a cluster.
	child func(cluster api.Cluster, name string) kube.Resource[Spec, Status]
}

func bind[Spec, Status comparable](w *vocabulary, t kube.Type[Spec, Status], doc string, child func(api.Cluster, string) kube.Resource[Spec, Status]) {
	k := &kind{Kind: t.Kind, doc: doc, spec: w.shapes.of(reflect.TypeFor[Spec]()), status: w.shapes.of(reflect.TypeFor[Status]()), ownerRef: w.shapes.of(reflect.TypeFor[kube.OwnerRef]())}
	k.access = typed[Spec, Status]{k, t, child}
	w.kinds, w.names = append(w.kinds, k), append(w.names, t.Name)
}

func (k *kind) wrap(pointer any) *object {
	o := &object{kind: k}
	o.replaceContent(pointer)
	return o
}

// resourceOf returns what a value holds, if it is an R.
func resourceOf[R any](v reflect.Value) (*R, bool) { return reflect.TypeAssert[*R](v.Addr()) }

func (o *object) reference() kube.OwnerRef {
	return kube.OwnerRef{Kind: o.kind.Name, Name: o.meta().Name, UID: o.meta().UID, Controller: true, Blocks: true}
}

func (t typed[Spec, Status]) make(owner *object, name string) *object {
	m := owner.meta()
	var made any = &kube.Resource[Spec, Status]{Meta: kube.Meta{
		Key: kube.Key{Namespace: m.Namespace}, GenerateName: m.Name + "-", Owners: []kube.OwnerRef{owner.reference()}, Labels: m.Labels,
	}}
	switch r := owner.draft().Addr().Interface().(type) {
	case *api.Cluster:
		if t.child != nil {
			made = new(t.child(*r, name))
		}
	case *api.ReplicaSet:
		if t.typ.Kind == api.Pods.Kind {
			made = new(api.ReplicaPod(*r))
		}
	case *api.Plain[api.BackupSpec]:
		if t.typ.Kind == api.CronJobs.Kind {
			made = new(api.BackupJob(*r))
		}
	}
	o := t.kind.wrap(made)
	if name != "" {
		m := metaOf(o.read())
		m.Name, m.GenerateName = name, ""
	}
	return o
}

func (t typed[Spec, Status]) copy(stored *kube.Object) any { return new(t.typ.View(stored)) }

func (t typed[Spec, Status]) write(worker *client.Context, verb kube.Verb, part kube.Part, o *object, lock client.Locking) (err error) {
	before, _ := resourceOf[kube.Resource[Spec, Status]](o.read())
	after, _ := resourceOf[kube.Resource[Spec, Status]](o.draft())
	var stored kube.Resource[Spec, Status]
	switch c := client.For(t.typ, client.Live); verb {
	case kube.VerbCreate:
		stored, err = c.CreateAndGet(worker, *after)
	case kube.VerbUpdate:
		stored, err = c.UpdatePart(worker, part, *after)
	default:
		stored, err = c.MergePart(worker, part, *before, *after, lock)
	}
	if err == nil {
		o.replaceContent(&stored)
	}
	return err
}

func (t typed[Spec, Status]) delete(worker *client.Context, key kube.Key, o kube.DeleteOptions) error {
	return client.For(t.typ, client.Live).DeleteWith(worker, key, o)
}

func (t typed[Spec, Status]) peek(m *manager.Manager, sel kube.Selector) (keys []kube.Key) {
	for _, r := range manager.Peek(m, t.typ, sel) {
		keys = append(keys, r.Key)
	}
	return keys
}

func (t typed[Spec, Status]) watch(c *manager.Controller, keys func(*kube.Meta) []kube.Key) {
	manager.Watches(c, t.typ, func(r kube.Resource[Spec, Status]) []kube.Key { return keys(&r.Meta) })
}

func (t typed[Spec, Status]) handle(m *manager.Manager, keep manager.Predicate, h func(*client.Context, kube.EventType, starlark.Value, *object) error) {
	manager.Handle(m, t.typ, keep, func(worker *client.Context, e manager.Event[Spec, Status]) error {
		var old starlark.Value = starlark.None
		if e.Old.UID != 0 {
			old = t.kind.wrap(&e.Old)
		}
		return h(worker, e.Type, old, t.kind.wrap(&e.New))
	})
}
