package apiserver

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Mapper returns the registry as a RESTMapper. Its table is built only when a lookup needs it, and looking up an
// owner's kind does not.
func (r *Registry) Mapper() meta.RESTMapper { return mapper{r} }

type mapper struct{ *Registry }

func (k *Kind) mapping() *meta.RESTMapping {
	m := &meta.RESTMapping{Resource: k.Resource, GroupVersionKind: k.GVK, Scope: meta.RESTScopeRoot}
	if k.Namespaced {
		m.Scope = meta.RESTScopeNamespace
	}
	return m
}

func (r *Registry) newMapper() meta.RESTMapper {
	all := r.All()
	var versions []schema.GroupVersion
	for _, k := range all {
		if gv := k.GVK.GroupVersion(); !slices.Contains(versions, gv) {
			versions = append(versions, gv)
		}
	}
	table := meta.NewDefaultRESTMapper(versions)
	for _, k := range all {
		table.AddSpecific(k.GVK, k.Resource, k.GVK.GroupVersion().WithResource(strings.ToLower(k.Name)), k.mapping().Scope)
	}
	return table
}

func (m mapper) RESTMapping(gk schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	if len(versions) != 1 || versions[0] == "" {
		return m.mapper().RESTMapping(gk, versions...)
	}
	k, err := m.Kind(gk.WithVersion(versions[0]))
	if err != nil {
		return nil, err
	}
	return k.mapping(), nil
}

func (m mapper) RESTMappings(gk schema.GroupKind, versions ...string) ([]*meta.RESTMapping, error) {
	return m.mapper().RESTMappings(gk, versions...)
}

func (m mapper) KindFor(r schema.GroupVersionResource) (schema.GroupVersionKind, error) {
	return m.mapper().KindFor(r)
}

func (m mapper) KindsFor(r schema.GroupVersionResource) ([]schema.GroupVersionKind, error) {
	return m.mapper().KindsFor(r)
}

func (m mapper) ResourceFor(r schema.GroupVersionResource) (schema.GroupVersionResource, error) {
	return m.mapper().ResourceFor(r)
}

func (m mapper) ResourcesFor(r schema.GroupVersionResource) ([]schema.GroupVersionResource, error) {
	return m.mapper().ResourcesFor(r)
}

func (m mapper) ResourceSingularizer(resource string) (string, error) {
	return m.mapper().ResourceSingularizer(resource)
}
