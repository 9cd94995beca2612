package star

import (
	"reflect"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// view exposes a struct of plant/api to a script: an object's spec or status, a field of those, or a sensor's
// result. A view into an object reads and writes the object's current content.
type view struct {
	opaque
	shape *shape
	name  string
	// The view is field number index of parent or of an object. Otherwise it is a fixed value.
	parent *view
	object *object
	index  int
	fixed  reflect.Value
}

// series is a view of an array or a slice.
type series struct{ *view }

func viewOf(v starlark.Value) *view {
	if s, ok := v.(series); ok {
		return s.view
	}
	inner, _ := v.(*view)
	return inner
}

// fixedView returns a Go value for reading. Its type is among those that the vocabulary has.
func (w *vocabulary) fixedView(name string, v any) *view {
	return &view{shape: w.shapes[reflect.TypeOf(v)], name: name, fixed: reflect.ValueOf(v)}
}

// owner returns the object that it is part of, if any.
func (v *view) owner() starlark.Value {
	switch {
	case v.parent != nil:
		return v.parent.owner()
	case v.object != nil:
		return v.object
	default:
		return nil
	}
}

func partOf(whole reflect.Value, i int) reflect.Value {
	if whole.Kind() == reflect.Struct {
		return whole.Field(i)
	}
	return whole.Index(i)
}

func (v *view) value() reflect.Value {
	value := v.fixed
	if v.parent != nil {
		value = partOf(v.parent.value(), v.index)
	} else if v.object != nil {
		value = v.object.draft().Field(v.index)
	}
	if value.Kind() == reflect.Pointer && value.IsNil() {
		return reflect.Zero(v.shape.typ)
	}
	return reflect.Indirect(value)
}

// variable is like value, for writing. It is not valid if the view is fixed.
func (v *view) variable() reflect.Value {
	if v.object != nil {
		return v.object.edit().Field(v.index)
	}
	if v.parent == nil {
		return reflect.Value{}
	}
	whole := v.parent.variable()
	if !whole.IsValid() {
		return whole
	}
	part := partOf(whole, v.index)
	if part.Kind() == reflect.Pointer { // what it points to is shared with the store
		own := reflect.New(v.shape.typ)
		own.Elem().Set(v.value())
		part.Set(own)
	}
	return reflect.Indirect(part)
}

func (v *view) part(name string, s *shape, i int) starlark.Value {
	if !s.isCompound() {
		return s.scalar(partOf(v.value(), i))
	}
	part := &view{shape: s, name: name, parent: v, index: i}
	if s.item != nil {
		return series{part}
	}
	return part
}

func (v *view) setPart(name string, s *shape, i int, value starlark.Value) error {
	whole := v.variable()
	if !whole.IsValid() {
		return newMistake("only an object's fields can be set", "%s cannot be changed", v.name)
	}
	fresh := reflect.New(partOf(whole, i).Type()).Elem() // the value may be a view of the very place
	if err := s.store(fresh, name, value); err != nil {
		return err
	}
	partOf(whole, i).Set(fresh)
	return nil
}

func (v *view) Type() string { return v.name }

func (v *view) String() string { return formatFields(v) }

func (v *view) AttrNames() []string { return v.shape.names }

func (v *view) Attr(name string) (starlark.Value, error) {
	i := slices.Index(v.shape.names, name)
	if i < 0 {
		return nil, v.lacks(name)
	}
	return v.part(name, v.shape.fields[i], i), nil
}

func (v *view) SetField(name string, value starlark.Value) error {
	i := slices.Index(v.shape.names, name)
	if i < 0 {
		return v.lacks(name)
	}
	return v.setPart(name, v.shape.fields[i], i, value)
}

func (v *view) lacks(name string) error {
	if len(v.shape.names) == 0 {
		return newMistake("`loopsim explain kinds` lists each kind's fields", "this %s has no fields", v.name)
	}
	return noField(v, name)
}

func (v *view) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	other := viewOf(y)
	return compareUnordered(op, v, other != nil && reflect.DeepEqual(v.value().Interface(), other.value().Interface()))
}

func (s series) Len() int { return s.value().Len() }

func (s series) Truth() starlark.Bool { return s.Len() > 0 }

func (s series) Index(i int) starlark.Value { return s.part(s.name+" item", s.shape.item, i) }

func (s series) SetIndex(i int, value starlark.Value) error {
	return s.setPart(s.name, s.shape.item, i, value)
}

func (s series) items() starlark.Tuple {
	items := make(starlark.Tuple, s.Len())
	for i := range items {
		items[i] = s.Index(i)
	}
	return items
}

func (s series) Iterate() starlark.Iterator { return s.items().Iterate() }

func (s series) String() string { return starlark.NewList(s.items()).String() }
