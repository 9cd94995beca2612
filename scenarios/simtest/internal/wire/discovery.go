package wire

import (
	"io"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	builtin "k8s.io/client-go/kubernetes/scheme"

	"github.com/loopsim/loopsim/scenarios/simtest/internal/apiserver"
)

// release is the Kubernetes version of the built-in types.
var release = version.Info{Major: "1", Minor: "37", GitVersion: "v1.37.0"}

const accessReview = "SelfSubjectAccessReview"

var stable = regexp.MustCompile(`^v\d+$`)

// discover says what the server has.
func discover(kinds *apiserver.Registry, p path) (io.ReadCloser, error) {
	switch {
	case p.root == "version":
		return encode(release)
	case p.Version != "":
		return resources(served(kinds), p.GroupVersion())
	case p.root == "api":
		return encode(metav1.APIVersions{Versions: []string{"v1"}})
	default:
		return encode(groups(served(kinds)))
	}
}

// served leaves out the built-in kinds that it does not answer, or that a cluster has only on request.
func served(kinds *apiserver.Registry) []*apiserver.Kind {
	return slices.DeleteFunc(kinds.All(), func(k *apiserver.Kind) bool {
		return k.BuiltIn && (!stable.MatchString(k.GVK.Version) || k.Name != accessReview && !builtin.Scheme.Recognizes(k.GVK.GroupVersion().WithKind(k.Name+"List")))
	})
}

func groups(kinds []*apiserver.Kind) (list metav1.APIGroupList) {
	slices.SortFunc(kinds, func(a, b *apiserver.Kind) int {
		return version.CompareKubeAwareVersionStrings(b.GVK.Version, a.GVK.Version)
	})
	for _, k := range kinds {
		v := metav1.GroupVersionForDiscovery{GroupVersion: k.GVK.GroupVersion().String(), Version: k.GVK.Version}
		switch i := slices.IndexFunc(list.Groups, func(g metav1.APIGroup) bool { return g.Name == k.GVK.Group }); {
		case k.GVK.Group == "":
		case i < 0:
			list.Groups = append(list.Groups, metav1.APIGroup{Name: k.GVK.Group, Versions: []metav1.GroupVersionForDiscovery{v}, PreferredVersion: v})
		case !slices.Contains(list.Groups[i].Versions, v):
			list.Groups[i].Versions = append(list.Groups[i].Versions, v)
		}
	}
	return list
}

func resources(kinds []*apiserver.Kind, of schema.GroupVersion) (io.ReadCloser, error) {
	list := metav1.APIResourceList{GroupVersion: of.String()}
	for _, k := range kinds {
		if k.GVK.GroupVersion() == of {
			list.APIResources = append(list.APIResources, resourcesOf(k)...)
		}
	}
	if list.APIResources == nil {
		return nil, apierrors.NewNotFound(schema.GroupResource{Resource: "API version"}, of.String())
	}
	return encode(list)
}

// resourcesOf returns a kind's main resource and its subresources.
func resourcesOf(k *apiserver.Kind) []metav1.APIResource {
	verbs := metav1.Verbs{"create", "delete", "deletecollection", "get", "list", "patch", "update", "watch"}
	verbs = slices.DeleteFunc(verbs, func(verb string) bool {
		return verb == "deletecollection" && !k.DeletesCollections() || verb != "create" && k.BuiltIn && k.Name == accessReview
	})
	all := []metav1.APIResource{{Name: k.Resource.Resource, SingularName: strings.ToLower(k.Name), Kind: k.Name, Namespaced: k.Namespaced, Verbs: verbs}}
	add := func(name, group, version, kind string, verbs ...string) {
		all = append(all, metav1.APIResource{Name: k.Resource.Resource + "/" + name, Group: group, Version: version, Kind: kind, Namespaced: k.Namespaced, Verbs: verbs})
	}
	if k.HasEviction() {
		add("eviction", "policy", "v1", "Eviction", "create")
	}
	if k.HasScale() {
		add("scale", "autoscaling", "v1", "Scale", "get", "patch", "update")
	}
	if k.HasStatus && len(verbs) > 1 {
		add("status", "", "", k.Name, "get", "patch", "update")
	}
	return all
}
