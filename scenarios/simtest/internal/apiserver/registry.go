package apiserver

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/version"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/loopsim/loopsim/sim/kube"
)

// Registry is the kinds that a server has: the built-in ones, those of the user's scheme, and
// those of some definitions. If there are no definitions, it has any kind of another group
// too. It is safe for concurrent use.
type Registry struct {
	Scheme *runtime.Scheme

	definitions []*apiextensionsv1.CustomResourceDefinition
	unscoped    []schema.GroupKind
	mu          sync.RWMutex
	kinds       map[schema.GroupVersionKind]*Kind
	// byType has the kind of each Go type that has been asked about, and has but one.
	byType sync.Map
	mapper func() meta.RESTMapper
	// listings has the result of All, by the size of the schemes.
	listings memo[int, []*Kind]
}

// NewRegistry returns a registry. The unscoped kinds are custom kinds that have no definition and are
// cluster-scoped.
func NewRegistry(scheme *runtime.Scheme, definitions []*apiextensionsv1.CustomResourceDefinition, unscoped []schema.GroupKind) *Registry {
	r := &Registry{Scheme: scheme, definitions: definitions, unscoped: unscoped, kinds: map[schema.GroupVersionKind]*Kind{}}
	r.mapper = sync.OnceValue(r.newMapper)
	return r
}

// Of returns the kind of an object, or of a list's items, as the user's scheme has it.
func (r *Registry) Of(obj runtime.Object) (*Kind, error) {
	switch obj.(type) {
	case runtime.Unstructured, *metav1.PartialObjectMetadata, *metav1.PartialObjectMetadataList:
		return r.lookUp(obj)
	}
	if k, known := r.byType.Load(reflect.TypeOf(obj)); known {
		return k.(*Kind), nil
	}
	k, err := r.lookUp(obj)
	if names, _, _ := r.Scheme.ObjectKinds(obj); err == nil && len(names) == 1 {
		r.byType.Store(reflect.TypeOf(obj), k)
	}
	return k, err
}

func (r *Registry) lookUp(obj runtime.Object) (*Kind, error) {
	gvk, err := apiutil.GVKForObject(obj, r.Scheme)
	if err != nil {
		return nil, err
	}
	if _, isList := obj.(client.ObjectList); isList && meta.IsListType(obj) {
		gvk.Kind = strings.TrimSuffix(gvk.Kind, "List")
	}
	return r.Kind(gvk)
}

// BuiltIn returns the kind of one of Kubernetes' own types, whether or not the user's scheme has it.
func (r *Registry) BuiltIn(obj client.Object) *Kind {
	gvk, err := apiutil.GVKForObject(obj, builtin.Scheme)
	if err != nil {
		panic(err)
	}
	k, _ := r.Kind(gvk) // every built-in kind is there
	return k
}

