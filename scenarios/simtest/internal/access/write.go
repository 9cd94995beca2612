package access

import (
	"cmp"
	"context"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// write is a call that changes one object, or a collection.
type write struct {
	Call
	manager string
	dryRun  []string
	commit  func(*apiserver.Server, apiserver.Author) (*kube.Object, error)
}

func objectCall(verb kube.Verb, k *apiserver.Kind, key kube.Key, part kube.Part, sent any) Call {
	call := Call{Verb: verb, Kind: k, Key: key, Namespace: key.Namespace, Sent: sent}
	if part == kube.Status {
		call.Subresource = "status"
	}
	return call
}

// send returns the object as the write left it.
func (c *Client) send(ctx context.Context, w write) (client.Object, error) {
	if len(w.dryRun) > 0 {
		if errs := metavalidation.ValidateDryRun(field.NewPath("dryRun"), w.dryRun); len(errs) > 0 {
			return nil, w.Kind.StatusError(apiserver.Invalid(errs...), w.Key.Name)
		}
	}
	commit, author := w.commit, apiserver.Author{Manager: cmp.Or(w.manager, c.Manager), DryRun: len(w.dryRun) > 0}
	w.Commit = func(s *apiserver.Server, by string) ([]*kube.Object, error) {
		o, err := commit(s, apiserver.Author{Name: by, Manager: author.Manager, DryRun: author.DryRun})
		return found(o), err
	}
	got, err := c.do(ctx, w.Call)
	if len(got) == 0 {
		return nil, err
	}
	return got[0], nil
}

// sendInto is like send, and puts the answer in the caller's object.
func (c *Client) sendInto(ctx context.Context, obj client.Object, w write) error {
	got, err := c.send(ctx, w)
	if err != nil {
		return err
	}
	return w.Kind.Fill(obj, got, w.Verb != kube.VerbCreate && !obj.GetObjectKind().GroupVersionKind().Empty())
}

func (c *Client) locate(obj client.Object) (*apiserver.Kind, kube.Key, error) {
	k, err := c.Kinds.Of(obj)
	if err != nil {
		return nil, kube.Key{}, err
	}
	key, err := keyOf(k, obj.GetNamespace(), obj.GetName())
	return k, key, err
}

// decoded returns the server's copy of an object.
func decoded(k *apiserver.Kind, obj client.Object, fieldValidation string) (client.Object, error) {
	if fieldValidation == metav1.FieldValidationStrict {
		if err := k.CheckKnown(obj); err != nil {
			return nil, err
		}
	}
	return k.Decode(obj)
}

// Create implements [client.Writer].
func (c *Client) Create(ctx context.Context, obj client.Object, opts ...client.CreateOption) error {
	k, err := c.Kinds.Of(obj)
	if err != nil {
		return err
	}
	o := new(client.CreateOptions).ApplyOptions(opts)
	own, err := decoded(k, obj, o.FieldValidation)
	if err != nil {
		return k.StatusError(err, obj.GetName())
	}
	key := k.Key(obj.GetNamespace(), cmp.Or(obj.GetName(), obj.GetGenerateName()))
	if review, is := own.(*authorizationv1.SelfSubjectAccessReview); is {
		if _, err := c.send(ctx, write{objectCall(kube.VerbCreate, k, key, kube.Main, nil), o.FieldManager, o.DryRun, func(s *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
			return nil, s.ReviewAccess(by, review)
		}}); err != nil {
			return err
		}
		return k.Fill(obj, review, false)
	}
	return c.sendInto(ctx, obj, write{objectCall(kube.VerbCreate, k, key, kube.Main, own), o.FieldManager, o.DryRun, func(s *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
		return s.Create(by, k, own)
	}})
}

// Update implements [client.Writer].
func (c *Client) Update(ctx context.Context, obj client.Object, opts ...client.UpdateOption) error {
	return c.update(ctx, obj, new(client.UpdateOptions).ApplyOptions(opts), kube.Main)
}

func (c *Client) update(ctx context.Context, obj client.Object, o *client.UpdateOptions, part kube.Part) error {
	k, key, err := c.locate(obj)
	if err != nil {
		return err
	}
	own, err := decoded(k, obj, o.FieldValidation)
	if err != nil {
		return k.StatusError(err, key.Name)
	}
	call := objectCall(kube.VerbUpdate, k, key, part, own)
	call.Upsert = k.CreatesOnUpdate && part == kube.Main
	return c.sendInto(ctx, obj, write{call, o.FieldManager, o.DryRun, func(s *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
		return s.Update(by, k, own, part)
	}})
}

// Delete implements [client.Writer].
func (c *Client) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	k, key, err := c.locate(obj)
	if err != nil {
		return err
	}
	o := new(client.DeleteOptions).ApplyOptions(opts).AsDeleteOptions().DeepCopy()
	_, err = c.send(ctx, write{objectCall(kube.VerbDelete, k, key, kube.Main, nil), "", o.DryRun, func(s *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
		return s.Delete(by, k, key, o)
	}})
	return err
}

// DeleteAllOf implements [client.Writer].
func (c *Client) DeleteAllOf(ctx context.Context, obj client.Object, opts ...client.DeleteAllOfOption) error {
	k, err := c.Kinds.Of(obj)
	if err != nil {
		return err
	}
	options := new(client.DeleteAllOfOptions).ApplyOptions(opts)
	if !k.DeletesCollections() {
		return k.StatusError(apiserver.Refuse(apiserver.ErrMethodNotAllowed, "delete each one by name"), "")
	}
	if k.Namespaced && options.Namespace == "" {
		return k.StatusError(apiserver.Refuse(apiserver.ErrMethodNotAllowed, "a collection is deleted in one namespace"), "")
	}
	picked, err := Selection(k, options.Namespace, options.AsListOptions())
	if err != nil {
		return err
	}
	o := options.AsDeleteOptions().DeepCopy()
	_, err = c.send(ctx, write{collectionCall(kube.VerbDelete, k, picked), "", o.DryRun, func(s *apiserver.Server, by apiserver.Author) (*kube.Object, error) {
		return s.DeleteCollection(by, k, picked, o)
	}})
	return err
}
