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

// The parts of an object's metadata that a script gets as lists and dicts of its own.
const (
	lentLabels = iota
	lentAnnotations
	lentFinalizers
	lentOwners
	// An object of a declared kind has its spec and its status as dicts too.
	lentSpec
	lentStatus
	lentParts
)

var lentNames = []string{"labels", "annotations", "finalizers", "ownerReferences"}

// object is a script's own copy of an object. It remembers how it was read, so that
// a patch can send what has been changed since.
type object struct {
	opaque
	kind *kind
	// stored is what a read returned. Most of what a list returns is never looked into,
	// so it has no copy until one is needed.
	stored *kube.Object
	// charged means that the meter has counted the decoding of its free-form spec and status.
	charged bool
	*copies
}

type copies struct {
	// before and after are each a kube.Resource, and the same one until something is set.
	before, after reflect.Value
	edited        bool
	lent          [lentParts]starlark.Value
	spec, status  *view
}

func (o *object) open() *object {
	if o.copies == nil {
		o.become(o.kind.copy(o.stored))
	}
	return o
}

// read returns the object as it was read, and draft as the script now has it.
func (o *object) read() reflect.Value { return o.open().before }

func (o *object) draft() reflect.Value { return o.open().after }

func metaOf(resource reflect.Value) *kube.Meta {
	return resource.Field(metaField).Addr().Interface().(*kube.Meta)
}

// meta is for reading only.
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

// become makes it a kube.Resource, with nothing set since.
func (o *object) become(pointer any) {
	resource := reflect.ValueOf(pointer).Elem()
	o.stored, o.charged, o.copies = nil, false, &copies{before: resource, after: resource}
}

// collect takes the lists and dicts that the script may have changed back into the draft.
func (o *object) collect() error {
	if o.copies == nil {
		return nil
	}
	for part, v := range o.lent {
		if v != nil {
			if err := o.takeBack(part, v); err != nil {
				return err
			}
		}
	}
	if o.edited && !o.kind.Declared {
		share(o.after.Field(statusField), o.before.Field(statusField))
	}
	return nil
}

// share points a struct's pointers where another's do, if they lead to equal values. The
// store compares the pointers, and would take a copy for a change.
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

func (o *object) takeBack(part int, v starlark.Value) (err error) {
	if part >= lentSpec {
		document, err := asDocument([]string{"spec", "status"}[part-lentSpec], v)
		if err == nil {
			o.edit().Field(specField + part - lentSpec).SetString(string(document))
		}
		return err
	}
	m, name := metaOf(o.edit()), lentNames[part]
	switch part {
	case lentLabels:
		m.Labels, err = asLabels(name, v)
	case lentAnnotations:
		m.Annotations, err = asLabels(name, v)
	case lentFinalizers:
		m.Finalizers, err = asList(name, v, asText)
	default:
		m.Owners, err = asList(name, v, func(name string, v starlark.Value) (kube.OwnerRef, error) {
			if ref := viewOf(v); ref != nil && ref.shape == o.kind.ownerRef {
				return ref.value().Interface().(kube.OwnerRef), nil
			}
			return kube.OwnerRef{}, wrong("add one with ctx.own(object, owner)", "%s cannot be %s", name, aOrAn(v))
		})
	}
	return err
}

func (o *object) lend(part int) starlark.Value {
	if o.open().lent[part] != nil {
		return o.lent[part]
	}
	var items []starlark.Value
	switch m := o.meta(); part {
	case lentSpec, lentStatus:
		o.lent[part] = fromJSON(kube.Document(o.draft().Field(specField + part - lentSpec).String()).Fields())
	case lentLabels:
		o.lent[part] = labelDict(m.Labels)
	case lentAnnotations:
		o.lent[part] = labelDict(m.Annotations)
	case lentFinalizers:
		for _, name := range m.Finalizers {
			items = append(items, starlark.String(name))
		}
		o.lent[part] = starlark.NewList(items)
	default:
		for _, ref := range m.Owners {
			items = append(items, &view{shape: o.kind.ownerRef, name: "ownerReference", fixed: reflect.ValueOf(ref)})
		}
		o.lent[part] = starlark.NewList(items)
	}
	return o.lent[part]
}

func labelDict(labels kube.Labels) *starlark.Dict {
	dict := new(starlark.Dict)
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		_ = dict.SetKey(starlark.String(key), starlark.String(labels[key])) // a new dict takes any string
	}
	return dict
}

func (o *object) Type() string { return o.kind.Name }

func (o *object) String() string { return spellOut(o) }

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
			return o.lend(lentSpec), nil
		}
		if o.open().spec == nil {
			o.spec = &view{shape: o.kind.spec, name: name, object: o, index: specField}
		}
		return o.spec, nil
	case "status":
		if o.kind.Declared {
			return o.lend(lentStatus), nil
		}
		if o.open().status == nil {
			o.status = &view{shape: o.kind.status, name: name, object: o, index: statusField}
		}
		return o.status, nil
	default:
		return nil, o.lacks(name)
	}
}

// lacks knows that a field is often looked for one level too high.
func (o *object) lacks(name string) error {
	for i, names := range [][]string{metadataFields, o.kind.spec.names, o.kind.status.names} {
		if slices.Contains(names, name) {
			return wrong("did you mean "+[]string{"metadata", "spec", "status"}[i]+"."+name+"?", "%s has no field %s", o.Type(), name)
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
		return wrong("set a field of its metadata, spec or status", "%s cannot be set", name)
	default:
		return o.lacks(name)
	}
	if o.kind.Declared {
		part := lentSpec + field - specField
		err := o.takeBack(part, v)
		o.lent[part], o.charged = nil, false
		return err
	}
	return s.store(o.edit().Field(field), name, v)
}

func (o *object) CompareSameType(op syntax.Token, y starlark.Value, _ int) (bool, error) {
	other, ok := y.(*object)
	if !ok {
		return sameness(op, o, false)
	}
	if err := cmp.Or(o.collect(), other.collect()); err != nil {
		return false, err
	}
	return sameness(op, o, reflect.DeepEqual(o.draft().Interface(), other.draft().Interface()))
}

// metadata is that of an object.
type metadata struct {
	opaque
	object *object
}

var metadataFields = append([]string{"name", "namespace", "generateName", "uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp"}, lentNames...)

func (metadata) Type() string { return "metadata" }

func (m metadata) String() string { return spellOut(m) }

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
	if part := slices.Index(lentNames, name); part >= 0 {
		return m.object.lend(part), nil
	}
	return nil, noField(m, name)
}

func (m metadata) SetField(name string, v starlark.Value) (err error) {
	o := m.object
	switch part := slices.Index(lentNames, name); {
	case part >= 0:
		o.open().lent[part] = nil
		return o.takeBack(part, v)
	case !slices.Contains(metadataFields, name):
		return noField(m, name)
	case name != "name" && name != "generateName":
		return wrong("it is the API server's to set", "%s cannot be set", name)
	case o.meta().UID != 0:
		return wrong("make another with ctx.new", "an object that exists cannot be renamed")
	case name == "name":
		metaOf(o.edit()).Name, err = asText(name, v)
	default:
		metaOf(o.edit()).GenerateName, err = asText(name, v)
	}
	return err
}
