package spec

import (
	"encoding/json"
	"slices"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/custom"
	"github.com/loopsim/loopsim/scenarios/internal/catalog"
	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// schema is the part of JSON Schema, draft 7, that a scenario needs.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Ref         string             `json:"$ref,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Enum        []string           `json:"enum,omitempty"`
	Const       *int               `json:"const,omitempty"`
	Pattern     string             `json:"pattern,omitempty"`
	Minimum     *float64           `json:"minimum,omitempty"`
	Maximum     *float64           `json:"maximum,omitempty"`
	Default     *tree.Node         `json:"default,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Patterned   map[string]*schema `json:"patternProperties,omitempty"`
	Additional  any                `json:"additionalProperties,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	Definitions map[string]*schema `json:"definitions,omitempty"`
}

const durationPattern = `^\s*(0|([0-9.]+([eE][+-]?[0-9]+)?\s*[a-zA-Zµμ]+\s*)+)$`

// Schema returns the JSON Schema of a scenario, for editors. It describes the
// usual spelling of each key; Parse reads others too.
func Schema() ([]byte, error) {
	root := object(new(Scenario).fields(new(World)))
	root.Dialect, root.Title, root.Type = "http://json-schema.org/draft-07/schema#", "loopsim scenario", []string{"object"}
	root.Patterned = map[string]*schema{`^(x-|\$schema$)`: {}}
	root.Definitions = map[string]*schema{
		"lane": controllerSchema(true), "controller": controllerSchema(false), "entry": entrySchema(), "expectations": expectSchema(),
		"override": object(new(clock).withAges(new(World).fields())),
	}
	root.Definitions[csvTypeName] = typeSchema(decl.Mapping(new(csvKey).fields).Short("file"))
	root.define("controllers", listOf(ref("lane")))
	root.define("alongside", listOf(ref("controller")))
	root.define("timeline", listOf(ref("entry")))
	root.define("expect", &schema{Type: []string{"object", "null"}, Patterned: map[string]*schema{"": ref("expectations")}})
	root.define(objectivesKey, ref("expectations"))
	root.define(invariantsKey, invariantsSchema(true))
	// Only a scenario that declares kinds can bound or observe a signal that is not built in.
	builtIn := &schema{Properties: map[string]*schema{}, Additional: false}
	for name := range root.Properties["observed"].Properties {
		builtIn.Properties[name] = &schema{}
	}
	root.Properties["observed"].Additional = &schema{AnyOf: []*schema{ref(csvTypeName)}}
	root.AnyOf = []*schema{{Required: []string{custom.KindsKey}}, {Properties: map[string]*schema{invariantsKey: invariantsSchema(false), "observed": builtIn}}}
	return json.MarshalIndent(root, "", "  ")
}

func ref(name string) *schema { return &schema{Ref: "#/definitions/" + name} }

func listOf(item *schema) *schema { return &schema{Type: []string{"array", "null"}, Items: item} }

// define sets the schema of a key that has its own decoding code, and keeps its description.
func (s *schema) define(key string, value *schema) {
	value.Description = s.Properties[key].Description
	s.Properties[key] = value
}

func controllerSchema(lane bool) *schema {
	s := &schema{}
	for _, t := range catalog.Types {
		fields := slices.Concat(new(Controller).fields(), options(t, t.New()))
		if lane {
			fields = append(fields, laneFields()...)
		} else {
			fields = append(fields, alongsideFields(new(bool))...)
		}
		name, o := &schema{Enum: []string{t.Name}, Description: t.Doc}, object(fields)
		o.Type, o.Properties["type"] = []string{"object"}, name
		if t.Name == catalog.Autoscaler {
			o.define(manifestKey, &schema{Type: []string{"string", "object"}})
		}
		if lane {
			o.define("override", &schema{AnyOf: []*schema{ref("override")}})
			o.define("alongside", listOf(ref("controller")))
		}
		if t.Name == catalog.Script { // its file says its type, and its type alone is not enough
			o.Required, o.AnyOf = nil, []*schema{{Required: []string{fileKey}}, {Required: []string{sourceKey}}}
			name = &schema{Type: []string{"string"}, Pattern: `\.star$`, Description: t.Doc}
		}
		s.AnyOf = append(s.AnyOf, name, o)
	}
	return s
}

func entrySchema() *schema {
	fields := new(Entry).fields(new(clock), nil)
	for _, a := range catalog.Actions() {
		fields = append(fields, decl.Option(a.Name, a.New().Type(), "", a.Doc))
	}
	s := object(fields)
	s.AnyOf = []*schema{{Required: []string{"at"}}, {Required: []string{"when"}}}
	return s
}

