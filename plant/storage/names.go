package storage

import "github.com/loopsim/loopsim/sim/record"

// NoLostVolume is the name of the part's invariant.
const NoLostVolume = "no-lost-volume"

// These are the reasons of the storage loops' events.
const (
	reasonGrown   record.Reason = "grown"   // a filesystem was made larger
	reasonLimited record.Reason = "limited" // the provider put a resize off
)
