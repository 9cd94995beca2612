package access

import (
	"cmp"
	"context"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// Status implements [client.StatusClient].
func (c *Client) Status() client.SubResourceWriter { return c.SubResource("status") }

// SubResource implements [client.Client]. The status, scale and eviction subresources are supported.
func (c *Client) SubResource(name string) client.SubResourceClient {
	if name == "scale" {
		return scaleClient{subresource{c, name}}
	}
	return subresource{c, name}
}

type subresource struct {
	client *Client
	name   string
}

func (s subresource) check(verb string, supported bool) error {
	if s.name == "status" && supported {
		return nil
	}
	return s.client.failed(apiserver.Unsupported("this %s of the %s subresource", verb, s.name))
}

func (s subresource) Get(ctx context.Context, obj, into client.Object, _ ...client.SubResourceGetOption) error {
	if err := s.check("get", true); err != nil {
		return err
	}
	return s.client.get(ctx, client.ObjectKeyFromObject(obj), into, s.name)
}

func (s subresource) Create(ctx context.Context, obj, body client.Object, opts ...client.SubResourceCreateOption) error {
	if s.name != "eviction" {
		return s.check("create", false)
	}
	k, key, err := s.client.locate(obj)
	if err != nil {
		return err
	}
	eviction := new(policyv1.Eviction)
	if err := s.decodeBody(body, key, eviction); err != nil {
		return k.StatusError(err, key.Name)
	}
	o := new(client.SubResourceCreateOptions).ApplyOptions(opts)
	_, err = s.client.send(ctx, write{s.call(kube.VerbDelete, k, key), o.FieldManager, o.DryRun, func(server *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
		return server.Evict(by, k, key, eviction)
	}})
	return err
}

func (s subresource) call(verb kube.Verb, k *apiserver.Kind, key kube.Key) Call {
	return Call{Verb: verb, Kind: k, Key: key, Namespace: key.Namespace, Subresource: s.name}
}

// decodeBody reads the body of a request into the subresource's own type. It has the object's name unless it has another.
func (s subresource) decodeBody(body client.Object, of kube.Key, into client.Object) error {
	want := s.client.Kinds.BuiltIn(into)
	got, err := s.client.GroupVersionKindFor(body)
	if err != nil {
		return err
	}
	if got.Kind != want.Name {
		return apiserver.Refuse(apiserver.ErrBadRequest, "the body is a "+got.Kind+", and this subresource takes a "+want.Name)
	}
	own, err := want.Decode(body)
	if err != nil {
		return err
	}
	own.SetName(cmp.Or(own.GetName(), of.Name))
	return want.Fill(into, own, false)
}

func (s subresource) Update(ctx context.Context, obj client.Object, opts ...client.SubResourceUpdateOption) error {
	o := new(client.SubResourceUpdateOptions).ApplyOptions(opts)
	if err := s.check("update", o.SubResourceBody == nil); err != nil {
		return err
	}
	return s.client.update(ctx, obj, &o.UpdateOptions, kube.Status)
}

func (s subresource) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	o := new(client.SubResourcePatchOptions).ApplyOptions(opts)
	if err := s.check("patch", o.SubResourceBody == nil); err != nil {
		return err
	}
	return s.client.patch(ctx, obj, patch, &o.PatchOptions, kube.Status)
}

func (s subresource) Apply(ctx context.Context, intent runtime.ApplyConfiguration, opts ...client.SubResourceApplyOption) error {
	o := new(client.SubResourceApplyOptions).ApplyOpts(opts)
	if err := s.check("apply", o.SubResourceBody == nil); err != nil {
		return err
	}
	return s.client.apply(ctx, intent, &o.ApplyOptions, kube.Status)
}
