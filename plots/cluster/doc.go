// Package cluster lays a lane out as a picture of the system itself: the controller on the left, the API server in
// the middle and the plant on the right. It works from entities, links, spans and events alone, and knows no canvas.
//
// [New] goes through the whole run once, and gives everything its place. [View.At] then only looks up what is in
// each place. It changes nothing, so it may be called from several goroutines.
//
//	view.go, picture.go   the columns; what a viewer draws
//	controller.go         the controller's queue and workers, and the controllers alongside it
//	objects.go            the API server's objects, and the cache's copies of them
//	messages.go           events and calls, and the arrows that they travel along
//	plant.go              the sections of the plant: readings.go, fleet.go, groups.go and hosts.go
//	cards.go              how one entity looks
//	links.go, cuts.go     the arrows between entities; partitions
//	transfer.go           the block diagram of a plant that is a transfer function
//	slots.go, grid.go     sharing places over time; sharing room among sections
//	text.go               measuring and fitting text
//
// This package is not a stable API.
package cluster
