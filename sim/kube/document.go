package kube

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// The limits on one [Document].
const (
	MaxDocumentBytes = 16 << 10
	MaxDocumentDepth = 16
)

// Document is a free-form spec or status: a JSON object with sorted keys and no null fields, so
// documents with the same content are equal. The zero value is the empty object.
type Document string

// NewDocument encodes fields that hold maps, slices, strings, booleans and finite numbers. It
// drops null fields, as an API server does.
func NewDocument(fields map[string]any) Document {
	pruned := withoutNulls(fields).(map[string]any)
	if len(pruned) == 0 {
		return ""
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(pruned) // all such values can be encoded
	return Document(strings.TrimSuffix(text.String(), "\n"))
}

func withoutNulls(value any) any {
	switch value := value.(type) {
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			if field != nil {
				fields[key] = withoutNulls(field)
			}
		}
		return fields
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = withoutNulls(item)
		}
		return items
	default:
		return value
	}
}

// Fields decodes the document. Each number is a [json.Number].
func (d Document) Fields() map[string]any { return decodeFields(d.bytes()) }

func decodeFields(data []byte) (fields map[string]any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	_ = decoder.Decode(&fields) // this package encoded the data
	return fields
}

func (d Document) bytes() []byte { return []byte(cmp.Or(d, "{}")) }

// MarshalJSON returns the document itself.
func (d Document) MarshalJSON() ([]byte, error) { return d.bytes(), nil }

// Patched applies a JSON merge patch (RFC 7386): maps merge, null removes a field, and a list is replaced whole.
func (d Document) Patched(patch map[string]any) Document {
	if len(patch) == 0 {
		return d
	}
	data, _ := json.Marshal(patch)                     // it holds the same values as a document does
	merged, _ := jsonpatch.MergePatch(d.bytes(), data) // both are JSON objects
	return NewDocument(decodeFields(merged))
}

// merged returns the document with the changes that lead from before to after.
func (d Document) merged(before, after Document) Document {
	patch, _ := jsonpatch.CreateMergePatch(before.bytes(), after.bytes()) // both are JSON objects
	return d.Patched(decodeFields(patch))
}
