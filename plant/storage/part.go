package storage

import (
	"github.com/loopsim/loopsim/plant"
	"github.com/loopsim/loopsim/sim/decl"
)

// Part is the claims and their volumes. A database starts the [System] that serves them.
var Part = &plant.Part{
	Name: "storage", Always: true, Observe: observe,
	Actions: []plant.ActionType{
		{Name: "failVolumes", New: plant.NewAction[failVolumes], Example: "{operation: resize, for: 10m}",
			Doc: "Operations on volumes fail halfway, and are retried with backoff."},
	},
	Invariants: []decl.Invariant{
		{Name: NoLostVolume, Doc: "No claim of a live cluster is deleted, except that of an instance which its spec no longer asks for."},
	},
}
