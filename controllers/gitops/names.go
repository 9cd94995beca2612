package gitops

import "github.com/loopsim/loopsim/sim/record"

// What its remarks are about.
const (
	remarkApplied record.Reason = "applied" // a new commit is synced
	remarkHealed  record.Reason = "healed"  // one is synced again, over a difference
)
