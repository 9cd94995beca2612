//go:build fidelity

package api

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/loopsim/loopsim/scenarios/simtest/fidelity/internal/pool"
)

// edit is a change that a caller makes to its copy of an object.
type edit struct {
	name  string
	apply func(client.Object)
}

func editing[T client.Object](name string, apply func(T)) edit {
	return edit{name, func(obj client.Object) { apply(obj.(T)) }}
}

// edited returns a changed copy, and the changes in words.
func edited(obj client.Object, edits []edit) (client.Object, string) {
	obj = obj.DeepCopyObject().(client.Object)
	var names []string
	for _, e := range edits {
		e.apply(obj)
		names = append(names, e.name)
	}
	return obj, obj.GetName() + " [" + strings.Join(names, ", ") + "]"
}

var (
	noVersion     = edit{"no resourceVersion", func(obj client.Object) { obj.SetResourceVersion("") }}
	noUID         = edit{"no UID", func(obj client.Object) { obj.SetUID("") }}
	generation    = edit{"generation 9", func(obj client.Object) { obj.SetGeneration(9) }}
	terminating   = edit{"a deletionTimestamp", func(obj client.Object) { obj.SetDeletionTimestamp(new(metav1.Unix(1e9, 0))) }}
	revived       = edit{"no deletionTimestamp", func(obj client.Object) { obj.SetDeletionTimestamp(nil) }}
	noFinalizers  = edit{"no finalizers", func(obj client.Object) { obj.SetFinalizers(nil) }}
	noLabels      = edit{"no labels", func(obj client.Object) { obj.SetLabels(nil) }}
	noOwners      = edit{"no owners", func(obj client.Object) { obj.SetOwnerReferences(nil) }}
	onANode       = editing("a node", func(p *corev1.Pod) { p.Spec.NodeName = "node-1" })
	withAVariable = editing("a variable", func(p *corev1.Pod) { p.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "A", Value: "1"}} })
)

func versionOf(other client.Object) edit {
	return edit{"another copy's resourceVersion", func(obj client.Object) { obj.SetResourceVersion(other.GetResourceVersion()) }}
}

func label(key string) edit {
	return edit{"label " + key, func(obj client.Object) { obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{key: "yes"})) }}
}

func annotation(key string) edit {
	return edit{"annotation " + key, func(obj client.Object) {
		obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{key: "yes"}))
	}}
}

func finalizer(name string) edit {
	return edit{"finalizer " + name, func(obj client.Object) { controllerutil.AddFinalizer(obj, "example.com/"+name) }}
}

func withoutFinalizer(name string) edit {
	return edit{"no finalizer " + name, func(obj client.Object) { controllerutil.RemoveFinalizer(obj, "example.com/"+name) }}
}

// controlledBy adds a reference to a Pool, which need not exist.
func controlledBy(name string, uid types.UID) edit {
	return edit{"controller " + name, func(obj client.Object) {
		if refs := obj.GetOwnerReferences(); !slices.ContainsFunc(refs, func(ref metav1.OwnerReference) bool { return ref.UID == uid }) {
			obj.SetOwnerReferences(append(refs, *metav1.NewControllerRef(&metav1.ObjectMeta{Name: name, UID: uid}, pool.Version.WithKind("Pool"))))
		}
	}}
}
