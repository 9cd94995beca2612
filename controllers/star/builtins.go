package star

import (
	"cmp"
	"slices"
	"strings"

	"go.starlark.net/starlark"
)

// metered wraps a built-in Starlark function or method, and charges the meter before it runs.
type metered struct{ *starlark.Builtin }

// isFree reports whether a built-in function takes constant time.
func isFree(name string) bool {
	return slices.Contains([]string{"len", "type", "bool", "range", "chr", "ord", "hasattr"}, name)
}

// meterMethod returns the value of an attribute, metered if it is a method.
func meterMethod(v starlark.Value) starlark.Value {
	if b, ok := v.(*starlark.Builtin); ok && b.Receiver() != nil {
		return &metered{b}
	}
	return v
}

func (b *metered) CallInternal(thread *starlark.Thread, args starlark.Tuple, kwargs []starlark.Tuple) (starlark.Value, error) {
	m, values := taskOf(thread).meter, slices.Clip(args)
	for _, pair := range kwargs {
		values = append(values, pair[1])
		if _, callable := pair[1].(starlark.Callable); callable && pair[0] == starlark.String("key") && b.Name() != "dict" && b.Receiver() == nil {
			pair[1] = weighing(pair[1])
		}
	}
	if b.Name() == "sorted" && len(args) > 1 {
		args[1] = weighing(args[1])
	}
	var err error
	switch receiver := b.Receiver().(type) {
	case nil:
		err = m.function(b.Name(), values)
	case starlark.String:
		err = m.stringMethod(string(receiver), b.Name(), values)
	default:
		err = m.method(receiver, b.Name(), values)
	}
	if err != nil {
		return nil, err
	}
	result, err := b.Builtin.CallInternal(thread, args, kwargs)
	if _, ofText := b.Receiver().(starlark.String); ofText && err == nil {
		return detachPieces(result)
	}
	return meterMethod(result), err // getattr may have fetched one
}

// weighing wraps a key function, so that the meter is charged for comparing the keys.
func weighing(key starlark.Value) starlark.Value {
	return starlark.NewBuiltin("key", func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		v, err := starlark.Call(thread, key, args, nil)
		if err != nil {
			return nil, err
		}
		return v, taskOf(thread).meter.visit(v)
	})
}

func detachPieces(v starlark.Value) (starlark.Value, error) {
	switch pieces := v.(type) {
	case starlark.Tuple:
		for i, piece := range pieces {
			pieces[i] = detach(piece)
		}
	case *starlark.List:
		for i := range pieces.Len() {
			if err := pieces.SetIndex(i, detach(pieces.Index(i))); err != nil {
				return nil, err
			}
		}
	}
	return detach(v), nil
}

// items charges a fixed number of bytes for every item of the values.
func (m *meter) items(each int64, values ...starlark.Value) error {
	bytes := int64(listSize)
	for _, v := range values {
		bytes += times(length(v), each)
	}
	return m.alloc(bytes)
}

// function charges for a call of a built-in function. A function that is not named here, such as one from a later
// Starlark, is assumed to read and copy all its arguments.
func (m *meter) function(name string, args starlark.Tuple) error {
	switch name {
	case "getattr": // which is metered for the sake of the methods that it fetches
		return nil
	case "str", "repr", "print", "fail", "bytes":
		return m.format(1, args...)
	case "list", "tuple", "reversed":
		return m.items(slotSize, args...)
	case "enumerate", "zip":
		return m.items(entrySize, args...)
	case "any", "all", "min", "max", "hash":
		return m.visit(args...)
	case "dict", "set", "dir":
		return cmp.Or(m.alloc(tableSize), m.items(entrySize, args...), m.visit(args...))
	case "int":
		if len(args) > 0 && starlark.Len(args[0]) > maxBits/4 {
			return errBits
		}
	}
	return cmp.Or(m.items(listSize, args...), m.visit(args...))
}

// method charges for a call of a method of a list, a dict or a set.
func (m *meter) method(receiver starlark.Value, name string, args starlark.Tuple) error {
	_, isList := receiver.(*starlark.List)
	switch {
	case name == "append":
		return m.alloc(2 * slotSize)
	case name == "extend":
		return m.items(2*slotSize, args...)
	case name == "insert", name == "clear", name == "pop" && isList && len(args) > 0:
		return cmp.Or(m.alloc(slotSize), m.work(size(receiver)/8)) // moving is faster than visiting
	case name == "keys", name == "values", name == "items":
		return m.items(listSize, receiver)
	case name == "get", name == "pop", name == "popitem", name == "discard", name == "remove" && !isList:
		return m.visit(args[:min(len(args), 1)]...)
	case name == "add", name == "setdefault":
		return cmp.Or(m.alloc(entrySize), m.visit(args[:min(len(args), 1)]...))
	case name == "update":
		return cmp.Or(m.items(entrySize, args...), m.visit(args...))
	case isList:
		return cmp.Or(m.visit(receiver), m.visit(args...))
	default:
		return cmp.Or(m.alloc(size(receiver)), m.items(entrySize, args...), m.visit(receiver), m.visit(args...))
	}
}

func (m *meter) stringMethod(text, name string, args starlark.Tuple) error {
	n := int64(len(text))
	switch name {
	case "join":
		if len(args) == 1 {
			return cmp.Or(m.alloc(times(n, length(args[0]))), m.format(1, args[0]))
		}
	case "replace":
		if len(args) >= 2 {
			old, _ := starlark.AsString(args[0])
			return m.alloc(n + times(int64(strings.Count(text, old)), int64(starlark.Len(args[1]))))
		}
	case "format":
		return cmp.Or(m.alloc(n), m.format(int64(strings.Count(text, "{")), args...))
	case "split", "rsplit", "splitlines":
		return m.alloc(times(n+1, 2*slotSize))
	case "startswith", "endswith", "find", "rfind", "index", "rindex", "count":
		return cmp.Or(m.work(n), m.visit(args...))
	}
	return cmp.Or(m.alloc(n), m.visit(args...))
}
