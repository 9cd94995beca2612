package cloud

import "github.com/loopsim/loopsim/sim/record"

// Its invariants.
const (
	NoLeaks      = "no-leaks"
	NoDuplicates = "no-duplicates"
)

// The actor of its events, the verb of a notification, and the signal that is 0 while all is well.
const (
	actor           = "cloud"
	verbSent        = "sent"
	outOfSyncSignal = "outOfSync"
)

// What its events in the plant are.
const (
	reasonReplayed  record.Reason = "replayed"  // the provider knew a token, and did nothing
	reasonForgotten record.Reason = "forgotten" // a token had expired, so the provider acted on it again
)