// Kind returns a kind, or the error that a RESTMapper would.
func (r *Registry) Kind(gvk schema.GroupVersionKind) (*Kind, error) {
	r.mu.RLock()
	k := r.kinds[gvk]
	r.mu.RUnlock()
	if k != nil {
		return k, nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	k = r.kinds[gvk]
	if k == nil {
		k = r.define(gvk)
		if k == nil {
			return nil, &meta.NoKindMatchError{GroupKind: gvk.GroupKind(), SearchedVersions: []string{gvk.Version}}
		}
		r.kinds[gvk] = k
	}
	return k, nil
}

// isBuiltIn goes by the group, since users add their own types to client-go's scheme too.
func isBuiltIn(group string) bool {
	return !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") && !strings.HasSuffix(group, "snapshot.storage.k8s.io") && !strings.HasPrefix(group, "gateway.")
}

func (r *Registry) define(gvk schema.GroupVersionKind) *Kind {
	k := &Kind{GVK: gvk, Namespaced: !slices.Contains(r.unscoped, gvk.GroupKind()), HasStatus: true}
	k.Resource, _ = meta.UnsafeGuessKindToResource(gvk)
	scheme := r.Scheme
	k.BuiltIn = isBuiltIn(gvk.Group) && builtin.Scheme.Recognizes(gvk)
	if k.BuiltIn {
		scheme = builtin.Scheme
	}
	if isBuiltIn(gvk.Group) && slices.Contains(clusterScoped, gvk.Kind) {
		k.Namespaced = false
	}
	if made, err := scheme.New(gvk); err == nil {
		if _, isObject := made.(client.Object); !isObject {
			return nil
		}
		if _, loose := made.(runtime.Unstructured); !loose {
			k.goType = reflect.TypeOf(made).Elem()
			field, has := k.goType.FieldByName("Status")
			k.statusField, k.HasStatus = field.Index, has
		}
	}
	closed := r.definitions != nil || gvk.Version == "" || isBuiltIn(gvk.Group) && builtin.Scheme.IsGroupRegistered(gvk.Group)
	if !k.BuiltIn && !r.applyDefinition(k) && k.goType == nil && closed || k.BuiltIn && removed(k.New()) {
		return nil
	}
	k.init()
	return k
}

// minorVersion is that of the Kubernetes whose types the server has.
const minorVersion = 37

// removed reports whether a built-in type is of a version that is no longer served.
func removed(obj client.Object) bool {
	old, dated := obj.(interface{ APILifecycleRemoved() (major, minor int) })
	if !dated {
		return false
	}
	_, minor := old.APILifecycleRemoved()
	return minor <= minorVersion
}

// applyDefinition gives a kind the settings of its CustomResourceDefinition, and reports whether it has one.
func (r *Registry) applyDefinition(k *Kind) bool {
	for _, d := range r.definitions {
		for _, v := range d.Spec.Versions {
			if k.GVK != (schema.GroupVersionKind{Group: d.Spec.Group, Version: v.Name, Kind: d.Spec.Names.Kind}) {
				continue
			}
			k.Resource.Resource, k.Namespaced = d.Spec.Names.Plural, d.Spec.Scope != apiextensionsv1.ClusterScoped
			k.HasStatus = k.HasStatus && v.Subresources != nil && v.Subresources.Status != nil
			if v.Schema != nil {
				k.schema = v.Schema.OpenAPIV3Schema
			}
			if v.Subresources != nil {
				k.scale = v.Subresources.Scale
			}
			for _, field := range v.SelectableFields {
				k.selectableFields = append(k.selectableFields, strings.TrimPrefix(field.JSONPath, "."))
			}
			return true
		}
	}
	return false
}

// All returns the kinds of the schemes and the definitions. Of those with one name, the
// one that a user is likeliest to mean comes first.
func (r *Registry) All() []*Kind {
	size := len(r.Scheme.AllKnownTypes()) + len(builtin.Scheme.AllKnownTypes()) // Setup may add to a scheme
	all, _ := r.listings.get(size, 0, func() ([]*Kind, error) { return r.list(), nil })
	return slices.Clone(all)
}

func (r *Registry) list() (all []*Kind) {
	var names []schema.GroupVersionKind
	for _, scheme := range []*runtime.Scheme{r.Scheme, builtin.Scheme} {
		for gvk := range scheme.AllKnownTypes() {
			names = append(names, gvk)
		}
	}
	for _, d := range r.definitions {
		for _, v := range d.Spec.Versions {
			names = append(names, schema.GroupVersionKind{Group: d.Spec.Group, Version: v.Name, Kind: d.Spec.Names.Kind})
		}
	}
	rank := func(gvk schema.GroupVersionKind) int {
		return slices.Index([]bool{!isBuiltIn(gvk.Group), gvk.Group == "", true}, true)
	}
	slices.SortFunc(names, func(a, b schema.GroupVersionKind) int {
		if a.Kind != b.Kind { // the rest is costly
			return strings.Compare(a.Kind, b.Kind)
		}
		return cmp.Or(rank(a)-rank(b), version.CompareKubeAwareVersionStrings(b.Version, a.Version), strings.Compare(a.Group, b.Group))
	})
	for _, gvk := range slices.Compact(names) {
		if k, err := r.Kind(gvk); err == nil && gvk.Version != runtime.APIVersionInternal {
			all = append(all, k)
		}
	}
	return all
}

// Named returns a kind for each name that a fault may use. Where two kinds share a name, one in preferred wins.
func (r *Registry) Named(preferred []*Kind) (named []*kube.Kind) {
	taken := map[string]bool{}
	for _, k := range slices.Concat(preferred, r.All()) {
		if !taken[k.Name] {
			named, taken[k.Name] = append(named, &k.Kind), true
		}
	}
	return named
}

// clusterScoped are the built-in kinds that have no namespace.
var clusterScoped = []string{
	"APIService", "CSIDriver", "CSINode", "CertificateSigningRequest", "ClusterRole", "ClusterRoleBinding", "ClusterTrustBundle", "ComponentStatus",
	"CustomResourceDefinition", "DeviceClass", "FlowSchema", "GatewayClass", "IPAddress", "IngressClass", "MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding",
	"MutatingWebhookConfiguration", "Namespace", "Node", "PersistentVolume", "PriorityClass", "PriorityLevelConfiguration", "ResourceSlice", "RuntimeClass",
	"SelfSubjectAccessReview", "SelfSubjectReview", "SelfSubjectRulesReview", "ServiceCIDR", "StorageClass", "SubjectAccessReview", "TokenReview",
	"ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding", "ValidatingWebhookConfiguration", "VolumeAttachment", "VolumeAttributesClass",
}
