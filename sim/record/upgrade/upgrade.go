// Package upgrade opens a saved recording of any released version. It alone knows
// the old shapes.
//
// Version 1 had no entities, findings or typed attributes, and its viewers knew
// each part by name. So this package names them too, as they were then, and never
// imports them: what an old file means must not change when the model does. It
// reruns nothing, for the same reason.
//
// version1.go has the fields that are gone, and the order of the conversion steps.
// events.go gives events their attributes, loop.go gives signals their hints, and
// entities.go and database.go rebuild the entities.
//
// This package is not a stable API.
package upgrade

import "github.com/loopsim/loopsim/sim/record"

// Decode reads a recording, and converts one of an earlier version.
func Decode(data []byte) (*record.Recording, error) { return record.Decode(data, fromVersion1) }
