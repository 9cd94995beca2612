package apiserver

import (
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
	if old == nil {
		return nil
	}
	is, _ := binding(obj)
	if was, _ := binding(old); *is != *was {
		return field.ErrorList{field.Invalid(field.NewPath("roleRef"), is, "cannot change roleRef")}
	}
	return nil
}
