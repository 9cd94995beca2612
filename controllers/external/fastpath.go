package external

import (
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim"
	"github.com/loopsim/loopsim/sim/kube"
	"github.com/loopsim/loopsim/sim/record"
)

// pace says which passes go to the cloud. A period of zero is never.
type pace interface {
	// skip reports whether a pass can end at once, and when to look again if so.
	skip(*pass) (next time.Duration, skip bool)
	// checked notes that a pass found all well, and says when to look again.
	checked(*pass) (next time.Duration)
}

// everyPass compares whenever it is woken.
type everyPass struct{ period time.Duration }

func (everyPass) skip(*pass) (time.Duration, bool) { return 0, false }

func (e everyPass) checked(*pass) time.Duration { return e.period }

// fastPath trusts a spec that has been met to stay met, until its next check is due.
// A change in the cloud moves no generation, so with no checks it is never seen.
type fastPath struct {
	period time.Duration
	// due is in memory, since a time in the status would be a write for each check.
	// A crash only brings the checks forward.
	due map[kube.UID]sim.Time
}

func (f fastPath) skip(p *pass) (time.Duration, bool) {
	if p.ledger.ObservedGeneration != p.cluster.Generation || p.ledger.Condition.Reason != api.Provided {
		return 0, false
	}
	left := max(f.due[p.cluster.UID]-p.Now(), 0)
	if f.period == 0 {
		left = 0
	} else if left == 0 {
		return 0, false
	}
	p.HoldBack(&trusting)
	return left, true
}

var trusting = record.Hold{Code: "fast-path", Text: "did not ask the cloud, as its status said that all was well"}

func (f fastPath) checked(p *pass) time.Duration {
	f.due[p.cluster.UID] = p.Now() + f.period
	return f.period
}
