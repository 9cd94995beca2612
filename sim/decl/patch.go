package decl

import (
	"slices"
	"strings"
)

// Patch holds values for some of the keys of a T, so that they can be stored in
// any T later. The zero value changes nothing.
type Patch[T any] struct {
	declare func(*T) []Field
	Values  []PatchValue
}

// PatchValue is one value of a [Patch], in its canonical spelling.
type PatchValue struct {
	// Path is the key, and the sections that it is in.
	Path []string
	Text string
}

// Fields declares the keys with no defaults, so that a key left out stays as it is.
func (p *Patch[T]) Fields(declare func(*T) []Field) []Field {
	p.declare = declare
	return p.capture(nil, declare(new(T)))
}

func (p *Patch[T]) capture(section []string, fields []Field) []Field {
	for i, f := range fields {
		path := append(slices.Clip(section), f.Name)
		fields[i].Default = ""
		if f.Type.Scalar == nil {
			fields[i].Type.Fields = func() []Field { return p.capture(path, f.Type.Fields()) }
			continue
		}
		scalar := *f.Type.Scalar
		scalar.Set = func(text string) (string, *Problem) {
			canonical, problem := f.Type.Scalar.Set(text)
			if problem == nil {
				p.Values = append(p.Values, PatchValue{path, canonical})
			}
			return canonical, problem
		}
		fields[i].Type.Scalar = &scalar
	}
	return fields
}

// Apply stores the values.
func (p *Patch[T]) Apply(into *T) { p.Bind(into)() }

// Bind looks up the keys once, and returns a function that stores the values.
// Calling that function is much cheaper than Apply.
func (p *Patch[T]) Bind(into *T) (apply func()) {
	scalars := make([]*Scalar, len(p.Values))
	for i, v := range p.Values {
		t := Mapping(func() []Field { return p.declare(into) })
		for _, key := range v.Path {
			fields := t.Fields()
			t = fields[slices.IndexFunc(fields, func(f Field) bool { return f.Name == key })].Type
		}
		scalars[i] = t.Scalar
	}
	return func() {
		for i, v := range p.Values {
			_, _ = scalars[i].Set(v.Text) // the text was already validated
		}
	}
}

// String describes the values: "replicas is set to 3, and version to 18".
func (p *Patch[T]) String() string {
	words := make([]string, len(p.Values))
	for i, v := range p.Values {
		verb := " to "
		if i == 0 {
			verb = " is set to "
		}
		name := v.Path[len(v.Path)-1]
		if !strings.Contains(name, "_") { // a setting of Postgres, such as work_mem, is known by its own name
			name = strings.Join(v.Path, ".")
		}
		words[i] = name + verb + v.Text
	}
	return And(words)
}

// Given returns a problem if the patch is empty.
func (p *Patch[T]) Given(example string) *Problem {
	if len(p.Values) == 0 {
		return &Problem{What: "this changes nothing", Hint: "give a key, such as " + example}
	}
	return nil
}