func invariantsSchema(ownSignals bool) *schema {
	var fields []decl.Field
	for _, s := range catalog.Everything().Signals {
		fields = append(fields, decl.Option(s.Name, new(bound).declare(s.Unit, false, new(clock)), "", s.Doc))
	}
	item := typeSchema(new(bound).declare(decl.NoUnit, true, new(clock)))
	for _, key := range []string{"atLeast", "atMost"} { // whose unit is that of a signal named beside them
		item.define(key, &schema{Type: []string{"string", "number"}})
	}
	scripted := object(new(scriptedInvariant).fields())
	scripted.Type, scripted.AnyOf = []string{"object"}, []*schema{{Required: []string{fileKey}}, {Required: []string{sourceKey}}}
	byName := object(fields)
	byName.Additional = scripted
	if ownSignals {
		byName.Additional = &schema{AnyOf: []*schema{scripted, typeSchema(new(bound).declare(decl.NoUnit, false, new(clock)))}}
	}
	return &schema{AnyOf: []*schema{byName, listOf(&schema{AnyOf: []*schema{item, scripted}})}}
}

func expectSchema() *schema {
	fields := []decl.Field{decl.Option(record.Violates, decodedSeparately(""), "", violatesDoc)}
	for _, m := range catalog.Everything().Metrics {
		fields = append(fields, decl.Option(m.Name, (&Expectation{Metric: m.Name, Unit: m.Unit}).declare(), "", m.Doc))
	}
	s := object(fields)
	invariant := &schema{AnyOf: []*schema{{Enum: new(Scenario).InvariantNames()}, {Type: []string{"string"}, Pattern: invariantPattern}}}
	s.define(record.Violates, &schema{AnyOf: []*schema{listOf(invariant), invariant}})
	s.Patterned = map[string]*schema{`^alerts\.`: typeSchema((&Expectation{Unit: decl.Seconds}).declare())}
	s.Patterned["^"+custom.SignalPattern+`\.(final|peak|trough|mean|reversals)$`] = &schema{Type: []string{"string", "number", "object", "null"}}
	return s
}

func object(fields []decl.Field) *schema {
	s := &schema{Type: []string{"object", "null"}, Properties: map[string]*schema{}, Additional: false}
	for _, f := range fields {
		p := typeSchema(f.Type)
		p.Description, s.Properties[f.Name] = f.Doc, p
		if f.Default != "" && f.Default != decl.Empty {
			p.Default = &tree.Node{Kind: tree.Scalar, Text: f.Default, Literal: f.Type.Scalar.IsLiteral(f.Default)}
		}
		if f.Required {
			s.Required = append(s.Required, f.Name)
		}
		if f.Name == api.Clusters.Name { // the keys are kinds, so a declared kind can be one too
			s.Patterned = map[string]*schema{kube.KindPattern: typeSchema(f.Type)}
		}
	}
	return s
}

func typeSchema(t decl.Type) *schema {
	if t.Name == csvTypeName {
		return &schema{AnyOf: []*schema{ref(csvTypeName)}}
	}
	if t.Data != nil {
		return &schema{Type: []string{"object", "null"}}
	}
	var forms []*schema
	if t.Scalar != nil {
		forms = scalarSchemas(t.Scalar)
	}
	if t.Item != nil {
		item := typeSchema(t.Item())
		forms = append(forms, listOf(item), item)
	}
	if t.Fields != nil {
		o := object(t.Fields())
		for _, form := range t.Forms {
			o.AnyOf = append(o.AnyOf, &schema{Required: form})
		}
		forms = append(forms, o)
	}
	if t.Shorthand != "" {
		forms = append(forms, typeSchema(typeOf(t, t.Shorthand)))
	}
	if len(forms) == 1 {
		return forms[0]
	}
	return &schema{AnyOf: forms}
}

func scalarSchemas(s *decl.Scalar) []*schema {
	var forms []*schema
	switch s.Syntax {
	case decl.AnyText:
		forms = []*schema{{Type: []string{"string", "number"}}}
	case decl.WholeNumber:
		forms = []*schema{{Type: []string{"integer"}, Minimum: &s.Min, Maximum: &s.Max}}
	case decl.AnyNumber:
		forms = []*schema{{Type: []string{"number"}, Minimum: &s.Min, Maximum: &s.Max}}
	case decl.TimeSpan:
		forms = []*schema{{Type: []string{"string"}, Pattern: durationPattern}, {Const: new(0)}}
	case decl.Instant:
		forms = []*schema{{Type: []string{"string"}, Pattern: durationPattern + `|[0-9]:[0-9]{2}`}, {Const: new(0)}}
	case decl.Quantity:
		forms = []*schema{{Type: []string{"string", "number"}, Pattern: `^\s*[0-9.]`}}
	case decl.Truth:
		forms = []*schema{{Type: []string{"boolean"}}}
	case decl.OnlyWords:
	}
	if len(s.Words) > 0 {
		forms = append(forms, &schema{Enum: s.Words})
	}
	if s.Declared != "" {
		forms = append(forms, &schema{Type: []string{"string"}, Pattern: s.Declared})
	}
	if slices.Contains(s.Words, "off") { // which an editor that reads YAML 1.1 takes for false
		forms = append(forms, &schema{Type: []string{"boolean"}})
	}
	return forms
}
