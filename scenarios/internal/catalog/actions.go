package catalog

import (
	"slices"
	"sync"

	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/kube/fault"
)

// general lists the actions that belong to no part: edits of the setpoint, and faults in the controller and the
// API server.
var general = []plant.ActionType{
	{Name: "set", New: plant.NewAction[set], Example: "{replicas: 5}", ExampleFor: setExample, Hides: hideFromSet,
		Doc: "Edits the cluster's spec, or a linear plant's target."},
	{Name: "dropEvents", New: newEventFault(fault.Drop), Example: "{count: 1}", Offers: offerOnEvent,
		Doc: "Events reach the cache and never the controller."},
	{Name: "duplicateEvents", New: newEventFault(fault.Duplicate), Example: "{count: 1}", Offers: offerOnEvent,
		Doc: "Events are delivered to the controller twice."},
	{Name: "reorderEvents", New: newEventFault(fault.Reorder), Example: "{count: 1}", Offers: offerOnEvent,
		Doc: "An event is delayed until the next one of its kind has been delivered, or for a minute if there is none."},
	{Name: "stallWatch", New: plant.NewAction[stallWatch], Example: "{kind: Pod, for: 30s}", Offers: offerOnWatch,
		Doc: "Events are delayed, and then arrive in order, 1ms apart."},
	{Name: "breakWatch", New: plant.NewAction[breakWatch], Example: "{kind: Pod, for: 30s}", Offers: offerOnWatch,
		Doc: "The watch loses its events, and the informer then lists again."},
	{Name: "crashController", New: plant.NewAction[crashController], Example: "{for: 30s}", ExampleFor: crashExample, Hides: needsCluster("staleBy"), Offers: offerCrash,
		Doc: "The controller loses its memory, and restarts from a fresh list."},
	{Name: "restartController", New: plant.NewAction[restartController], Example: "{for: 10s}",
		Doc: "The controller is told to stop, as in an upgrade, and a new process starts. A script's onShutdown handler runs first."},
	{Name: "pauseController", New: plant.NewAction[pauseController], Example: "{for: 30s}", Offers: offerPause,
		Doc: "The controller freezes, and then resumes where it was, with its old state."},
	{Name: "failCalls", New: plant.NewAction[failCalls], Example: "{verb: create, count: 3}", Offers: offerFailCall,
		Doc: "The controller's API calls fail."},
	{Name: "slowCalls", New: plant.NewAction[slowCalls], Example: "{latency: 2s, for: 30s}", Offers: offerSlowCall,
		Doc: "The controller's API calls take longer."},
	{Name: "apiOutage", New: plant.NewAction[apiOutage], Example: "{for: 30s}", Offers: offerOutage,
		Doc: "Nothing can reach the API server: no controller, kubelet, scheduler or user."},
	{Name: "shuffleOrder", New: plant.NewAction[shuffleOrder], Example: "{variant: 1, for: 1m}",
		Doc: "Events, workers and calls that are ready at the same instant go in a random order, as real goroutines do. Nothing is delayed or lost."},
	{Name: "sensorOutage", New: plant.NewAction[sensorOutage], Example: "{sensor: disk, for: 5m}", ExampleFor: sensorOutageExample, Hides: needsCluster("mode"),
		Doc: "One of the controller's sensors fails, or stops responding."},
}

func crashExample(s plant.Situation) string {
	if s.Standalone == nil {
		return ""
	}
	return "{for: " + s.Awhile + "}"
}

func needsCluster(name string) func(*plant.Shape, string) bool {
	return func(s *plant.Shape, option string) bool { return option == name && s.Standalone != nil }
}

// Actions returns what a timeline entry can do.
var Actions = sync.OnceValue(func() []plant.ActionType {
	all := slices.Concat(general, ofAllParts(func(p *plant.Part) []plant.ActionType { return p.Actions }))
	return documented(all, func(a plant.ActionType) string { return a.Name })
})

// Action returns the action with a name, or nil.
func Action(name string) *plant.ActionType {
	all := Actions()
	for i := range all {
		if all[i].Name == name {
			return &all[i]
		}
	}
	return nil
}
