package wire

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// request is an HTTP request for objects of one kind.
type request struct {
	*Transport
	*http.Request
	path
	gvk schema.GroupVersionKind
}

func (q *request) serve() (io.ReadCloser, error) {
	if q.Method == http.MethodGet && q.name == "" {
		return q.list()
	}
	obj := q.object()
	var err error
	switch q.Method {
	case http.MethodGet:
		err = q.get(obj)
	case http.MethodPatch:
		err = q.patch(obj)
	case http.MethodDelete:
		err = q.remove()
	default:
		err = q.write(obj)
	}
	if err != nil {
		return nil, err
	}
	if q.Method == http.MethodDelete || q.subresource == "eviction" {
		return encode(metav1.Status{TypeMeta: statusType, Status: metav1.StatusSuccess})
	}
	return encode(q.shown(obj))
}

func (q *request) get(obj *unstructured.Unstructured) error {
	if q.subresource != "" {
		return q.Client.SubResource(q.subresource).Get(q.Context(), q.object(), obj)
	}
	return q.Client.Get(q.Context(), client.ObjectKeyFromObject(obj), obj)
}

// object returns an empty object with the name and namespace from the path.
func (q *request) object() *unstructured.Unstructured {
	obj := new(unstructured.Unstructured)
	obj.SetGroupVersionKind(q.gvk)
	obj.SetNamespace(q.namespace)
	obj.SetName(q.name)
	return obj
}

func (q *request) wantsMetadata() bool {
	return strings.Contains(q.Header.Get("Accept"), "as=PartialObjectMetadata")
}

// shown returns an object in the form that was asked for.
func (q *request) shown(obj *unstructured.Unstructured) *unstructured.Unstructured {
	if !q.wantsMetadata() {
		return obj
	}
	partial := new(unstructured.Unstructured)
	partial.SetGroupVersionKind(metav1.SchemeGroupVersion.WithKind("PartialObjectMetadata"))
	partial.Object["metadata"] = obj.Object["metadata"]
	return partial
}

func (q *request) options(into runtime.Object) error {
	if err := builtin.ParameterCodec.DecodeParameters(q.URL.Query(), corev1.SchemeGroupVersion, into); err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	return nil
}

func (q *request) text() ([]byte, error) {
	if q.Body == nil {
		return nil, nil
	}
	return io.ReadAll(q.Body)
}

// decode leaves its target as it is if there is no body.
func (q *request) decode(into runtime.Object) error {
	text, err := q.text()
	if err != nil || len(text) == 0 {
		return err
	}
	if format := q.Header.Get("Content-Type"); format != "" && !strings.HasPrefix(format, runtime.ContentTypeJSON) {
		return q.unsupported("requests in %s: leave the ContentType of the manager's rest.Config as it is", format)
	}
	if err := json.Unmarshal(text, into); err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	return nil
}

func (q *request) list() (io.ReadCloser, error) {
	var o metav1.ListOptions
	if err := q.options(&o); err != nil {
		return nil, err
	}
	if o.Watch {
		return q.watch(&o)
	}
	list := new(unstructured.UnstructuredList)
	list.SetGroupVersionKind(q.gvk.GroupVersion().WithKind(q.gvk.Kind + "List"))
	if err := q.Client.List(q.Context(), list, &client.ListOptions{Namespace: q.namespace, Limit: o.Limit, Continue: o.Continue, Raw: &o}); err != nil {
		return nil, err
	}
	if q.wantsMetadata() {
		list.SetGroupVersionKind(metav1.SchemeGroupVersion.WithKind("PartialObjectMetadataList"))
	}
	for i := range list.Items {
		list.Items[i] = *q.shown(&list.Items[i])
	}
	return encode(list)
}

func (q *request) write(obj *unstructured.Unstructured) error {
	var o metav1.UpdateOptions // those of a create are the same
	if err := q.options(&o); err != nil {
		return err
	}
	if err := q.decode(obj); err != nil {
		return err
	}
	if own := obj.GetNamespace(); own != "" && q.namespace != "" && own != q.namespace {
		return apierrors.NewBadRequest("the namespace of the provided object does not match the namespace sent on the request")
	}
	obj.SetNamespace(q.namespace)
	create := client.CreateOptions{DryRun: o.DryRun, FieldManager: o.FieldManager, FieldValidation: o.FieldValidation}
	update := client.UpdateOptions{DryRun: o.DryRun, FieldManager: o.FieldManager, FieldValidation: o.FieldValidation}
	switch sub := q.Client.SubResource(q.subresource); {
	case q.subresource == "eviction":
		return sub.Create(q.Context(), q.object(), obj, &client.SubResourceCreateOptions{CreateOptions: create})
	case q.subresource == "scale":
		return sub.Update(q.Context(), q.object(), &client.SubResourceUpdateOptions{UpdateOptions: update, SubResourceBody: obj})
	case q.subresource != "":
		return sub.Update(q.Context(), obj, &client.SubResourceUpdateOptions{UpdateOptions: update})
	case q.Method == http.MethodPost:
		return q.Client.Create(q.Context(), obj, &create)
	default:
		return q.Client.Update(q.Context(), obj, &update)
	}
}

func (q *request) patch(obj *unstructured.Unstructured) error {
	var o metav1.PatchOptions
	if err := q.options(&o); err != nil {
		return err
	}
	text, err := q.text()
	if err != nil {
		return err
	}
	patch := client.RawPatch(types.PatchType(q.Header.Get("Content-Type")), text)
	options := client.PatchOptions{DryRun: o.DryRun, FieldManager: o.FieldManager, FieldValidation: o.FieldValidation, Force: o.Force}
	if q.subresource != "" {
		return q.Client.SubResource(q.subresource).Patch(q.Context(), obj, patch, &client.SubResourcePatchOptions{PatchOptions: options})
	}
	return q.Client.Patch(q.Context(), obj, patch, &options)
}

func (q *request) remove() error {
	var o metav1.DeleteOptions
	if err := q.decode(&o); err != nil {
		return err
	}
	options := client.DeleteOptions{GracePeriodSeconds: o.GracePeriodSeconds, Preconditions: o.Preconditions, PropagationPolicy: o.PropagationPolicy, DryRun: o.DryRun, Raw: &o}
	if q.name != "" {
		return q.Client.Delete(q.Context(), q.object(), &options)
	}
	var picked metav1.ListOptions
	if err := q.options(&picked); err != nil {
		return err
	}
	return q.Client.DeleteAllOf(q.Context(), q.object(), &client.DeleteAllOfOptions{ListOptions: client.ListOptions{Namespace: q.namespace, Raw: &picked}, DeleteOptions: options})
}
