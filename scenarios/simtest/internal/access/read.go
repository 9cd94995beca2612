package access

import (
	"context"
	"errors"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
	"github.com/loopsim/loopsim/sim/kube"
)

// keyOf refuses a key as client-go does, before any call is made.
func keyOf(k *apiserver.Kind, namespace, name string) (kube.Key, error) {
	switch {
	case name == "":
		return kube.Key{}, errors.New("resource name may not be empty")
	case k.Namespaced && namespace == "":
		return kube.Key{}, errors.New("an empty namespace may not be set when a resource name is provided")
	default:
		return k.Key(namespace, name), nil
	}
}

// Get implements [client.Reader].
func (c *Client) Get(ctx context.Context, name client.ObjectKey, obj client.Object, _ ...client.GetOption) error {
	return c.get(ctx, name, obj, "")
}

func (c *Client) get(ctx context.Context, name client.ObjectKey, obj client.Object, subresource string) error {
	k, err := c.Kinds.Of(obj)
	if err != nil {
		return err
	}
	key, err := keyOf(k, name.Namespace, name.Name)
	if err != nil {
		return err
	}
	got, err := c.do(ctx, Call{Verb: kube.VerbGet, Kind: k, Key: key, Namespace: key.Namespace, Subresource: subresource, Commit: func(s *apiserver.Server, _ string) ([]*kube.Object, error) {
		o, err := s.Find(k, key)
		return found(o), err // a call can succeed in finding nothing
	}})
	if err != nil {
		return err
	}
	if len(got) == 0 {
		return k.StatusError(kube.ErrNotFound, key.Name)
	}
	return k.Fill(obj, got[0], false)
}

func found(o *kube.Object) []*kube.Object {
	if o == nil {
		return nil
	}
	return []*kube.Object{o}
}

// List implements [client.Reader]. Unlike on a real server, each page shows the objects as they are when it is
// read.
func (c *Client) List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error {
	k, err := c.Kinds.Of(list)
	if err != nil {
		return err
	}
	options := new(client.ListOptions).ApplyOptions(opts)
	raw := options.AsListOptions()
	if raw.ResourceVersionMatch == metav1.ResourceVersionMatchExact {
		return c.failed(apiserver.Unsupported("a list at an exact resourceVersion, such as this of %s", k.Name))
	}
	picked, err := Selection(k, options.Namespace, raw)
	if err != nil {
		return err
	}
	paged, err := newPage(raw, picked)
	if err != nil {
		return k.StatusError(err, "")
	}
	call := collectionCall(kube.VerbList, k, picked)
	call.Commit = func(s *apiserver.Server, _ string) ([]*kube.Object, error) {
		stored := s.Storage(k)
		if err := s.Use(stored); err != nil {
			return nil, err
		}
		paged.ResourceVersion = strconv.FormatInt(s.Version(), 10)
		return paged.cut(picked.From(s.Index(&stored.Kind))), nil
	}
	got, err := c.do(ctx, call)
	if err != nil {
		return err
	}
	list.SetResourceVersion(paged.ResourceVersion)
	list.SetContinue(paged.Continue)
	list.SetRemainingItemCount(paged.RemainingItemCount)
	return k.FillList(list, got, false)
}

func collectionCall(verb kube.Verb, k *apiserver.Kind, picked apiserver.Selection) Call {
	name, _ := picked.Fields.RequiresExactMatch("metadata.name")
	return Call{Verb: verb, Kind: k, Namespace: k.Key(picked.Namespace, "").Namespace, Collection: true, SelectedName: name}
}

// Selection reads the selectors from their text, as the server does.
func Selection(k *apiserver.Kind, namespace string, raw *metav1.ListOptions) (s apiserver.Selection, err error) {
	s.Namespace = namespace
	s.Labels, err = labels.Parse(raw.LabelSelector)
	if err == nil {
		s.Fields, err = fields.ParseSelector(raw.FieldSelector)
	}
	if err != nil {
		return s, k.StatusError(apiserver.Refuse(apiserver.ErrBadRequest, err.Error()), "")
	}
	s.Fields, err = k.StoredFields(s.Fields)
	return s, k.StatusError(err, "")
}
