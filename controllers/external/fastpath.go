package external

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// checkSchedule decides which reconciles call the cloud. A period of zero means no periodic
// check.
type checkSchedule interface {
	// skip reports whether a reconcile can end at once and, if so, when to requeue.
	skip(*reconciliation) (next time.Duration, skip bool)
	// checked records a successful check, and returns when to requeue.
	checked(*reconciliation) (next time.Duration)
}

// alwaysCheck compares with the cloud in every reconcile.
type alwaysCheck struct{ period time.Duration }

func (alwaysCheck) skip(*reconciliation) (time.Duration, bool) { return 0, false }

func (e alwaysCheck) checked(*reconciliation) time.Duration { return e.period }

// fastPath assumes that a spec that was met is still met, until the next check is due. A
// change in the cloud does not raise the generation, so without periodic checks it is never
// noticed.
type fastPath struct {
	period time.Duration
	// due is kept in memory, because a time in the status would cost a write for each check. A
	// crash only makes the checks happen earlier.
	due map[kube.UID]sim.Time
}

func (f fastPath) skip(rec *reconciliation) (time.Duration, bool) {
	if rec.ledger.ObservedGeneration != rec.cluster.Generation || rec.ledger.Condition.Reason != api.Provided {
		return 0, false
	}
	left := max(f.due[rec.cluster.UID]-rec.Now(), 0)
	if f.period == 0 {
		left = 0
	} else if left == 0 {
		return 0, false
	}
	rec.HoldBack(&skippedCloud)
	return left, true
}

var skippedCloud = record.Hold{Code: "fast-path", Text: "did not check the cloud, because its status said Ready"}

func (f fastPath) checked(rec *reconciliation) time.Duration {
	f.due[rec.cluster.UID] = rec.Now() + f.period
	return f.period
}
