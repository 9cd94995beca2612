// Package star runs a controller that is written in Starlark.
//
// A script gets what a built-in controller gets, a client and some sensors, and so
// meets the same faults:
//
//	def reconcile(ctx, key):
//	    cluster, err = ctx.get("PostgresCluster", key)
//	    ...
//
// [Compile] runs its top level once and freezes the globals. All lanes then share
// the [Program], and the only state is ctx.memory, which belongs to one life of one
// process. A call blocks the worker's coroutine inside the interpreter, and a crash
// unwinds through it.
//
// What a script can say is declared once, with its doc line:
//
//	settings.go  controller(), which says what wakes it and what it needs
//	objects.go   ctx's calls to the API server
//	plant.go     its sensors and actuators; binding.go makes those that a part declares
//	ctx.go       the rest of it
//	kinds.go     the kinds, whose fields are those of plant/api
//	document.go  the free-form spec and status of a kind that a scenario declares
//	invariant.go what an invariant can call
//
// Starlark counts steps, but one step can double a string or walk a billion
// items. So rewrite.go sends each such step through meter.go, which charges for it
// beforehand. The count depends on the script alone, never on the heap or the
// clock, so a runaway stops at the same place in every run.
//
// This package is not a stable API. What a script can say is one.
package star
