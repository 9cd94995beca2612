// Package plant is the framework for the parts of the plant. The plant is the system being
// controlled, and holds the true state. A controller sees it only through the API server and
// the sensors, and both can lag. Observers see the true state, and never read the
// Recording, so the results are the same with recording on or off.
//
// Each part is a package beneath this one that declares a [Part], and plant/parts lists
// them. This package knows the clusters and their counts of Pods, and nothing else of any part.
//
//	part.go, shape.go              what a part declares; which parts a scenario has
//	config.go, spec.go, fleet.go   the options, the clusters' spec, and their names
//	plant.go, census.go            building a plant; the true counts
//	action.go, onclusters.go       what the timeline does, and to which clusters
//	observer.go, controller.go     the hooks by which a part watches a lane
//	signals.go, metrics.go         signals, and what sums them up
//	invariants.go, bounds.go       violations, and a scenario's own invariants
//	findings.go                    findings that stay open while a condition holds
//
// This package is not a stable API.
package plant
