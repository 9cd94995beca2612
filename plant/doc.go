// Package plant is what the parts of the plant are built on. The plant is the thing being
// controlled, and holds what is true. A controller sees it only through the API server and
// the sensors, both of which can be late. Observers see it as it is, and never read the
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
