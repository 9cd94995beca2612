package access

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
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
	o := options.AsPatchOptions()
	p := apiserver.Patch{Type: patch.Type(), Force: ptr.Deref(o.Force, false), Strict: o.FieldValidation == metav1.FieldValidationStrict}
	if p.Data, err = patch.Data(obj); err != nil {
		return err
	}
	switch applies := p.Type == types.ApplyPatchType; {
	case applies && o.FieldManager == "":
		return k.StatusError(apiserver.Invalid(field.Required(field.NewPath("fieldManager"), "is required for apply patch")), key.Name)
	case !applies && o.Force != nil:
		return k.StatusError(apiserver.Invalid(field.Forbidden(field.NewPath("force"), "may not be specified for non-apply patch")), key.Name)
	}
	call := objectCall(kube.VerbPatch, k, key, part, json.RawMessage(p.Data))
	call.Upsert = p.Type == types.ApplyPatchType && part == kube.Main
	return c.sendInto(ctx, obj, write{call, o.FieldManager, o.DryRun, func(s *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
		return s.Patch(by, k, key, p, part)
	}})
}

// Apply implements [client.Writer].
func (c *Client) Apply(ctx context.Context, intent runtime.ApplyConfiguration, opts ...client.ApplyOption) error {
	return c.apply(ctx, intent, new(client.ApplyOptions).ApplyOptions(opts), kube.Main)
}

func (c *Client) apply(ctx context.Context, intent runtime.ApplyConfiguration, o *client.ApplyOptions, part kube.Part) error {
	text, err := json.Marshal(intent)
	if err != nil {
		return err
	}
	obj := new(unstructured.Unstructured)
	if err := obj.UnmarshalJSON(text); err != nil {
		return errors.Join(errors.New("an apply configuration needs its apiVersion and kind"), err)
	}
	if err := c.patch(ctx, obj, client.RawPatch(types.ApplyPatchType, text), &client.PatchOptions{Raw: o.AsPatchOptions()}, part); err != nil {
		return err
	}
	if loose, is := intent.(runtime.Unstructured); is {
		loose.SetUnstructuredContent(obj.Object)
		return nil
	}
	if text, err = obj.MarshalJSON(); err != nil {
		return err
	}
	reflect.ValueOf(intent).Elem().SetZero()
	return json.Unmarshal(text, intent)
}
