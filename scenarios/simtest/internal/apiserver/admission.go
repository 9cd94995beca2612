package apiserver

import (
	admissionv1 "k8s.io/api/admission/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/sim/kube"
)

// Admission is a server's admission webhooks. The server calls it on the goroutine that makes the write.
type Admission interface {
	// Concerns reports whether any webhook might take such a write. If none does, the server builds no request.
	Concerns(k *Kind, operation admissionv1.Operation, subresource string) bool
	// Mutate calls the mutating webhooks. If they change the request's Object, it replaces that with an
	// unstructured one.
	Mutate(*AdmissionRequest) error
	// Validate calls the validating webhooks.
	Validate(*AdmissionRequest) error
}

// AdmissionRequest is a write, as webhooks see it.
type AdmissionRequest struct {
	By          Author
	Kind        *Kind
	Key         kube.Key
	Operation   admissionv1.Operation
	Subresource string
	// Object is nil for a delete, and Old for a create. Each has its apiVersion and kind.
	Object, Old client.Object
	// NamespaceLabels are those of the object's Namespace. They are nil for a cluster-scoped kind other than
	// Namespace.
	NamespaceLabels map[string]string
}

func (s *Server) hasWebhooks(k *Kind, operation admissionv1.Operation, subresource string) bool {
	return s.Admission != nil && s.Admission.Concerns(k, operation, subresource)
}

func operationOn(current *kube.Object) admissionv1.Operation {
	if current == nil {
		return admissionv1.Create
	}
	return admissionv1.Update
}

// admissionRequest returns the request for a write, or nil if no webhook takes it. It lacks its Object.
func (s *Server) admissionRequest(w write, key kube.Key, current *kube.Object) *AdmissionRequest {
	operation := operationOn(current)
	// Webhooks have seen a write through the scale subresource already, as a Scale.
	if w.scale || w.part == kube.Binding || !s.hasWebhooks(w.kind, operation, w.subresource()) {
		return nil
	}
	r := &AdmissionRequest{By: w.Author, Kind: w.kind, Key: key, Operation: operation, Subresource: w.subresource()}
	if current != nil {
		r.Old = s.document(current)
	}
	return r
}

// callWebhooks passes a request to one of the two phases of admission.
func (s *Server) callWebhooks(phase func(*AdmissionRequest) error, r *AdmissionRequest) error {
	switch {
	case r.Kind.Namespaced:
		r.NamespaceLabels = s.namespaceLabels(r.Key.Namespace)
	case r.Kind.isNamespace() && r.Object != nil:
		r.NamespaceLabels = r.Object.GetLabels()
	case r.Kind.isNamespace():
		r.NamespaceLabels = r.Old.GetLabels()
	}
	return phase(r)
}

// review calls both phases of admission, for a write that has no validation of its own between them.
func (s *Server) review(r *AdmissionRequest) error {
	if err := s.callWebhooks(s.Admission.Mutate, r); err != nil {
		return err
	}
	return s.callWebhooks(s.Admission.Validate, r)
}

// mutate gives an object its defaults, and returns it as the mutating webhooks leave it.
func (s *Server) mutate(r *AdmissionRequest, obj client.Object, current *kube.Object) (_ client.Object, err error) {
	k := r.Kind
	if k.schema != nil {
		if obj, err = k.conform(obj); err != nil {
			return nil, err
		}
	} else if k.prepare != nil && r.Subresource == "" {
		k.prepare(s, obj, k.previous(current))
	}
	obj.SetNamespace(r.Key.Namespace)
	obj.GetObjectKind().SetGroupVersionKind(k.GVK)
	r.Object = obj
	if err := s.callWebhooks(s.Admission.Mutate, r); err != nil || r.Object == obj {
		return obj, err
	}
	if r.Object.GetNamespace() != r.Key.Namespace || current != nil && r.Object.GetName() != r.Key.Name {
		return nil, Refuse(ErrBadRequest, "a webhook cannot change the namespace, or the name of an existing object")
	}
	s.NoteSent(k, r.Object)
	return k.Decode(r.Object)
}

// admitDelete is a step of the store's admission chain, so that the garbage collector's deletes pass it too.
func (s *Server) admitDelete(r kube.Request) error {
	if r.Verb != kube.VerbDelete || r.Eviction || !s.hasWebhooks(KindOf(r.Old), admissionv1.Delete, "") {
		return nil
	}
	return s.review(&AdmissionRequest{
		By: Author{Name: r.User, DryRun: r.DryRun}, Kind: KindOf(r.Old), Key: r.Old.Key, Operation: admissionv1.Delete, Old: s.document(r.Old),
	})
}
