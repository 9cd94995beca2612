// Package decl is how an option, signal or metric is declared: once, beside
// the code that uses it, with its doc line and its default.
//
// A declaration binds a name to a typed Go variable, as package flag does:
//
//	decl.Option("workers", decl.Count(&o.Workers, 1, 1000), "1", "Reconciles that may run at once.")
//
// Reading a scenario, its error messages, the JSON Schema, `loopsim explain`
// and the reference page all walk these declarations, so they cannot disagree.
//
// This package is not a stable API.
package decl
