package spec

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopsim/loopsim/scenarios/spec/internal/tree"
	"github.com/loopsim/loopsim/sim/decl"
)

// Format describes a YAML file that is not a scenario, such as a deck or a theme. It is read by the same rules, and
// its mistakes are reported in the same way.
type Format struct {
	// Noun names the format, and Start says how to begin such a file.
	Noun, Start string
	Fields      []decl.Field
}

// Value is a place in such a file, at which a mistake can be reported. If a key or an item is absent, its Value has
// the place of what would hold it.
type Value struct {
	decoder *decoder
	node    *tree.Node
	key     string
	place   tree.Place
}

// Read stores a file through the format's fields, and returns its top level. Call [Value.Problems] for the result.
func (f Format) Read(file string, data []byte) Value {
	d := &decoder{file: file, noun: f.Noun, lines: tree.Lines(data[:min(len(data), MaxBytes)])}
	if len(data) > MaxBytes {
		d.fail(tree.Place{}, fmt.Sprintf("the file is past the limit of %d MiB", MaxBytes>>20), "check that it is the "+f.Noun)
		return Value{decoder: d}
	}
	root, errs := tree.Parse(d.lines)
	d.failAll(errs)
	switch {
	case root == nil:
		return Value{decoder: d}
	case root.Kind == tree.Null:
		d.fail(root.Place, "the file is empty", f.Start)
	case root.Kind != tree.Mapping:
		d.fail(root.Place, "this is "+root.Kind.String()+", not a "+f.Noun, f.Start)
	default:
		removeExtensionKeys(root)
		d.mapping(root, "the "+f.Noun, f.Fields, nil)
	}
	return Value{decoder: d, node: root, place: root.Place}
}

// Topics describes the format's keys, for the reference.
func (f Format) Topics() []Topic { return fieldTopics(f.Fields) }

// HasKey reports whether a file has a key at its top level, without parsing the file.
func HasKey(data []byte, key string) bool {
	return slices.ContainsFunc(tree.Lines(data[:min(len(data), MaxBytes)]), func(line string) bool {
		name, _, found := strings.Cut(line, ":")
		return found && strings.EqualFold(strings.TrimRight(name, " "), key)
	})
}

// Decode returns a text file in any of the encodings that a scenario may have, with LF line ends.
func Decode(data []byte) string { return strings.Join(tree.Lines(data), "\n") }

// Problems returns the file's warnings so far, or its mistakes as [Problems].
func (v Value) Problems() (warnings Problems, err error) {
	if len(v.decoder.errors) > 0 {
		return nil, inFileOrder(v.decoder.errors)
	}
	return inFileOrder(v.decoder.warnings), nil
}

// Key returns the value of a key in a mapping.
func (v Value) Key(name string) Value {
	p := v.node.Find(name)
	v.node, v.key = nil, name
	if p != nil {
		v.node, v.place = p.Value, p.Value.Place
		if p.Value.Kind == tree.Null {
			v.place = p.Place
		}
	}
	return v
}

// Items returns the items of a list. Any other value stands for a list of one.
func (v Value) Items() (items []Value) {
	for _, n := range v.node.Each() {
		items = append(items, Value{v.decoder, n, v.key, n.Place})
	}
	return items
}

// IsGiven reports whether the file has this value.
func (v Value) IsGiven() bool { return v.node != nil && v.node.Kind != tree.Null }

// Text returns a single value as it was written.
func (v Value) Text() string { return textOf(v.node) }

// WarnIfCutShort warns of each of these keys whose text an unquoted # has truncated.
func (v Value) WarnIfCutShort(keys ...string) {
	for _, key := range keys {
		v.decoder.checkCutShort(v.node, key)
	}
}

// Swallowed returns the comment that stands where a key's value should be. An unquoted # begins one.
func (v Value) Swallowed() string {
	if v.node == nil || v.IsGiven() || v.place.Line < 1 || v.place.Line > len(v.decoder.lines) {
		return ""
	}
	if _, comment, found := strings.Cut(v.decoder.lines[v.place.Line-1], "#"); found {
		return "#" + comment
	}
	return ""
}

// SwallowedItems returns the items of a list that are empty, because each began with an unquoted #.
func (v Value) SwallowedItems() (items []Value) {
	if v.node == nil {
		return nil
	}
	for _, n := range v.node.Items {
		if item := (Value{v.decoder, n, v.key, n.Place}); item.Swallowed() != "" {
			items = append(items, item)
		}
	}
	return items
}

// PlacedSetting is a PATH=VALUE, and where it was written.
type PlacedSetting struct {
	Text string
	At   Value
}

// Settings reads a list of PATH=VALUE, or a mapping from paths to values.
func (v Value) Settings() (settings []PlacedSetting) {
	for _, item := range v.Items() {
		if item.node.Kind != tree.Mapping {
			settings = append(settings, PlacedSetting{item.Text(), item})
		}
		for _, p := range item.node.Pairs {
			settings = append(settings, PlacedSetting{p.Key + "=" + p.Value.Inline(), Value{v.decoder, p.Value, p.Key, p.Place}})
		}
	}
	return settings
}

// Fail reports a mistake in the value.
func (v Value) Fail(what, hint string) { v.decoder.fail(v.place, what, hint) }

// Warn reports something doubtful about the value.
func (v Value) Warn(what, hint string) { v.decoder.warn(v.place, what, hint) }

// ReadFile reads the file that the value names, which must be in or below the folder of the file that names it.
// It reports any failure.
func (v Value) ReadFile() (path string, data []byte, ok bool) {
	path, data, ok = v.decoder.readNamed(v.node, v.key)
	if ok && len(data) > maxNamedBytes {
		v.Fail(fmt.Sprintf("%s: %s is past the limit of %d MiB", v.key, path, maxNamedBytes>>20), "use a smaller file")
		return "", nil, false
	}
	return path, data, ok
}
