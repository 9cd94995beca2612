package apiserver

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

// checkMeta validates an object's metadata, unless an update leaves that as it is.
func (k *Kind) checkMeta(obj client.Object, current *kube.Object) error {
	checked := metav1.ObjectMeta{
		Name: obj.GetName(), Namespace: k.Key(obj.GetNamespace(), "").Namespace, Labels: obj.GetLabels(), Annotations: obj.GetAnnotations(),
		OwnerReferences: obj.GetOwnerReferences(), Finalizers: obj.GetFinalizers(),
	}
	if current == nil {
		checked.GenerateName = obj.GetGenerateName()
	} else if maps.Equal(checked.Labels, current.Labels) && maps.Equal(checked.Annotations, current.Annotations) &&
		slices.Equal(checked.Finalizers, current.Finalizers) && slices.EqualFunc(checked.OwnerReferences, current.Body.(*body).owners, sameReference) {
		return nil
	}
	validName := k.validName
	if validName == nil {
		validName = validation.NameIsDNSSubdomain
	}
	errs := validation.ValidateObjectMeta(&checked, k.Namespaced, validName, metadataPath)
	for i, name := range checked.Finalizers {
		if !k.plainFinalizers && !strings.Contains(name, "/") && name != string(corev1.FinalizerKubernetes) && !kube.IsCollectorFinalizer(name) {
			errs = append(errs, field.Invalid(metadataPath.Child("finalizers").Index(i), name, "a finalizer of a built-in kind needs a domain, as in example.com/"+name))
		}
	}
	return Invalid(errs...)
}

var metadataPath = field.NewPath("metadata")

func sameReference(a, b metav1.OwnerReference) bool {
	return a.UID == b.UID && a.Name == b.Name && a.Kind == b.Kind && a.APIVersion == b.APIVersion &&
		ptr.Equal(a.Controller, b.Controller) && ptr.Equal(a.BlockOwnerDeletion, b.BlockOwnerDeletion)
}

// required returns an error if a value is empty.
func required(path *field.Path, length int) field.ErrorList {
	if length > 0 {
		return nil
	}
	return field.ErrorList{field.Required(path, "")}
}

// oneOf returns an error if a value is not among those allowed.
func oneOf[T ~string](path *field.Path, value T, allowed ...T) field.ErrorList {
	if slices.Contains(allowed, value) {
		return nil
	}
	return field.ErrorList{field.NotSupported(path, value, allowed)}
}

// unchanged returns an error if an update changes a field. It shows neither value.
func unchanged[T any](path *field.Path, is, was T) field.ErrorList {
	if equality.Semantic.DeepEqual(is, was) {
		return nil
	}
	return field.ErrorList{field.Forbidden(path, validation.FieldImmutableErrorMsg)}
}

// chosen returns the JSON names of the members that are set in a struct of pointers, of which one should be.
func chosen[T any](union *T) (names []string) {
	members := reflect.ValueOf(union).Elem()
	for i := range members.NumField() {
		if !members.Field(i).IsZero() {
			name, _, _ := strings.Cut(members.Type().Field(i).Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}

// exactlyOne returns an error unless one member is set in a struct of pointers.
func exactlyOne[T any](path *field.Path, union *T, what string) field.ErrorList {
	switch names := chosen(union); len(names) {
	case 0:
		return field.ErrorList{field.Required(path, "needs a "+what)}
	case 1:
		return nil
	default:
		return field.ErrorList{field.Forbidden(path.Child(names[1]), "may have only one "+what+", and has "+strings.Join(names, " and "))}
	}
}

// Invalid returns the Invalid error for some field errors, or nil if there are none.
func Invalid(errs ...*field.Error) error {
	if len(errs) == 0 {
		return nil
	}
	// Errors about a map's keys come in any order.
	slices.SortFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	refusal := &refusalError{reason: kube.ErrInvalid, detail: field.ErrorList(errs).ToAggregate().Error()}
	for _, f := range errs {
		refusal.causes = append(refusal.causes, metav1.StatusCause{Type: metav1.CauseType(f.Type), Message: f.ErrorBody(), Field: f.Field})
	}
	return refusal
}
