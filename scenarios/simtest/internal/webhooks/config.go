package webhooks

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

const mutatingKind, validatingKind = "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"

// Webhook is one entry of a webhook configuration. It never changes, so trials can share it.
type Webhook struct {
	Name string
	// Path is where the manager serves it.
	Path string

	mutating, reinvoked, ignoresFailure bool
	rules                               []registrationv1.RuleWithOperations
	namespaces, objects                 labels.Selector
}

// Read returns the webhooks that are configured in some files, or folders of them, in the order in which a server
// calls them.
func Read(paths []string) (all []Webhook, err error) {
	// A validating configuration has a subset of a mutating one's fields.
	type configuration = registrationv1.MutatingWebhookConfiguration
	manifests, err := apiserver.ReadManifests[configuration](paths, "give the file that controller-gen writes, such as config/webhook/manifests.yaml", mutatingKind, validatingKind)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(manifests, func(a, b apiserver.Manifest[configuration]) int { return strings.Compare(a.Object.Name, b.Object.Name) })
	for _, m := range manifests {
		for i := range m.Object.Webhooks {
			given := &m.Object.Webhooks[i]
			w, err := newWebhook(given, m.Object.Kind == mutatingKind)
			if err != nil {
				return nil, fmt.Errorf("%s: the webhook %q: %w", m.Place, given.Name, err)
			}
			all = append(all, w)
		}
	}
	return all, nil
}

func newWebhook(given *registrationv1.MutatingWebhook, mutating bool) (w Webhook, err error) {
	policy := ptr.Deref(given.FailurePolicy, registrationv1.Fail)
	if policy != registrationv1.Fail && policy != registrationv1.Ignore {
		return w, fmt.Errorf("its failurePolicy is %q: write Fail or Ignore", policy)
	}
	if len(given.MatchConditions) > 0 {
		return w, apiserver.Unsupported("matchConditions: give it a copy of the configuration without them")
	}
	w = Webhook{
		Name: given.Name, mutating: mutating, rules: given.Rules, ignoresFailure: policy == registrationv1.Ignore,
		reinvoked: ptr.Deref(given.ReinvocationPolicy, "") == registrationv1.IfNeededReinvocationPolicy,
	}
	if w.namespaces, err = metav1.LabelSelectorAsSelector(cmp.Or(given.NamespaceSelector, new(metav1.LabelSelector))); err != nil {
		return w, fmt.Errorf("its namespaceSelector: %w", err)
	}
	if w.objects, err = metav1.LabelSelectorAsSelector(cmp.Or(given.ObjectSelector, new(metav1.LabelSelector))); err != nil {
		return w, fmt.Errorf("its objectSelector: %w", err)
	}
	w.Path, err = pathOf(given.ClientConfig)
	return w, err
}

// pathOf returns the path of a webhook's address. The host is never used.
func pathOf(config registrationv1.WebhookClientConfig) (string, error) {
	switch {
	case config.Service != nil:
		return ptr.Deref(config.Service.Path, "/"), nil
	case config.URL != nil:
		address, err := url.Parse(*config.URL)
		if err != nil {
			return "", err
		}
		return cmp.Or(address.Path, "/"), nil
	default:
		return "", errors.New("it has no clientConfig: give it a service with a path")
	}
}

// inferred returns the webhooks for a write that are among some paths, by controller-runtime's naming convention.
func inferred(paths []string, k *apiserver.Kind, operation admissionv1.Operation, subresource string) (found []Webhook) {
	if len(paths) == 0 || subresource != "" {
		return nil
	}
	kind := strings.ToLower(k.Name)
	suffix := strings.ReplaceAll(k.GVK.Group, ".", "-") + "-" + k.GVK.Version + "-" + kind
	for _, prefix := range [...]string{"/mutate-", "/validate-"} {
		mutating := prefix == "/mutate-"
		if path := prefix + suffix; slices.Contains(paths, path) && (!mutating || operation != admissionv1.Delete) {
			name := prefix[1:2] + kind + "-" + k.GVK.Version + ".kb.io" // as kubebuilder names it
			found = append(found, Webhook{Name: name, Path: path, mutating: mutating, namespaces: labels.Everything(), objects: labels.Everything()})
		}
	}
	return found
}

// takes reports whether one of the webhook's rules matches a write.
func (w *Webhook) takes(k *apiserver.Kind, operation admissionv1.Operation, subresource string) bool {
	scope := registrationv1.ClusterScope
	if k.Namespaced {
		scope = registrationv1.NamespacedScope
	}
	return slices.ContainsFunc(w.rules, func(rule registrationv1.RuleWithOperations) bool {
		return includes(rule.Operations, registrationv1.OperationType(operation)) && includes(rule.APIGroups, k.GVK.Group) && includes(rule.APIVersions, k.GVK.Version) &&
			(rule.Scope == nil || matches(*rule.Scope, scope)) &&
			slices.ContainsFunc(rule.Resources, func(pattern string) bool {
				resource, sub, _ := strings.Cut(pattern, "/")
				return matches(resource, k.Resource.Resource) && matches(sub, subresource)
			})
	})
}

func matches[T ~string](pattern, value T) bool { return pattern == "*" || pattern == value }

func includes[T ~string](patterns []T, value T) bool {
	return slices.ContainsFunc(patterns, func(pattern T) bool { return matches(pattern, value) })
}

// selects reports whether a request meets the webhook's selectors. Either version of the object may match.
func (w *Webhook) selects(r *apiserver.AdmissionRequest) bool {
	selected := func(obj client.Object) bool { return obj != nil && w.objects.Matches(labels.Set(obj.GetLabels())) }
	return (r.NamespaceLabels == nil || w.namespaces.Matches(labels.Set(r.NamespaceLabels))) && (selected(r.Object) || selected(r.Old))
}
