package apiserver

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/yaml"
)

// Manifest is one document of a file.
type Manifest[T any] struct {
	// Place names the file and the document, for an error.
	Place  string
	Object *T
}

// ReadManifests returns the documents of some kinds that are in some files, or in the YAML and JSON files of some
// folders. A path that has none is an error, which ends with the remedy.
func ReadManifests[T any](paths []string, remedy string, kinds ...string) (all []Manifest[T], err error) {
	for _, path := range paths {
		before := len(all)
		for _, file := range manifestFiles(path) {
			found, err := readManifests[T](file, kinds)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
		if len(all) == before {
			return nil, fmt.Errorf("%s contains no %s: %s", path, strings.Join(kinds, " or "), remedy)
		}
	}
	return all, nil
}

func manifestFiles(path string) (files []string) {
	entries, err := os.ReadDir(path)
	if err != nil { // it is a file, or opening it will say what is wrong
		return []string{path}
	}
	for _, e := range entries {
		if slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(e.Name())) {
			files = append(files, filepath.Join(path, e.Name()))
		}
	}
	return files
}

func readManifests[T any](file string, kinds []string) (found []Manifest[T], err error) {
	f, err := os.Open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	documents := yaml.NewYAMLOrJSONDecoder(f, 4096)
	for number := 1; ; number++ {
		var document any
		err = documents.Decode(&document)
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		m := Manifest[T]{fmt.Sprintf("%s, document %d", file, number), new(T)}
		fields, _ := document.(map[string]any) // a folder may have a JSON patch, which is a list
		if kind, _ := fields["kind"].(string); err == nil && slices.Contains(kinds, kind) {
			err = roundTrip(fields, m.Object)
			found = append(found, m)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m.Place, err)
		}
	}
}
