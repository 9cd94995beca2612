package simtest_test

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	builtin "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
)

// This file is an operator as its author would have it. It knows nothing of simtest.

// Pool asks for some Pods.
type Pool struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   PoolSpec   `json:"spec"`
	Status PoolStatus `json:"status,omitzero"`
}

type PoolSpec struct {
	Replicas int `json:"replicas"`
}

type PoolStatus struct {
	Replicas int    `json:"replicas,omitempty"`
	Note     string `json:"note,omitempty"`
}

type PoolList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Pool `json:"items"`
}

func (p *Pool) DeepCopyObject() runtime.Object {
	copied := *p
	p.DeepCopyInto(&copied.ObjectMeta)
	return &copied
}

func (l *PoolList) DeepCopyObject() runtime.Object {
	copied := &PoolList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for i := range l.Items {
		copied.Items = append(copied.Items, *l.Items[i].DeepCopyObject().(*Pool))
	}
	return copied
}

var (
	version = schema.GroupVersion{Group: "example.com", Version: "v1"}
	scheme  = func() *runtime.Scheme {
		s := runtime.NewScheme()
		if err := builtin.AddToScheme(s); err != nil {
			panic(err)
		}
		s.AddKnownTypes(version, new(Pool), new(PoolList))
		metav1.AddToGroupVersion(s, version)
		return s
	}()
)

// PoolReconciler counts a pool's Pods in its cache, and creates those that are missing.
type PoolReconciler struct {
	client.Client
	// FixedNames gives each Pod a name that a second create would collide with.
	FixedNames   bool
	WritesStatus bool
	RequeueAfter time.Duration
	Workers      int
}

func (r *PoolReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(new(Pool)).Owns(new(corev1.Pod)).
		WithOptions(controller.Options{MaxConcurrentReconciles: r.Workers}).Complete(r)
}

func (r *PoolReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	var pool Pool
	if err := r.Get(ctx, req.NamespacedName, &pool); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	var pods corev1.PodList
	if err := r.List(ctx, &pods, client.InNamespace(pool.Namespace), client.MatchingLabels{"pool": pool.Name}); err != nil {
		return ctrl.Result{}, err
	}
	for i := range pool.Spec.Replicas {
		exists := i < len(pods.Items)
		if r.FixedNames {
			exists = slices.ContainsFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Name == podName(&pool, i) })
		}
		if exists {
			continue
		}
		if err := r.createPod(ctx, &pool, i); client.IgnoreAlreadyExists(err) != nil {
			return ctrl.Result{}, err
		}
	}
	if r.WritesStatus && pool.Status.Replicas != len(pods.Items) {
		pool.Status.Replicas = len(pods.Items)
		return ctrl.Result{RequeueAfter: r.RequeueAfter}, r.Status().Update(ctx, &pool)
	}
	return ctrl.Result{RequeueAfter: r.RequeueAfter}, nil
}

func (r *PoolReconciler) createPod(ctx context.Context, pool *Pool, ordinal int) error {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: pool.Namespace, GenerateName: pool.Name + "-", Labels: map[string]string{"pool": pool.Name}},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "nginx:1"}}},
	}
	if r.FixedNames {
		pod.Name, pod.GenerateName = podName(pool, ordinal), ""
	}
	if err := ctrl.SetControllerReference(pool, pod, r.Scheme()); err != nil {
		return err
	}
	return r.Create(ctx, pod)
}

func podName(pool *Pool, ordinal int) string { return fmt.Sprintf("%s-%d", pool.Name, ordinal) }
