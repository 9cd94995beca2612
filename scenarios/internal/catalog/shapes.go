package catalog

import (
	"slices"
	"sync"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/plant/parts"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Everything returns every signal and metric that some plant has.
var Everything = sync.OnceValue(func() *plant.Shape { return parts.All.Everything() })

// Invariants returns the built-in invariants. All are checked in every lane, but most can be broken only if the
// plant has a certain part.
var Invariants = sync.OnceValue(func() []decl.Invariant {
	all := slices.Concat(plant.Invariants, ofAllParts(func(p *plant.Part) []decl.Invariant { return p.Invariants }))
	return documented(all, func(i decl.Invariant) string { return i.Name })
})

// Loads returns the quantities that a CSV file can drive.
var Loads = sync.OnceValue(func() []plant.Load { return ofAllParts(func(p *plant.Part) []plant.Load { return p.Loads }) })

func ofAllParts[T any](declared func(*plant.Part) []T) (all []T) {
	for _, p := range parts.All {
		all = append(all, declared(p)...)
	}
	return all
}

var shapes sync.Map

// Shape returns the shape of a plant with the wanted parts. The same parts always give the same pointer.
func Shape(wanted ...api.Part) *plant.Shape {
	var key []byte
	for _, p := range parts.All.Select(wanted...) {
		key = append(append(key, p.Name...), ' ')
	}
	shape, known := shapes.Load(string(key))
	if !known {
		shape, _ = shapes.LoadOrStore(string(key), parts.All.Shape(wanted...))
	}
	return shape.(*plant.Shape)
}

// documented sorts a list into the order of [parts.Documented].
func documented[T any](list []T, name func(T) string) []T {
	return decl.SortByName(list, parts.Documented, name)
}

// Bindings returns what scripts get of the parts.
var Bindings = sync.OnceValue(func() (all []api.Binding) {
	for _, p := range parts.All {
		if p.Script != nil {
			b := *p.Script
			b.Part = p.Name
			all = append(all, b)
		}
	}
	return all
})

// CallKinds returns the kinds that a call can be about.
var CallKinds = sync.OnceValue(func() []*kube.Kind {
	var outside []*kube.Kind
	for _, p := range parts.All {
		if p.Calls != nil {
			outside = append(outside, p.Calls)
		}
	}
	return slices.Concat(api.Kinds, documented(outside, func(k *kube.Kind) string { return k.Name }), []*kube.Kind{manager.LeaderLease})
})
