package access

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// Patch implements [client.Writer].
func (c *Client) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	return c.patch(ctx, obj, patch, new(client.PatchOptions).ApplyOptions(opts), kube.Main)
}

func (c *Client) patch(ctx context.Context, obj client.Object, patch client.Patch, options *client.PatchOptions, part kube.Part) error {
	k, key, err := c.locate(obj)
	if err != nil {
		return err
	}
	data, err := patch.Data(obj)
	if err != nil {
		return err
	}
	w, err := patchWrite(k, key, part, patch.Type(), data, options.AsPatchOptions())
	if err != nil {
		return err
	}
	return c.sendInto(ctx, obj, w)
}

func newPatch(how types.PatchType, data []byte, o *metav1.PatchOptions) (apiserver.Patch, error) {
	p := apiserver.Patch{Type: how, Data: data, Force: ptr.Deref(o.Force, false), Strict: o.FieldValidation == metav1.FieldValidationStrict}
	switch applies := how == types.ApplyPatchType; {
	case applies && o.FieldManager == "":
		return p, apiserver.Invalid(field.Required(field.NewPath("fieldManager"), "is required for apply patch"))
	case !applies && o.Force != nil:
		return p, apiserver.Invalid(field.Forbidden(field.NewPath("force"), "may not be specified for non-apply patch"))
	default:
		return p, nil
	}
}

func patchWrite(k *apiserver.Kind, key kube.Key, part kube.Part, how types.PatchType, data []byte, o *metav1.PatchOptions) (write, error) {
	p, err := newPatch(how, data, o)
	call := objectCall(kube.VerbPatch, k, key, part, json.RawMessage(data))
	call.Upsert = how == types.ApplyPatchType && part == kube.Main
	return write{call, o.FieldManager, o.DryRun, func(s *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
		return s.Patch(by, k, key, p, part)
	}}, k.StatusError(err, key.Name)
}

// Apply implements [client.Writer].
func (c *Client) Apply(ctx context.Context, intent runtime.ApplyConfiguration, opts ...client.ApplyOption) error {
	return c.apply(ctx, intent, new(client.ApplyOptions).ApplyOptions(opts), kube.Main)
}

func (c *Client) apply(ctx context.Context, intent runtime.ApplyConfiguration, o *client.ApplyOptions, part kube.Part) error {
	k, key, err := c.locateConfiguration(intent)
	if err != nil {
		return err
	}
	text, err := json.Marshal(intent)
	if err != nil {
		return err
	}
	w, err := patchWrite(k, key, part, types.ApplyPatchType, text, o.AsPatchOptions())
	if err != nil {
		return err
	}
	var stored *kube.Object
	commit := w.commit
	w.commit = func(s *apiserver.Server, by apiserver.Author) (_ *kube.Object, err error) {
		stored, err = commit(s, by)
		return stored, err
	}
	got, err := c.send(ctx, w)
	if err != nil {
		return err
	}
	filled, err := apiserver.FillConfiguration(intent, stored)
	if filled || err != nil {
		return err
	}
	return decodeConfiguration(k, intent, got)
}

// generatedConfiguration is what the apply configuration of a whole object has, unless it is unstructured.
type generatedConfiguration interface {
	GetAPIVersion() *string
	GetKind() *string
	GetNamespace() *string
	GetName() *string
}

func (c *Client) locateConfiguration(intent runtime.ApplyConfiguration) (*apiserver.Kind, kube.Key, error) {
	var gvk schema.GroupVersionKind
	var namespace, name string
	switch intent := intent.(type) {
	case client.Object:
		gvk, namespace, name = intent.GetObjectKind().GroupVersionKind(), intent.GetNamespace(), intent.GetName()
	case generatedConfiguration:
		gvk = schema.FromAPIVersionAndKind(ptr.Deref(intent.GetAPIVersion(), ""), ptr.Deref(intent.GetKind(), ""))
		namespace, name = ptr.Deref(intent.GetNamespace(), ""), ptr.Deref(intent.GetName(), "")
	default:
		return nil, kube.Key{}, fmt.Errorf("%T is not the apply configuration of a whole object", intent)
	}
	if gvk.Version == "" || gvk.Kind == "" {
		return nil, kube.Key{}, errors.New("an apply configuration needs its apiVersion and kind")
	}
	k, err := c.Kinds.Kind(gvk)
	if err != nil {
		return nil, kube.Key{}, err
	}
	key, err := keyOf(k, namespace, name)
	return k, key, err
}

// decodeConfiguration overwrites an apply configuration of any type with the server's answer.
func decodeConfiguration(k *apiserver.Kind, into runtime.ApplyConfiguration, answer client.Object) error {
	u := new(unstructured.Unstructured)
	if err := k.Fill(u, answer, true); err != nil {
		return err
	}
	if loose, is := into.(runtime.Unstructured); is {
		loose.SetUnstructuredContent(u.Object)
		return nil
	}
	text, err := u.MarshalJSON()
	if err != nil {
		return err
	}
	reflect.ValueOf(into).Elem().SetZero()
	return json.Unmarshal(text, into)
}
