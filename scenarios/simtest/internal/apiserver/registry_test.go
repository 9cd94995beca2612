package apiserver

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

const mice = `
apiVersion: v1
kind: Namespace
metadata: {name: zoo}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: mice.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Mouse, plural: mice}
  versions: [{name: v1}, {name: v2}]
`

func folder(t *testing.T, file, text string) []string {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, file), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return []string{dir}
}

func zoo(t *testing.T) *Registry {
	t.Helper()
	definitions, err := ReadDefinitions(folder(t, "mice.yaml", mice))
	if err != nil {
		t.Fatal(err)
	}
	return NewRegistry(runtime.NewScheme(), definitions, nil)
}

func TestTheMapperKnowsEachKindsResourceAndScope(t *testing.T) {
	mapper := zoo(t).Mapper()
	for _, tc := range []struct {
		kind, resource string
		scope          meta.RESTScope
	}{
		{"Pod", "pods", meta.RESTScopeNamespace},
		{"Endpoints", "endpoints", meta.RESTScopeNamespace},
		{"NetworkPolicy.networking.k8s.io", "networkpolicies", meta.RESTScopeNamespace},
		{"StorageClass.storage.k8s.io", "storageclasses", meta.RESTScopeRoot},
		{"Mouse.example.com", "mice", meta.RESTScopeRoot},
	} {
		kind := schema.ParseGroupKind(tc.kind)
		mapping, err := mapper.RESTMapping(kind, "v1")
		if err != nil {
			t.Fatal(err)
		}
		equal(t, tc.kind, mapping.Resource.Resource, tc.resource)
		equal(t, tc.kind, mapping.Scope.Name(), tc.scope.Name())
		back, _ := mapper.KindFor(mapping.Resource)
		equal(t, tc.resource, back, kind.WithVersion("v1"))
	}
	_, err := mapper.RESTMapping(schema.ParseGroupKind("Cat.example.com"), "v1")
	equal(t, "a kind that has no definition is no match", meta.IsNoMatchError(err), true)
}

func TestASecondVersionOfAKindIsUnsupported(t *testing.T) {
	s, kinds := newServer(), zoo(t)
	use := func(version string) error {
		k, err := kinds.Kind(schema.GroupVersionKind{Group: "example.com", Version: version, Kind: "Mouse"})
		if err != nil {
			t.Fatal(err)
		}
		return s.Use(k)
	}
	equal(t, "the first", use("v1"), nil)
	equal(t, "the first again", use("v1"), nil)
	equal(t, "the second", IsUnsupported(use("v2")), true)
}

func TestDefinitionsThatCannotBeReadAreRefusedByName(t *testing.T) {
	for _, tc := range []struct {
		paths []string
		want  string
	}{
		{[]string{"nowhere.yaml"}, "nowhere.yaml"},
		{folder(t, "broken.yaml", "kind: ["), "broken.yaml"},
		{folder(t, "mice.txt", mice), "contains no CustomResourceDefinition"},
	} {
		if _, err := ReadDefinitions(tc.paths); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want an error with %q", tc.paths, err, tc.want)
		}
	}
}
