package external

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
)

var errMarked = errors.New("the call is marked as made, but no result was recorded")

// markFirst records the call and then makes it: at most once. If the call fails, or the
// controller crashes just before it, the mark keeps the call from ever being made.
type markFirst struct{}

func (markFirst) do(rec *reconciliation, step *api.Checkpoint, c call) (api.CloudID, error) {
	if step.State == api.StepMarked {
		return "", permanentError{errMarked}
	}
	if err := rec.mark(step); err != nil {
		return "", err
	}
	return c.make("")
}
