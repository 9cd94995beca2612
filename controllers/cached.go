package controllers

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/decl"
	"github.com/loopsim/loopsim/sim/kube/client"
	"github.com/loopsim/loopsim/sim/kube/manager"
)

// Cached is the design that controller-runtime gives you: the reconciler of level.go, reading
// from the informers' caches. Its reads cost nothing. But its writes go to the API server and
// reach the cache later, so a reconcile can see the gap that the previous reconcile closed,
// and close it a second time.
type Cached struct {
	loopOptions
	guard guard
	ttl   time.Duration
}

type guard string

const (
	noGuard           guard = "none"
	guardExpectations guard = "expectations"
	guardNames        guard = "names"
	guardOwnWrites    guard = "read-your-writes"
)

// Fields declares the options.
func (d *Cached) Fields() []decl.Field {
	return append([]decl.Field{
		decl.Option("guard", decl.Word(&d.guard, noGuard, guardExpectations, guardNames, guardOwnWrites), "none",
			"What prevents a stale cache from causing a second create: counting the events that are still expected, fixed Pod names, or reads that wait for the cache."),
		decl.Option("ttl", decl.DurationOrNever(&d.ttl), "5m", "With guard: expectations, how long to wait for those events before acting anyway."),
	}, d.fields()...)
}

// Setup runs the reconciler on reads from the cache, with the chosen guard.
func (d *Cached) Setup(m *manager.Manager, sensors api.Sensors) {
	r := d.reconciler(m.Cache, sensors)
	switch d.guard {
	case guardExpectations:
		r.scaler = newExpectations(m, r.pods, d.ttl)
	case guardNames:
		r.scaler = fixedNames{generatedNames{r.pods}}
	case guardOwnWrites:
		r.clusters, r.pods = client.For(api.Clusters, m.CacheAfterWrites), client.For(api.Pods, m.CacheAfterWrites)
	case noGuard:
	}
	d.run(m, sensors, r)
}

// Loop describes the controller.
func (d *Cached) Loop() Loop {
	loop := d.loop(api.ByCache)
	if d.guard != noGuard {
		loop.Decides += ", guarded by " + string(d.guard)
	}
	if d.guard == guardExpectations || d.guard == guardNames {
		loop.Files = append([]string{string(d.guard) + ".go"}, loop.Files...)
	}
	loop.Files = append(loop.Files, "cached.go")
	return loop
}
