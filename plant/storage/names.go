package storage

import "github.com/loopsim/loopsim/sim/record"

// NoLostVolume is its invariant.
const NoLostVolume = "no-lost-volume"

// What its events in the plant are.
const (
	reasonGrown   record.Reason = "grown"   // a filesystem was made larger
	reasonLimited record.Reason = "limited" // the provider put a resize off
)
