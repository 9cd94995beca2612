package apiserver

import (
	"errors"
	"os"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// definitions lets all the tests of a binary parse the same files once.
var definitions memo[digest, []*apiextensionsv1.CustomResourceDefinition]

// ReadDefinitions returns the CustomResourceDefinitions in some files, or in the YAML and JSON files of some folders.
// Nobody may change them.
func ReadDefinitions(paths []string) ([]*apiextensionsv1.CustomResourceDefinition, error) {
	var content []byte
	for _, path := range paths {
		content = append(content, path...)
		for _, file := range manifestFiles(path) {
			text, err := os.ReadFile(file)
			if err != nil {
				return nil, err
			}
			content = append(content, text...)
		}
	}
	return definitions.get(digestOf(content), 0, func() (all []*apiextensionsv1.CustomResourceDefinition, err error) {
		const remedy = "give the folder that controller-gen writes, such as config/crd/bases"
		manifests, err := ReadManifests[apiextensionsv1.CustomResourceDefinition](paths, remedy, "CustomResourceDefinition")
		for _, m := range manifests {
			all = append(all, m.Object)
		}
		return all, err
	})
}

// conform returns an object with the defaults of its definition, and without the fields that it lacks.
func (k *Kind) conform(obj client.Object) (client.Object, error) {
	u := new(unstructured.Unstructured)
	if err := roundTrip(obj, &u.Object); err != nil {
		return nil, err
	}
	metadata := u.Object["metadata"]
	delete(u.Object, "metadata")
	err := k.conformFields(u.Object)
	u.Object["metadata"] = metadata
	u.SetGroupVersionKind(k.GVK)
	return u, err
}

func (k *Kind) conformFields(fields map[string]any) error {
	if k.schema == nil {
		return nil
	}
	return conform(fields, k.schema)
}

// noStatus returns an object that has no status, so that it gets the default one.
func noStatus(client.Object, metav1.Time) client.Object { return new(unstructured.Unstructured) }

func conform(value any, s *apiextensionsv1.JSONSchemaProps) (err error) {
	switch value := value.(type) {
	case []any:
		for i := 0; i < len(value) && s.Items != nil && s.Items.Schema != nil; i++ {
			err = errors.Join(err, conform(value[i], s.Items.Schema))
		}
	case map[string]any:
		for name, property := range s.Properties {
			if given, has := value[name]; property.Default != nil && (!has || given == nil && !property.Nullable) {
				err = errors.Join(err, kjson.Unmarshal(property.Default.Raw, &given))
				value[name] = given
			}
		}
		for name, inner := range value {
			property, known := s.Properties[name]
			switch more := s.AdditionalProperties; {
			case name == "metadata" && known && property.Properties == nil:
			case inner == nil && (known && !property.Nullable || !known && more != nil && more.Schema != nil && !more.Schema.Nullable):
				delete(value, name)
			case known:
				err = errors.Join(err, conform(inner, &property))
			case more != nil && more.Schema != nil:
				err = errors.Join(err, conform(inner, more.Schema))
			case more == nil && !s.XEmbeddedResource && s.XPreserveUnknownFields == nil && name != "metadata":
				delete(value, name)
			}
		}
	}
	return err
}
