package custom

import (
	"slices"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/kube/manager"
	"github.com/loopsim/loopsim/sim/record"
)

// The part's keys in a scenario.
const (
	KindsKey   = "kinds"
	ObjectsKey = "objects"
)

// Part is the kinds that a scenario declares, and their objects.
var Part = &plant.Part{
	Name: api.CustomPart, Keys: []string{KindsKey, ObjectsKey}, Hint: "declare a kind under kinds", Duty: "reconciles the scenario's own kinds",
	Options: plant.Options{Shared: kindsField, Top: objectsField},
	Check:   checkObjects, Start: start,
	Actions: []plant.ActionType{
		{Name: "createCustom", New: plant.NewAction[create], ExampleFor: exampleWith(", name: extra, spec: {size: 1}"), Example: "{kind: Order, name: web, spec: {size: 1}}",
			Doc: "Creates an object of one of the scenario's own kinds, as kubectl would. It does nothing if the name is taken."},
		{Name: "patchCustom", New: plant.NewAction[patch], ExampleFor: exampleWith(", spec: {size: 2}"), Example: "{kind: Order, name: web, spec: {size: 2}}",
			Doc: "Edits objects of one of the scenario's own kinds with a merge patch: maps merge, null removes a field, and a list is replaced whole."},
		{Name: "deleteCustom", New: plant.NewAction[remove], ExampleFor: exampleWith(""), Example: "{kind: Order, name: web}", Offers: offerDelete,
			Doc: "Deletes objects of one of the scenario's own kinds, as kubectl would. Finalizers delay that, and the garbage collector deletes their dependents."},
	},
	Signals: []decl.Signal{{Name: "terminating", Unit: decl.Objects, Doc: "Objects of the scenario's own kinds that have been deleted, and still wait for a finalizer."}},
	Counters: []plant.Metric{
		plant.MetricOf(decl.Metric{Name: "objectCreates", Doc: "Objects of the scenario's own kinds that the controller created."},
			func(w *watcher, _ *manager.Group) float64 { return float64(w.creates) }),
		plant.MetricOf(decl.Metric{Name: "objectDeletes", Doc: "Objects of the scenario's own kinds that the controller deleted."},
			func(w *watcher, _ *manager.Group) float64 { return float64(w.deletes) }),
	},
	Specialize: specialize,
}

// terminating is the part's one fixed signal. The signals of the declared kinds follow it.
const terminating plant.Signal = 0

func specialize(base *plant.Part, c *plant.Config, noCluster bool) *plant.Part {
	part, gauges := *base, gaugesOf(c)
	part.Signals = slices.Concat(base.Signals, Signals(c))
	part.Observe = func(o *plant.Observer) any { return observe(o, gauges) }
	if noCluster && len(gauges) > 0 {
		part.Noun, part.Output, part.Describe = "the scenario's own kinds", defaultOutput(gauges), describeLoop
		part.ReviseSignal = func(s *decl.Signal) {
			if s.Unit == decl.Pods { // with no cluster, these count nothing and aim at nothing
				s.Setpoint, s.Charted = "", false
			}
		}
	}
	return &part
}

// defaultOutput returns the first signal that sums a field or, if there is none, the count of the last kind.
func defaultOutput(gauges []gauge) string {
	if i := slices.IndexFunc(gauges, func(g gauge) bool { return g.path != nil }); i >= 0 {
		return gauges[i].Name
	}
	return gauges[len(gauges)-1].Name
}

func describeLoop(c *plant.Config, _ plant.Design, loop *record.Loop) {
	names := decl.And(decl.Names(c.Kinds, func(k *kube.Kind) string { return k.Name }))
	loop.Plant, loop.PlantDelay, loop.Hears = names+" objects", "no delay", "changes of objects"
	loop.Output, loop.Setpoint, loop.Measures = c.Parts.Named(api.CustomPart).Output, "", nil
	loop.Spec, loop.Aims = "", "the spec"
}

// exampleWith returns an action's example for the scenario's first kind, followed by more options.
func exampleWith(options string) func(plant.Situation) string {
	return func(s plant.Situation) string {
		if len(s.Kinds) == 0 {
			return ""
		}
		return "{kind: " + s.Kinds[0].Name + options + "}"
	}
}
