package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

func (k *Kind) checkMeta(obj client.Object) error {
	checked := metav1.ObjectMeta{
		Name: obj.GetName(), Namespace: k.Key(obj.GetNamespace(), "").Namespace, Labels: obj.GetLabels(), Annotations: obj.GetAnnotations(),
		OwnerReferences: obj.GetOwnerReferences(), Finalizers: obj.GetFinalizers(),
	}
	validName := k.validName
	if validName == nil {
		validName = validation.NameIsDNSSubdomain
	}
	return Invalid(validation.ValidateObjectMeta(&checked, k.Namespaced, validName, field.NewPath("metadata"))...)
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
