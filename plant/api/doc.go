// Package api is all that a controller may know of the plant: the kinds of
// object that it reads and writes, and the sensors that it can ask.
//
// What is true lives in the rest of plant, which no controller imports.
//
// Read cluster.go and pod.go first, which are the setpoint and what is counted, and
// then [Sensors]. What a controller asks or commands is an interface here, which the
// plant implements: [Database], [Cloud], and [Process] for a loop that answers "how
// much". A [Role] is how a design says what it needs and what it looks after.
//
// Scripts get the kinds' fields by reflection, so renaming one breaks them.
//
// This package is not a stable API.
package api
