package controllers

import (
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
)

// Variants is a controller type that stands for two designs: a usual one, and another for a
// plant that has a certain part. For example, the type "edge" is [Edge] on Pods, and package
// runbook's Edge on a database. Both designs must have the same Role.
type Variants struct {
	// Design is the usual design.
	Design
	// Other replaces it on a plant that has Part. Its Fields are only the options that
	// the usual design lacks.
	Other Design
	Part  api.Part
}

// Fields declares the options of both designs, since a scenario's options are read before its
// plant is known.
func (v Variants) Fields() []decl.Field {
	return append(v.Design.Fields(), v.Other.Fields()...)
}

// ForPlant returns the design to run on a plant, given which parts the plant has.
func ForPlant(d Design, has func(api.Part) bool) Design {
	v, ok := d.(Variants)
	switch {
	case !ok:
		return d
	case has(v.Part):
		return v.Other
	default:
		return v.Design
	}
}
