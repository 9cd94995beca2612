package spec_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/loopsim/loopsim/scenarios"
	"github.com/loopsim/loopsim/scenarios/spec"
)

// An independent validator, fed by a plain YAML reader, stands in for an editor.
func TestSchema(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	text, err := spec.Schema()
	check(err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	check(err)
	compiler := jsonschema.NewCompiler()
	check(compiler.AddResource("loopsim.json", document))
	schema, err := compiler.Compile("loopsim.json")
	check(err)
	validate := func(file []byte) error {
		asJSON, err := yaml.YAMLToJSON(file)
		check(err)
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(asJSON))
		check(err)
		return schema.Validate(instance)
	}

	good := [][]byte{[]byte(clean), []byte(strings.Replace(clocked, "17:30, 2026-12-17 23:30", `"17:30"`, 1) + "load: {writes: a.csv}\nobserved: {diskUsage: {file: a.csv, column: 2}}"), scenarios.Starter()}
	good = append(good,
		[]byte(`{duration: 1m, controllers: [level], invariants: {ready: {atLeast: 2, for: 5s}, cacheLag: {atMost: 1s}}, expect: {level: {violates: [ready-bounds]}}}`),
		[]byte(`{duration: 1m, controllers: [level], invariants: [{name: room, signal: diskUsage, atMost: 80%, from: 5s}]}`))
	for _, name := range scenarios.Names() {
		_, file, _ := scenarios.Lesson(name)
		good = append(good, file)
	}
	for _, file := range good {
		if err := validate(file); err != nil {
			t.Errorf("%.40q: %v", file, err)
		}
	}
	for _, bad := range []string{
		`{controllers: [level]}`,
		`{duration: 60, controllers: [level]}`,
		`{duration: 1m, controllers: [level], load: {writes: {file: a.csv, colum: a}}}`,
		`{duration: 1m, controllers: [levl]}`,
		`{duration: 1m, controllers: [level], invariants: {redy: {atLeast: 2}}}`,
		`{duration: 1m, controllers: [level], invariants: {cacheLag: {atMost: 2}}}`,
		`{duration: 1m, controllers: [level], invariants: [{atMost: 2}]}`,
		`{duration: 1m, controllers: [{type: edge, resync: 1m}]}`,
		`{duration: 1m, controllers: [level], cluster: {replicas: 2.5}}`,
		`{duration: 1m, controllers: [level], api: {latency: {min: 1s}}}`,
		`{duration: 1m, controllers: [level], timeline: [{at: 1s, dropEvent: {}}]}`,
		`{duration: 1m, controllers: [level], expect: {level: {replicas.finl: 1}}}`,
	} {
		if validate([]byte(bad)) == nil {
			t.Errorf("the schema accepts %s", bad)
		}
	}
}

func TestEveryTopicIsExplained(t *testing.T) {
	for _, topic := range spec.Flatten(append(spec.Outline(), spec.Results()...)) {
		if len(topic.Doc) < 10 || topic.Doc[len(topic.Doc)-1] != '.' {
			t.Errorf("%s has the doc line %q", topic.Path, topic.Doc)
		}
	}
}
