package external

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/record"
)

// twoPhase records its intent and then acts. A reconcile that finds the intent but no ID
// searches by tag. An empty result proves nothing until the provider's reads have caught up,
// so this is correct only while they lag by less than tagWait.
type twoPhase struct{ tagWait time.Duration }

func (t twoPhase) do(rec *reconciliation, step *api.Checkpoint, c call) (api.CloudID, error) {
	if step.State == api.StepMarked {
		remaining := time.Duration(step.At-rec.now()) + t.tagWait
		id, err := c.find()
		if id != "" {
			rec.RemarkSafeguard(record.Left, func() string { return fmt.Sprintf("finds %s by its tag, and does not create another", id) })
		}
		if id != "" || err != nil {
			return id, err
		}
		if remaining > 0 {
			return "", waitError{remaining, api.Waiting, "the result of an earlier call may still appear"}
		}
	}
	if err := rec.mark(step); err != nil {
		return "", err
	}
	return c.make("")
}
