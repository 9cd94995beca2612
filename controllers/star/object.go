package star

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/loopsim/loopsim/sim/kube"
)

// The fields of a [kube.Resource].
const (
	metaField = iota
	specField
	statusField
)

// The parts of an object that a script gets as ordinary lists and dicts, which it can change in place.
const (
	editableLabels = iota
	editableAnnotations
	editableFinalizers
	editableOwners
	// An object of a declared kind has its spec and its status as dicts too.
	editableSpec
	editableStatus
	editableParts
)

var editableNames = []string{"labels", "annotations", "finalizers", "ownerReferences"}

// object is a script's own copy of an object. It remembers how it was read, so that
// a patch can send what has been changed since.
type object struct {
	opaque
	kind *kind
	// stored is the object that a read returned. A script ignores most fields of most listed objects, so the copy is
	// made only when it is needed.
	stored *kube.Object
	// charged means that the meter has counted the decoding of its free-form spec and status.
	charged bool
	*copies
}

type copies struct {
	// before and after are each a kube.Resource. They are the same value until the script sets a field.
	before, after reflect.Value
	edited        bool
	editable      [editableParts]starlark.Value
	spec, status  *view
}

func (o *object) open() *object {
	if o.copies == nil {
		o.replaceContent(o.kind.copy(o.stored))
	}
	return o
}

// read returns the object as it was read, and draft as the script now has it.
func (o *object) read() reflect.Value { return o.open().before }

func (o *object) draft() reflect.Value { return o.open().after }

func metaOf(resource reflect.Value) *kube.Meta {
	return resource.Field(metaField).Addr().Interface().(*kube.Meta)
}

// meta returns the metadata, which the caller must not change.
func (o *object) meta() *kube.Meta {
	if o.copies == nil {
		return &o.stored.Meta
	}
	return metaOf(o.after)
}

// edit returns the draft, for writing.
func (o *object) edit() reflect.Value {
	if !o.open().edited {
		o.after, o.edited = reflect.New(o.before.Type()).Elem(), true
		o.after.Set(o.before)
	}
	return o.after
}

// replaceContent replaces the object's content with a kube.Resource, and discards any edits.
func (o *object) replaceContent(pointer any) {
	resource := reflect.ValueOf(pointer).Elem()
	o.stored, o.charged, o.copies = nil, false, &copies{before: resource, after: resource}
}

// collect copies the lists and dicts that the script may have changed into the draft.
func (o *object) collect() error {
	if o.copies == nil {
		return nil
	}
	for part, v := range o.editable {
		if v != nil {
			if err := o.copyToDraft(part, v); err != nil {
				return err
			}
		}
	}
	if o.edited && !o.kind.Declared {
		share(o.after.Field(statusField), o.before.Field(statusField))
	}
	return nil
}

// share makes the pointers in draft equal to those in read, where they point to equal values. The store compares
// the pointers, so it would treat a copy as a change.
func share(draft, read reflect.Value) {
	for i := range draft.NumField() {
		mine, theirs := draft.Field(i), read.Field(i)
		if mine.Kind() != reflect.Pointer || mine.IsNil() {
			continue
		}
		if theirs.IsNil() && mine.Elem().IsZero() || !theirs.IsNil() && mine.Elem().Equal(theirs.Elem()) {
			mine.Set(theirs)
		}
	}
}

func (o *object) copyToDraft(part int, v starlark.Value) (err error) {
	if part >= editableSpec {
		document, err := asDocument([]string{"spec", "status"}[part-editableSpec], v)
		if err == nil {
			o.edit().Field(specField + part - editableSpec).SetString(string(document))
		}
		return err
	}
	m, name := metaOf(o.edit()), editableNames[part]
	switch part {
	case editableLabels:
		m.Labels, err = asLabels(name, v)
	case editableAnnotations:
		m.Annotations, err = asLabels(name, v)
	case editableFinalizers:
		m.Finalizers, err = asList(name, v, asText)
	default:
		m.Owners, err = asList(name, v, func(name string, v starlark.Value) (kube.OwnerRef, error) {
			if ref := viewOf(v); ref != nil && ref.shape == o.kind.ownerRef {
				return ref.value().Interface().(kube.OwnerRef), nil
			}
			return kube.OwnerRef{}, newMistake("add one with ctx.own(object, owner)", "%s cannot be %s", name, aOrAn(v))
		})
	}
	return err
}

func (o *object) editableCopy(part int) starlark.Value {
	if o.open().editable[part] != nil {
		return o.editable[part]
	}
	var items []starlark.Value
	switch m := o.meta(); part {
	case editableSpec, editableStatus:
		o.editable[part] = fromJSON(kube.Document(o.draft().Field(specField + part - editableSpec).String()).Fields())
	case editableLabels:
		o.editable[part] = labelDict(m.Labels)
	case editableAnnotations:
		o.editable[part] = labelDict(m.Annotations)
	case editableFinalizers:
		for _, name := range m.Finalizers {
			items = append(items, starlark.String(name))
		}
		o.editable[part] = starlark.NewList(items)
	default:
		for _, ref := range m.Owners {
			items = append(items, &view{shape: o.kind.ownerRef, name: "ownerReference", fixed: reflect.ValueOf(ref)})
		}
		o.editable[part] = starlark.NewList(items)
	}
	return o.editable[part]
}

