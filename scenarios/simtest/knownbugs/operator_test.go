package knownbugs

import (
	"context"
	"errors"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// operator is a reconciler's access to the cluster. Its Client reads the cache.
type operator struct {
	client.Client
	live client.Reader
	// fixed chooses the twin that does not have the bug.
	fixed bool
}

func newOperator(mgr ctrl.Manager, fixed bool) *operator {
	return &operator{Client: mgr.GetClient(), live: mgr.GetAPIReader(), fixed: fixed}
}

type (
	// keyFunc reconciles a key, and databaseFunc a Database that exists.
	keyFunc      func(*operator, context.Context, client.ObjectKey) error
	databaseFunc func(*operator, context.Context, *Database) error
)

// cached reads the Database from the cache, as a scaffolded reconciler does.
func cached(do databaseFunc) keyFunc {
	return func(o *operator, ctx context.Context, key client.ObjectKey) error {
		return o.withDatabase(ctx, o.Client, key, do)
	}
}

// uncached reads the Database from the API server. A pair that deletes things uses it, so that it does not also
// have the bugs of a stale cache.
func uncached(do databaseFunc) keyFunc {
	return func(o *operator, ctx context.Context, key client.ObjectKey) error {
		return o.withDatabase(ctx, o.live, key, do)
	}
}

func (o *operator) withDatabase(ctx context.Context, from client.Reader, key client.ObjectKey, do databaseFunc) error {
	db := new(Database)
	if err := from.Get(ctx, key, db); err != nil {
		return client.IgnoreNotFound(err)
	}
	return do(o, ctx, db)
}

func (o *operator) reconciler(do keyFunc) reconcile.Func {
	return func(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
		return ctrl.Result{}, do(o, ctx, req.NamespacedName)
	}
}

// watching begins a controller of Databases, and of the objects of some kinds that have their label.
func watching(mgr ctrl.Manager, kinds ...client.Object) *builder.Builder {
	b := ctrl.NewControllerManagedBy(mgr).For(new(Database))
	for _, kind := range kinds {
		b = b.Watches(kind, handler.EnqueueRequestsFromMapFunc(databaseOf))
	}
	return b
}

func databaseOf(_ context.Context, obj client.Object) []ctrl.Request {
	name := obj.GetLabels()[databaseLabel]
	if name == "" {
		return nil
	}
	return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: obj.GetNamespace(), Name: name}}}
}

// ensure creates an object, or else replaces it with the one that exists. AlreadyExists is an error, so that the
// reconcile is repeated once the cache has caught up.
func ensure[T any, P interface {
	*T
	client.Object
}](ctx context.Context, c client.Client, obj P) error {
	var existing T
	err := c.Get(ctx, client.ObjectKeyFromObject(obj), P(&existing))
	if apierrors.IsNotFound(err) {
		return c.Create(ctx, obj)
	}
	if err == nil {
		*obj = existing
	}
	return err
}

// remove deletes whichever object has this one's name, if the cache has one.
func (o *operator) remove(ctx context.Context, obj client.Object) error {
	if err := o.Get(ctx, client.ObjectKeyFromObject(obj), obj); err != nil || obj.GetDeletionTimestamp() != nil {
		return client.IgnoreNotFound(err)
	}
	return client.IgnoreNotFound(o.Delete(ctx, obj))
}

// sameUID keeps a deletion from hitting a newer object of the same name.
func sameUID(obj client.Object) client.Preconditions {
	return client.Preconditions{UID: new(obj.GetUID())}
}

// confirm fails unless the API server has the same version of a Database.
func (o *operator) confirm(ctx context.Context, db *Database) error {
	var current Database
	if err := o.live.Get(ctx, client.ObjectKeyFromObject(db), &current); err != nil {
		return err
	}
	if current.ResourceVersion != db.ResourceVersion {
		return errors.New("the cached Database is out of date")
	}
	return nil
}

func (o *operator) listOf(ctx context.Context, db *Database, list client.ObjectList) error {
	return o.List(ctx, list, client.InNamespace(db.Namespace), client.MatchingLabels(db.labels()))
}

func (o *operator) deleteAllOf(ctx context.Context, db *Database, kind client.Object) error {
	return o.DeleteAllOf(ctx, kind, client.InNamespace(db.Namespace), client.MatchingLabels(db.labels()))
}

const finalizer = "example.com/clean-up"

func (o *operator) addFinalizer(ctx context.Context, db *Database) error {
	if controllerutil.ContainsFinalizer(db, finalizer) {
		return nil
	}
	controllerutil.AddFinalizer(db, finalizer)
	return o.Update(ctx, db)
}

func (o *operator) removeFinalizer(ctx context.Context, db *Database) error {
	controllerutil.RemoveFinalizer(db, finalizer)
	return o.Update(ctx, db)
}

func (o *operator) setPhase(ctx context.Context, db *Database, phase string) error {
	db.Status.Phase = phase
	return o.Status().Update(ctx, db)
}

// ensureConfig creates or updates the Database's ConfigMap.
func (o *operator) ensureConfig(ctx context.Context, db *Database, config string) error {
	stored := db.configMap(config)
	if err := ensure(ctx, o, stored); err != nil || stored.Data["config"] == config {
		return err
	}
	stored.Data["config"] = config
	return o.Update(ctx, stored)
}

func (o *operator) setReplicas(ctx context.Context, set *appsv1.StatefulSet, replicas int32) error {
	if *set.Spec.Replicas == replicas {
		return nil
	}
	set.Spec.Replicas = &replicas
	return o.Update(ctx, set)
}

// ensureReplicas creates or scales a StatefulSet.
func (o *operator) ensureReplicas(ctx context.Context, set *appsv1.StatefulSet) error {
	wanted := *set.Spec.Replicas
	if err := ensure(ctx, o, set); err != nil {
		return err
	}
	return o.setReplicas(ctx, set, wanted)
}

// hasScaled reports whether a StatefulSet has as many Pods as it should, with none still terminating.
func hasScaled(set *appsv1.StatefulSet) bool {
	return set.Status.ObservedGeneration == set.Generation && set.Status.Replicas == *set.Spec.Replicas
}

// ordinal returns the number at the end of the name of a StatefulSet's Pod or claim.
func ordinal(name string) int32 {
	n, _ := strconv.ParseInt(name[strings.LastIndex(name, "-")+1:], 10, 32) // the StatefulSet controller wrote it
	return int32(n)
}

// deleteSurplusClaims deletes the claims of the Pods that a scale-down has removed.
func (o *operator) deleteSurplusClaims(ctx context.Context, db *Database, set *appsv1.StatefulSet) error {
	var claims corev1.PersistentVolumeClaimList
	if err := o.listOf(ctx, db, &claims); err != nil || !hasScaled(set) {
		return err
	}
	for _, claim := range claims.Items {
		if ordinal(claim.Name) < *set.Spec.Replicas {
			continue
		}
		if err := o.remove(ctx, &claim); err != nil {
			return err
		}
	}
	return nil
}
