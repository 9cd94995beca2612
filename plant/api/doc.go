// Package api is all that a controller may know of the plant: the kinds of
// object that it reads and writes, and the sensors that it can ask.
//
// The true state is in the rest of plant, which no controller imports.
//
// Read cluster.go and pod.go first, which define the setpoint and the objects that are
// counted, and then [Sensors]. Each system that a controller queries or commands is an
// interface here, which the plant implements: [Database], [Cloud], and [Process] for a
// classical control loop. A design uses a [Role] to say what it needs and what it manages.
//
// Scripts get the kinds' fields by reflection, so renaming a field can break scripts.
//
// This package is not a stable API.
package api
