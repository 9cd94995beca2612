package postgres

import (
	"context"
	"maps"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Operator is the manager's part. Its Fencing must be the same as the agent's.
type Operator struct{ Fencing bool }

// Setup adds the operator's controller to a manager.
func (o Operator) Setup(mgr manager.Manager) error {
	r := &reconciler{Operator: o, Client: mgr.GetClient(), waits: map[types.NamespacedName]waiting{}}
	return builder.ControllerManagedBy(mgr).For(new(Cluster)).Owns(new(appsv1.StatefulSet)).Owns(new(corev1.Service)).Complete(r)
}

type reconciler struct {
	Operator
	client.Client
	// waits is kept in memory, so that after a crash each wait starts again, and is never too short.
	waits map[types.NamespacedName]waiting
}

func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	c := new(Cluster)
	if err := r.Get(ctx, req.NamespacedName, c); err != nil || c.DeletionTimestamp != nil {
		delete(r.waits, req.NamespacedName)
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if err := r.ensureObjects(ctx, c); err != nil {
		return reconcile.Result{}, err
	}
	switch next := r.decide(ctx, c); {
	case next != c.Status:
		c.Status = next // if the cache is stale, the update is refused
		return reconcile.Result{}, r.Status().Update(ctx, c)
	case next.Primary == "":
		return reconcile.Result{RequeueAfter: time.Second}, nil
	default:
		return reconcile.Result{RequeueAfter: checkPeriod}, nil
	}
}

func (r *reconciler) ensureObjects(ctx context.Context, c *Cluster) error {
	service := c.clientService()
	selector := maps.Clone(service.Spec.Selector)
	for _, child := range []client.Object{c.headlessService(), c.statefulSet(), service} {
		if err := r.getOrCreate(ctx, c, child); err != nil {
			return err
		}
	}
	if maps.Equal(service.Spec.Selector, selector) {
		return nil
	}
	service.Spec.Selector = selector
	return r.Update(ctx, service)
}

func (r *reconciler) getOrCreate(ctx context.Context, c *Cluster, child client.Object) error {
	if err := r.Get(ctx, client.ObjectKeyFromObject(child), child); !apierrors.IsNotFound(err) {
		return err
	}
	if err := controllerutil.SetControllerReference(c, child, r.Scheme()); err != nil {
		return err
	}
	return client.IgnoreAlreadyExists(r.Create(ctx, child))
}
