package decl

import "fmt"

// Field is one key of a mapping in a scenario file.
type Field struct {
	Name string
	Doc  string
	Type Type
	// Default is the value as a file would write it, or [Empty], or "" if
	// leaving the key out leaves its variable alone.
	Default  string
	Required bool
}

// FieldNames returns the name of each field.
func FieldNames(fields []Field) []string {
	return Names(fields, func(f Field) string { return f.Name })
}

// Empty is the default of a section: a mapping in which every key is left out.
const Empty = "{}"

// Repeated is the name of a mapping whose keys are documented elsewhere, so the reference does not list them again.
const Repeated = "mapping of the same keys"

// Option declares a key that may be left out.
func Option(name string, t Type, byDefault, doc string) Field {
	return Field{Name: name, Type: t, Default: byDefault, Doc: doc}
}

// Required declares a key that must be given.
func Required(name string, t Type, doc string) Field {
	return Field{Name: name, Type: t, Required: true, Doc: doc}
}

// Section declares a key that holds more keys, each with its own default.
func Section(name string, t Type, doc string) Field { return Option(name, t, Empty, doc) }

// Type says which forms a value may take, and stores it in a Go variable.
type Type struct {
	// Name describes the forms to a reader: "duration or off".
	Name string
	// Scalar is set if the value may be a word, a number or text.
	Scalar *Scalar
	// Fields is set if the value may be a mapping.
	Fields func() []Field
	// Shorthand names the field whose value may stand for the whole mapping.
	Shorthand string
	// Forms are alternative sets of keys. A mapping must give all the keys of exactly
	// one set.
	Forms [][]string
	// Item is set if the value may be a list. It appends an item and returns the type
	// that stores into it. A single value is read as a list of one item.
	Item func() Type
	// Begin, if set, is called before the items of a list are stored, even if the list is empty.
	Begin func()
	// Data is set if the value is a mapping with any keys. It stores the mapping, whose values are
	// nil, bool, string, json.Number, []any and map[string]any.
	Data func(map[string]any) *Problem
	// Check, if set, validates a mapping after all its keys are stored.
	Check func() *Problem
}

// Mapping returns the type of a mapping with these keys.
func Mapping(fields func() []Field) Type { return Type{Name: "mapping", Fields: fields} }

// Checked returns t with a check across its keys.
func (t Type) Checked(check func() *Problem) Type {
	t.Check = check
	return t
}

// Short returns t with a field whose value may stand for the whole mapping.
func (t Type) Short(field string) Type {
	t.Shorthand = field
	return t
}

// List returns the type of a list whose items have the type that item gives.
func List[T any](list *[]T, item func(*T) Type) Type {
	return Type{Name: "list", Item: func() Type {
		var zero T
		*list = append(*list, zero)
		return item(&(*list)[len(*list)-1])
	}}
}

// Problem says what is wrong with a value, and how to fix it.
type Problem struct {
	// Key names the field at fault, if the problem is with a mapping.
	Key  string
	What string
	Hint string
}

func (p *Problem) Error() string { return fmt.Sprintf("%s: %s", p.What, p.Hint) }

// SetDefaults stores the default of each field. It panics if a field's type
// rejects its default.
func SetDefaults(fields []Field) {
	for _, f := range fields {
		switch f.Default {
		case "":
		case Empty:
			SetDefaults(f.Type.Fields())
		default:
			_, p := f.Type.Scalar.Set(f.Default)
			if p != nil {
				panic(fmt.Sprintf("decl: default of %s: %v", f.Name, p))
			}
		}
	}
}

// OnSet returns a copy of t that calls given whenever a value is stored. Use it
// when a missing key means something different from every value.
func (t Type) OnSet(given func()) Type {
	if t.Scalar != nil {
		t = t.Where(func(string) *Problem {
			given()
			return nil
		})
	}
	if fields := t.Fields; fields != nil {
		t.Fields = func() []Field {
			given()
			return fields()
		}
	}
	return t
}
