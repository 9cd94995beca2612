package gitops

import "github.com/loopsim/loopsim/sim/record"

// These are the reasons of the syncer's remarks.
const (
	remarkApplied record.Reason = "applied" // a new commit is synced
	remarkHealed  record.Reason = "healed"  // a commit is synced again, to undo drift
)
