package star

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"

	"go.starlark.net/starlark"

	"github.com/loopsim/loopsim/sim/kube"
)

// decodedFactor is how many times larger a document is as Starlark values than as JSON.
const decodedFactor = 16

// fromJSON converts a decoded [kube.Document], or a part of one, to dicts, lists and scalars.
func fromJSON(value any) starlark.Value {
	switch value := value.(type) {
	case map[string]any:
		dict := starlark.NewDict(len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			_ = dict.SetKey(starlark.String(key), fromJSON(value[key])) // a new dict takes any string
		}
		return dict
	case []any:
		items := make([]starlark.Value, len(value))
		for i, item := range value {
			items[i] = fromJSON(item)
		}
		return starlark.NewList(items)
	case json.Number:
		if n, err := value.Int64(); err == nil {
			return starlark.MakeInt64(n)
		}
		x, _ := value.Float64() // a document holds only finite numbers
		return starlark.Float(x)
	case string:
		return starlark.String(value)
	case bool:
		return starlark.Bool(value)
	default:
		return starlark.None
	}
}

// asDocument converts a script's dict to a spec or a status.
func asDocument(name string, v starlark.Value) (kube.Document, error) {
	if v == starlark.None {
		return "", nil
	}
	if _, ok := v.(*starlark.Dict); !ok {
		return "", newMistake("give a dict", "%s cannot be %s", name, aOrAn(v))
	}
	e := documentEncoder{name: name}
	fields, err := e.encode(v, 1)
	if err != nil {
		return "", err
	}
	return kube.NewDocument(fields.(map[string]any)), nil
}

// documentEncoder converts a script's values to JSON values. It stops when they are clearly too
// large; the API server checks the exact size.
type documentEncoder struct {
	name  string
	bytes int
}

func (e *documentEncoder) encode(v starlark.Value, depth int) (any, error) {
	e.bytes++
	if text, ok := v.(starlark.String); ok {
		e.bytes += len(text)
	}
	if e.bytes > kube.MaxDocumentBytes {
		return nil, newMistake("look for a string or a list that keeps growing", "%s is past the limit of %d KiB", e.name, kube.MaxDocumentBytes>>10)
	}
	switch v := v.(type) {
	case starlark.NoneType:
		return nil, nil //nolint:nilnil // JSON's null
	case starlark.Bool:
		return bool(v), nil
	case starlark.String:
		return string(v), nil
	case starlark.Int:
		n, err := asInt("a number in "+e.name, v)
		return json.Number(strconv.FormatInt(n, 10)), err
	case starlark.Float:
		if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
			return nil, newMistake("give a finite number", "%s cannot hold %v", e.name, v)
		}
		return float64(v), nil
	case *starlark.Dict, *starlark.List, starlark.Tuple:
		if depth > kube.MaxDocumentDepth {
			return nil, newMistake("look for a value that contains itself", "%s is nested more than %d deep", e.name, kube.MaxDocumentDepth)
		}
		if dict, ok := v.(*starlark.Dict); ok {
			return e.encodeDict(dict, depth)
		}
		return e.encodeList(v.(starlark.Iterable), depth)
	default:
		return nil, newMistake("use dicts, lists, strings, numbers, True and False", "%s cannot hold %s", e.name, aOrAn(v))
	}
}

func (e *documentEncoder) encodeDict(dict *starlark.Dict, depth int) (any, error) {
	fields := map[string]any{}
	for k, v := range dict.Entries() {
		key, err := asText("a key of "+e.name, k)
		if err != nil {
			return nil, err
		}
		e.bytes += len(key)
		fields[key], err = e.encode(v, depth+1)
		if err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func (e *documentEncoder) encodeList(list starlark.Iterable, depth int) (any, error) {
	items := []any{}
	for v := range starlark.Elements(list) {
		item, err := e.encode(v, depth+1)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

// fieldsOf is called on x in each x.name, in a scenario that declares kinds. It lets a dot reach
// the entries of a dict, so a free-form spec reads like a built-in one while it stays a plain dict.
// It also charges for decoding an object's spec and status.
func fieldsOf(m *meter, args starlark.Tuple) (starlark.Value, error) {
	switch v := args[0].(type) {
	case *starlark.Dict:
		return dictFields{dict: v}, nil
	case *object:
		if v.kind.Declared && !v.charged {
			v.charged = true
			return v, m.alloc(v.documentsSize())
		}
	}
	return args[0], nil
}

// documentsSize estimates the memory that the spec and the status of an object of a declared kind take once decoded.
func (o *object) documentsSize() int64 {
	return decodedFactor * int64(o.draft().Field(specField).Len()+o.draft().Field(statusField).Len())
}

// dictFields is a dict whose entries are its fields. A script never holds one.
type dictFields struct {
	opaque
	dict *starlark.Dict
}

func (dictFields) Type() string { return "dict" }

func (d dictFields) String() string { return d.dict.String() }

func (dictFields) AttrNames() []string { return nil }

// Attr returns None for a field that is absent.
func (d dictFields) Attr(name string) (starlark.Value, error) {
	value, found, err := d.dict.Get(starlark.String(name))
	switch {
	case found || err != nil:
		return value, err
	case name == "get": // as in sorted(names, key = ages.get)
		return d.dict.Attr(name)
	default:
		return starlark.None, nil
	}
}

func (d dictFields) SetField(name string, v starlark.Value) error {
	return d.dict.SetKey(starlark.String(name), v)
}
