//go:build fidelity

package pool

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Operator counts a pool's Pods, and creates those that are missing. It deletes none.
type Operator struct {
	// LiveReads counts at the server, and not in the cache.
	LiveReads bool
	// FixedNames gives each Pod a name that a second create would collide with.
	FixedNames   bool
	WritesStatus bool
	RequeueAfter time.Duration
	// Counted, unless nil, is told what each pass has read, before it acts.
	Counted func(pool *Pool, pods int)
}

type reconciler struct {
	Operator
	client.Client
	pods client.Reader
}

// Setup adds a new reconciler to a manager.
func (o Operator) Setup(mgr ctrl.Manager) error {
	r := &reconciler{o, mgr.GetClient(), mgr.GetClient()}
	if o.LiveReads {
		r.pods = mgr.GetAPIReader()
	}
	return ctrl.NewControllerManagedBy(mgr).For(new(Pool)).Owns(new(corev1.Pod)).Complete(r)
}

func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var pool Pool
	if err := r.Get(ctx, req.NamespacedName, &pool); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var pods corev1.PodList
	if err := r.pods.List(ctx, &pods, client.InNamespace(pool.Namespace), client.MatchingLabels{"pool": pool.Name}); err != nil {
		return ctrl.Result{}, err
	}
	if r.Counted != nil {
		r.Counted(&pool, len(pods.Items))
	}
	for i := len(pods.Items); i < pool.Spec.Replicas; i++ {
		if err := r.CreatePod(ctx, r.Client, &pool, i); client.IgnoreAlreadyExists(err) != nil {
			return ctrl.Result{}, err
		}
	}
	if r.WritesStatus && pool.Status.Replicas != len(pods.Items) {
		pool.Status.Replicas = len(pods.Items)
		if err := r.Status().Update(ctx, &pool); err != nil {
			return ctrl.Result{}, err
		}
	}
	return ctrl.Result{RequeueAfter: r.RequeueAfter}, nil
}

// CreatePod creates one of a pool's.
func (o Operator) CreatePod(ctx context.Context, c client.Client, pool *Pool, ordinal int) error {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: pool.Namespace, GenerateName: pool.Name + "-", Labels: map[string]string{"pool": pool.Name}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "app:1"}}},
	}
	if o.FixedNames {
		pod.Name, pod.GenerateName = fmt.Sprintf("%s-%d", pool.Name, ordinal), ""
	}
	if err := ctrl.SetControllerReference(pool, pod, c.Scheme()); err != nil {
		return err
	}
	return c.Create(ctx, pod)
}
