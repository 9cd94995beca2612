package apiserver

import (
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/loopsim/loopsim/sim/record"
)

// Request is what RBAC knows of a call.
type Request struct {
	// Verb is as a role spells it, such as "watch" or "deletecollection".
	Verb, Group, Resource, Subresource string
	// Namespace is empty for a cluster-scoped resource, and for a list or a watch of all namespaces.
	Namespace string
	// Name is empty for a create, and for a call on a collection.
	Name string
}

// Request returns the request for a verb on the kind's main resource.
func (k *Kind) Request(verb, namespace, name string) Request {
	r := Request{Verb: verb, Group: k.Resource.Group, Resource: k.Resource.Resource, Namespace: k.Key(namespace, "").Namespace, Name: name}
	if k.isNamespace() { // a Namespace counts as being in itself
		r.Namespace = name
	}
	return r
}

// ReviewAccess fills in the status of a review, which is not stored. The test's own client may do everything, and so may
// anyone on a path that is not a resource.
func (s *Server) ReviewAccess(by Author, review *authorizationv1.SelfSubjectAccessReview) error {
	a := review.Spec.ResourceAttributes
	if (a == nil) == (review.Spec.NonResourceAttributes == nil) {
		return Invalid(field.Invalid(specPath.Child("resourceAttributes"), a, "give either this or nonResourceAttributes"))
	}
	review.Status = authorizationv1.SubjectAccessReviewStatus{Allowed: a == nil || s.Authorize == nil || by.Name == record.User ||
		s.Authorize(Request{Verb: a.Verb, Group: a.Group, Resource: a.Resource, Subresource: a.Subresource, Namespace: a.Namespace, Name: a.Name}) == nil}
	return nil
}
