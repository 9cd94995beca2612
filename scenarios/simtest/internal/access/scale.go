package access

import (
	"cmp"
	"context"
	"encoding/json"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// scaleClient is the client of the scale subresource. Each answer is a Scale.
type scaleClient struct{ subresource }

func (s scaleClient) fill(into client.Object, scale *autoscalingv1.Scale) error {
	return s.client.Kinds.BuiltIn(scale).Fill(into, scale, false)
}

func (s scaleClient) Get(ctx context.Context, obj, into client.Object, _ ...client.SubResourceGetOption) error {
	k, key, err := s.client.locate(obj)
	if err != nil {
		return err
	}
	var scale *autoscalingv1.Scale
	call := s.call(kube.VerbGet, k, key)
	call.Commit = func(server *apiserver.Server, _ string) ([]*kube.Object, error) {
		o, err := server.Find(k, key)
		if err == nil {
			scale, err = server.ScaleOf(o, true)
		}
		return found(o), err
	}
	if _, err := s.client.do(ctx, call); err != nil {
		return err
	}
	return s.fill(into, scale)
}

// send makes a write, and returns the Scale that it leaves.
func (s scaleClient) send(ctx context.Context, w write) (*autoscalingv1.Scale, error) {
	var scale *autoscalingv1.Scale
	commit := w.commit
	w.commit = func(server *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
		o, err := commit(server, by)
		if err == nil {
			scale, err = server.ScaleOf(o, false)
		}
		return o, err
	}
	if _, err := s.client.send(ctx, w); err != nil {
		return nil, err
	}
	return scale, nil
}

func (s scaleClient) Update(ctx context.Context, obj client.Object, opts ...client.SubResourceUpdateOption) error {
	k, key, err := s.client.locate(obj)
	if err != nil {
		return err
	}
	o := new(client.SubResourceUpdateOptions).ApplyOptions(opts)
	body, sent := cmp.Or(o.SubResourceBody, obj), new(autoscalingv1.Scale)
	if err := s.decodeBody(body, key, sent); err != nil {
		return k.StatusError(err, key.Name)
	}
	scale, err := s.send(ctx, write{s.call(kube.VerbUpdate, k, key), o.FieldManager, o.DryRun, func(server *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
		return server.UpdateScale(by, k, key, sent)
	}})
	if err != nil {
		return err
	}
	return s.fill(body, scale)
}

func (s scaleClient) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	k, key, err := s.client.locate(obj)
	if err != nil {
		return err
	}
	o := new(client.SubResourcePatchOptions).ApplyOptions(opts)
	body := cmp.Or(o.SubResourceBody, obj)
	data, err := patch.Data(body)
	if err != nil {
		return err
	}
	scale, err := s.patch(ctx, k, key, patch.Type(), data, o.AsPatchOptions())
	if err != nil {
		return err
	}
	return s.fill(body, scale)
}

func (s scaleClient) Apply(ctx context.Context, of runtime.ApplyConfiguration, opts ...client.SubResourceApplyOption) error {
	k, key, err := s.client.locateConfiguration(of)
	if err != nil {
		return err
	}
	o := new(client.SubResourceApplyOptions).ApplyOpts(opts)
	body := cmp.Or(o.SubResourceBody, of)
	data, err := json.Marshal(body)
	if err != nil {
		return err
	}
	scale, err := s.patch(ctx, k, key, types.ApplyPatchType, data, o.AsPatchOptions())
	if err != nil {
		return err
	}
	return decodeConfiguration(s.client.Kinds.BuiltIn(scale), body, scale)
}

func (s scaleClient) patch(ctx context.Context, k *apiserver.Kind, key kube.Key, how types.PatchType, data []byte, o *metav1.PatchOptions) (*autoscalingv1.Scale, error) {
	p, err := newPatch(how, data, o)
	if err != nil {
		return nil, k.StatusError(err, key.Name)
	}
	return s.send(ctx, write{s.call(kube.VerbPatch, k, key), o.FieldManager, o.DryRun, func(server *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
		return server.PatchScale(by, k, key, p)
	}})
}
