package cloud

import "github.com/loopsim/loopsim/sim/record"

// These are the names of the cloud's invariants.
const (
	NoLeaks      = "no-leaks"
	NoDuplicates = "no-duplicates"
)

// These are the actor of the cloud's events, the verb of a notification, and the signal that is 0 while all
// clusters are in sync.
const (
	actor           = "cloud"
	verbSent        = "sent"
	outOfSyncSignal = "outOfSync"
)

// These are the reasons of the cloud's events.
const (
	reasonReplayed  record.Reason = "replayed"  // the provider knew a token, and did nothing
	reasonForgotten record.Reason = "forgotten" // a token had expired, so the provider acted on it again
)
