package access

import (
	"context"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// Status implements [client.StatusClient].
func (c *Client) Status() client.SubResourceWriter { return c.SubResource("status") }

// SubResource implements [client.Client]. Only the status subresource is supported.
func (c *Client) SubResource(name string) client.SubResourceClient { return subresource{c, name} }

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

func (s subresource) Create(context.Context, client.Object, client.Object, ...client.SubResourceCreateOption) error {
	return s.check("create", false)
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