func labelDict(labels kube.Labels) *starlark.Dict {
	dict := new(starlark.Dict)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		_ = dict.SetKey(starlark.String(key), starlark.String(labels[key])) // a new dict takes any string
	}
	return dict
}

func (o *object) Type() string { return o.kind.Name }

func (o *object) String() string { return formatFields(o) }

var objectFields = []string{"kind", "key", "terminating", "metadata", "spec", "status"}

func (*object) AttrNames() []string { return objectFields }

func (o *object) Attr(name string) (starlark.Value, error) {
	switch name {
	case "kind":
		return starlark.String(o.kind.Name), nil
	case "key":
		return keyValue(o.meta().Key), nil
	case "terminating":
		return starlark.Bool(o.meta().Terminating()), nil
	case "metadata":
		return metadata{object: o}, nil
	case "spec":
		if o.kind.Declared {
			return o.editableCopy(editableSpec), nil
		}
		if o.open().spec == nil {
			o.spec = &view{shape: o.kind.spec, name: name, object: o, index: specField}
		}
		return o.spec, nil
	case "status":
		if o.kind.Declared {
			return o.editableCopy(editableStatus), nil
		}
		if o.open().status == nil {
			o.status = &view{shape: o.kind.status, name: name, object: o, index: statusField}
		}
		return o.status, nil
	default:
		return nil, o.unknownField(name)
	}
}

// unknownField returns the error for an unknown field, and suggests metadata, spec or status if the field is
// there.
func (o *object) unknownField(name string) error {
	for i, names := range [][]string{metadataFields, o.kind.spec.names, o.kind.status.names} {
		if slices.Contains(names, name) {
			return newMistake("did you mean "+[]string{"metadata", "spec", "status"}[i]+"."+name+"?", "%s has no field %s", o.Type(), name)
		}
	}
	return noField(o, name)
}

func (o *object) SetField(name string, v starlark.Value) error {
	s, field := o.kind.spec, specField
	switch {
	case name == "status":
		s, field = o.kind.status, statusField
	case name == "spec":
	case slices.Contains(objectFields, name):
		return newMistake("set a field of its metadata, spec or status", "%s cannot be set", name)
	default:
		return o.unknownField(name)
	}
	if o.kind.Declared {
		part := editableSpec + field - specField
		err := o.copyToDraft(part, v)
		o.editable[part], o.charged = nil, false
		return err
	}
	return s.store(o.edit().Field(field), name, v)
}

func (o *object) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	other, ok := y.(*object)
	if !ok {
		return compareUnordered(op, o, false)
	}
	if err := cmp.Or(o.collect(), other.collect()); err != nil {
		return false, err
	}
	return compareUnordered(op, o, reflect.DeepEqual(o.draft().Interface(), other.draft().Interface()))
}

// metadata is an object's metadata, as a script sees it.
type metadata struct {
	opaque
	object *object
}

var metadataFields = append([]string{"name", "namespace", "generateName", "uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp"}, editableNames...)

func (metadata) Type() string { return "metadata" }

func (m metadata) String() string { return formatFields(m) }

func (metadata) AttrNames() []string { return metadataFields }

func (m metadata) Attr(name string) (starlark.Value, error) {
	switch meta := m.object.meta(); name {
	case "name":
		return starlark.String(meta.Name), nil
	case "namespace":
		return starlark.String(meta.Namespace), nil
	case "generateName":
		return starlark.String(meta.GenerateName), nil
	case "uid":
		return starlark.MakeInt64(int64(meta.UID)), nil
	case "resourceVersion":
		return starlark.MakeInt64(meta.ResourceVersion), nil
	case "generation":
		return starlark.MakeInt64(meta.Generation), nil
	case "creationTimestamp":
		return seconds(meta.Created), nil
	case "deletionTimestamp":
		if !meta.Terminating() {
			return starlark.None, nil
		}
		return seconds(meta.Deletion.Deadline), nil
	}
	if part := slices.Index(editableNames, name); part >= 0 {
		return m.object.editableCopy(part), nil
	}
	return nil, noField(m, name)
}

func (m metadata) SetField(name string, v starlark.Value) (err error) {
	o := m.object
	switch part := slices.Index(editableNames, name); {
	case part >= 0:
		o.open().editable[part] = nil
		return o.copyToDraft(part, v)
	case !slices.Contains(metadataFields, name):
		return noField(m, name)
	case name != "name" && name != "generateName":
		return newMistake("only the API server can set it", "%s cannot be set", name)
	case o.meta().UID != 0:
		return newMistake("make another with ctx.new", "an object that exists cannot be renamed")
	case name == "name":
		metaOf(o.edit()).Name, err = asText(name, v)
	default:
		metaOf(o.edit()).GenerateName, err = asText(name, v)
	}
	return err
}
