package apiserver

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// binding returns the parts of a RoleBinding or a ClusterRoleBinding.
func binding(obj client.Object) (*rbacv1.RoleRef, []rbacv1.Subject) {
	if b, namespaced := obj.(*rbacv1.RoleBinding); namespaced {
		return &b.RoleRef, b.Subjects
	}
	b := obj.(*rbacv1.ClusterRoleBinding)
	return &b.RoleRef, b.Subjects
}

func defaultBinding(obj client.Object) {
	role, subjects := binding(obj)
	orElse(&role.APIGroup, rbacv1.GroupName)
	for i := range subjects {
		if subjects[i].Kind != rbacv1.ServiceAccountKind {
			orElse(&subjects[i].APIGroup, rbacv1.GroupName)
		}
	}
}

func checkBinding(obj, old client.Object) field.ErrorList {
	role, subjects := binding(obj)
	_, namespaced := obj.(*rbacv1.RoleBinding)
	path, kinds := field.NewPath("roleRef"), []string{"ClusterRole"}
	if namespaced {
		kinds = append(kinds, "Role")
	}
	errs := slices.Concat(oneOf(path.Child("kind"), role.Kind, kinds...), required(path.Child("name"), len(role.Name)))
	for i, subject := range subjects {
		at := field.NewPath("subjects").Index(i)
		errs = slices.Concat(errs, required(at.Child("name"), len(subject.Name)), oneOf(at.Child("kind"), subject.Kind, rbacv1.ServiceAccountKind, rbacv1.UserKind, rbacv1.GroupKind))
		if subject.Kind == rbacv1.ServiceAccountKind && !namespaced {
			errs = append(errs, required(at.Child("namespace"), len(subject.Namespace))...)
		}
	}
	if old != nil {
		if was, _ := binding(old); *role != *was {
			errs = append(errs, field.Invalid(path, role, "cannot change roleRef"))
		}
	}
	return errs
}

func checkRole(obj, _ client.Object) (errs field.ErrorList) {
	var rules []rbacv1.PolicyRule
	role, namespaced := obj.(*rbacv1.Role)
	if namespaced {
		rules = role.Rules
	} else {
		rules = obj.(*rbacv1.ClusterRole).Rules
	}
	for i, rule := range rules {
		at := field.NewPath("rules").Index(i)
		errs = append(errs, required(at.Child("verbs"), len(rule.Verbs))...)
		if len(rule.NonResourceURLs) == 0 {
			errs = slices.Concat(errs, required(at.Child("apiGroups"), len(rule.APIGroups)), required(at.Child("resources"), len(rule.Resources)))
		} else if namespaced || len(rule.APIGroups)+len(rule.Resources) > 0 {
			errs = append(errs, field.Invalid(at.Child("nonResourceURLs"), rule.NonResourceURLs, "is only for a ClusterRole's rule that has no resources"))
		}
	}
	return errs
}
