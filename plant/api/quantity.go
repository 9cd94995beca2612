package api

import "github.com/loopsim/loopsim/sim/decl"

// Quantity is a size as it was written, such as 1024Mi.
type Quantity string

// Canonical returns the quantity as the API server stores it in a built-in kind, such as 1Gi.
func (q Quantity) Canonical() Quantity {
	if q == "" {
		return q
	}
	bytes, _ := decl.ParseSize(string(q)) // it was checked when it was read
	return Quantity(decl.FormatSize(bytes))
}

// Type declares an option whose value is a Quantity. The value keeps its spelling.
func (q *Quantity) Type() decl.Type {
	return decl.Type{Name: "size", Scalar: &decl.Scalar{Syntax: decl.Quantity, Set: func(text string) (string, *decl.Problem) {
		_, problem := decl.ParseSize(text)
		*q = Quantity(text)
		return text, problem
	}}}
}
