package kube

import (
	"encoding/json"
	"errors"
	"reflect"
	"time"
)

// Resource is a typed copy of an object, which its holder may change.
type Resource[Spec, Status comparable] struct {
	Meta
	Spec   Spec
	Status Status
}

// Type is a kind whose spec and status are plain Go structs.
type Type[Spec, Status comparable] struct{ *Kind }

// Traits describe a [Type]. They are the fields of [Kind], typed.
type Traits[Spec, Status comparable] struct {
	Aliases                                          []string
	UnconditionalUpdates, Housekeeping, NoGeneration bool
	Protection, Counted, Preamble                    string
	Wants                                            func(Spec) float64
	Admit                                            func(before, after Resource[Spec, Status]) error
	Normalize                                        func(Spec) Spec
	Grace                                            func(Resource[Spec, Status]) time.Duration
	Node                                             func(Resource[Spec, Status]) string
	State                                            func(Resource[Spec, Status]) string
	Describe                                         func(before, after Resource[Spec, Status]) string
	Notable                                          func(before, after Status) bool
}

// Define returns a new kind.
func Define[Spec, Status comparable](name string, traits Traits[Spec, Status]) Type[Spec, Status] {
	t := Type[Spec, Status]{&Kind{Name: name, Aliases: traits.Aliases, UnconditionalUpdates: traits.UnconditionalUpdates, Housekeeping: traits.Housekeeping, NoGeneration: traits.NoGeneration}}
	t.Protection, t.Counted, t.Preamble = traits.Protection, traits.Counted, traits.Preamble
	if traits.Wants != nil {
		t.Wants = func(o *Object) float64 { return traits.Wants(t.View(o).Spec) }
	}
	t.State = func(o *Object) string { return traits.State(t.View(o)) }
	t.Describe = func(before, after *Object) string { return traits.Describe(t.View(before), t.View(after)) }
	if traits.Admit != nil {
		t.Admit = func(before, after *Object) error { return traits.Admit(t.View(before), t.View(after)) }
	}
	if traits.Normalize != nil {
		t.Normalize = func(b Body) Body {
			own := b.(*body[Spec, Status])
			if spec := traits.Normalize(own.spec); spec != own.spec {
				return &body[Spec, Status]{spec, own.status}
			}
			return b
		}
	}
	if traits.Notable != nil {
		t.Notable = func(before, after *Object) bool { return traits.Notable(t.View(before).Status, t.View(after).Status) }
	}
	if traits.Grace != nil {
		t.Grace = func(o *Object) time.Duration { return traits.Grace(t.View(o)) }
	}
	if traits.Node != nil {
		t.Node = func(o *Object) string { return traits.Node(t.View(o)) }
	}
	return t
}

// View returns a typed copy of o, or the zero Resource if o is nil.
func (t Type[Spec, Status]) View(o *Object) Resource[Spec, Status] {
	if o == nil {
		return Resource[Spec, Status]{}
	}
	b := o.Body.(*body[Spec, Status])
	return Resource[Spec, Status]{Meta: o.Meta, Spec: b.spec, Status: b.status}
}

// Object returns r in the form that the store takes.
func (t Type[Spec, Status]) Object(r Resource[Spec, Status]) Object {
	return Object{Meta: r.Meta, Kind: t.Kind, Body: &body[Spec, Status]{r.Spec, r.Status}}
}

// Owning returns the owner references of a child that r controls: none, if r has no UID.
func (t Type[Spec, Status]) Owning(r Resource[Spec, Status]) []OwnerRef {
	if r.UID == 0 {
		return nil
	}
	return []OwnerRef{{Kind: t.Name, Name: r.Name, UID: r.UID, Controller: true, Blocks: true}}
}

type body[Spec, Status comparable] struct {
	spec   Spec
	status Status
}

func (b *body[Spec, Status]) SameSpec(other Body) bool {
	return b.spec == other.(*body[Spec, Status]).spec
}

func (b *body[Spec, Status]) SameStatus(other Body) bool {
	return b.status == other.(*body[Spec, Status]).status
}

func (b *body[Spec, Status]) WithStatus(other Body) Body {
	var status Status
	if other != nil {
		o := other.(*body[Spec, Status])
		if o.spec == b.spec {
			return o
		}
		status = o.status
	}
	if status == b.status {
		return b
	}
	return &body[Spec, Status]{b.spec, status}
}

func (b *body[Spec, Status]) Merge(before, after Body) Body {
	from, to := before.(*body[Spec, Status]), after.(*body[Spec, Status])
	if *b == *from {
		return to
	}
	merged := *b
	mergeFields(reflect.ValueOf(&merged.spec).Elem(), reflect.ValueOf(from.spec), reflect.ValueOf(to.spec))
	mergeFields(reflect.ValueOf(&merged.status).Elem(), reflect.ValueOf(from.status), reflect.ValueOf(to.status))
	return &merged
}

// mergeFields does to Go values what making a JSON merge patch and applying it
// does to documents: objects merge field by field, and all else is replaced.
func mergeFields(into, before, after reflect.Value) {
	switch {
	case into.Kind() == reflect.Struct:
		for i := range into.NumField() {
			mergeFields(into.Field(i), before.Field(i), after.Field(i))
		}
	case before.Equal(after):
	case into.Type() == reflect.TypeFor[Document]():
		into.SetString(string(Document(into.String()).merged(Document(before.String()), Document(after.String()))))
	case into.Kind() == reflect.Pointer && !after.IsNil():
		// What it points to is shared, so the merge is into a copy.
		merged := reflect.New(into.Type().Elem())
		merged.Elem().Set(pointee(into))
		mergeFields(merged.Elem(), pointee(before), after.Elem())
		if into.IsNil() || !into.Elem().Equal(merged.Elem()) {
			into.Set(merged)
		}
	default:
		into.Set(after)
	}
}

func pointee(p reflect.Value) reflect.Value {
	if p.IsNil() {
		return reflect.Zero(p.Type().Elem())
	}
	return p.Elem()
}

func (b *body[Spec, Status]) JSON() (spec, status json.RawMessage, err error) {
	spec, specErr := json.Marshal(b.spec)
	status, statusErr := json.Marshal(b.status)
	return spec, status, errors.Join(specErr, statusErr)
}
