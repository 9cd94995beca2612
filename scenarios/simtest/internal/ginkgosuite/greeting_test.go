package ginkgosuite

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var key = client.ObjectKey{Namespace: "default", Name: "welcome"}

func greeting(text string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Greeting",
		"metadata": map[string]any{"namespace": key.Namespace, "name": key.Name}, "spec": map[string]any{"text": text},
	}}
}

// GreetingReconciler copies a Greeting's text to a ConfigMap.
type GreetingReconciler struct{ client.Client }

func (r *GreetingReconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).For(greeting("")).Owns(new(corev1.ConfigMap)).Complete(r)
}

func (r *GreetingReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	g := greeting("")
	if err := r.Get(ctx, req.NamespacedName, g); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: req.Namespace, Name: req.Name}}
	_, err := ctrl.CreateOrUpdate(ctx, r.Client, configMap, func() error {
		text, _, _ := unstructured.NestedString(g.Object, "spec", "text")
		configMap.Data = map[string]string{"text": text}
		return ctrl.SetControllerReference(g, configMap, r.Scheme())
	})
	return ctrl.Result{}, err
}
