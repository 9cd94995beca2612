package apiserver

import (
	"encoding/json"
	"errors"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	builtin "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

var builtInTypes = sync.OnceValue(func() managedfields.TypeConverter { return applyconfigurations.NewTypeConverter(builtin.Scheme) })

// newFieldManagers returns the field managers by subresource.
func (k *Kind) newFieldManagers() (managers map[string]*managedfields.FieldManager, err error) {
	var types managedfields.TypeConverter
	if k.BuiltIn {
		types = builtInTypes()
	} else if types, err = k.customTypes(); err != nil {
		return managers, err
	}
	managers = map[string]*managedfields.FieldManager{}
	for _, name := range []string{"", "status", "scale"} {
		if managers[name], err = managedfields.NewDefaultCRDFieldManager(types, oneVersion{}, oneVersion{}, oneVersion{}, k.GVK, k.GVK.GroupVersion(), name, nil); err != nil {
			return managers, err
		}
	}
	return managers, nil
}

// metadataSchema says how the lists of any object's metadata merge. Its other fields are deduced.
const metadataSchema = `{"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": {
	"finalizers": {"type": "array", "x-kubernetes-list-type": "set", "items": {"type": "string"}},
	"ownerReferences": {"type": "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["uid"], "items": {
		"type": "object", "x-kubernetes-map-type": "atomic", "x-kubernetes-preserve-unknown-fields": true, "properties": {"uid": {"type": "string"}}}}}}`

// customTypes goes by the kind's definition. Without one, each list is replaced whole.
func (k *Kind) customTypes() (managedfields.TypeConverter, error) {
	var root, metadata spec.Schema
	if k.schema != nil {
		if err := roundTrip(k.schema, &root); err != nil {
			return nil, err
		}
	}
	if err := json.Unmarshal([]byte(metadataSchema), &metadata); err != nil {
		return nil, err
	}
	root.Typed("object", "").SetProperty("metadata", metadata)
	root.AddExtension("x-kubernetes-group-version-kind", []any{map[string]any{"group": k.GVK.Group, "version": k.GVK.Version, "kind": k.GVK.Kind}})
	return managedfields.NewTypeConverter(map[string]*spec.Schema{k.Name: &root}, true)
}

// oneVersion converts, defaults and makes the objects of a kind that has one version, unstructured.
type oneVersion struct{}

func (oneVersion) Convert(_, _, _ any) error { return errors.ErrUnsupported }

func (oneVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}

func (oneVersion) ConvertFieldLabel(_ schema.GroupVersionKind, label, value string) (string, string, error) {
	return label, value, nil
}

func (oneVersion) Default(runtime.Object) {}

func (oneVersion) New(gvk schema.GroupVersionKind) (runtime.Object, error) {
	u := new(unstructured.Unstructured)
	u.SetGroupVersionKind(gvk)
	return u, nil
}
