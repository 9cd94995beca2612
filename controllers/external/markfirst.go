package external

import (
	"errors"

	"github.com/loopsim/loopsim/plant/api"
)

var errMarked = errors.New("the call is marked as made, with nothing to show for it")

// markFirst notes the call and then makes it: at most once. If the call fails, or a
// crash comes before it, the mark keeps it from ever being made.
func markFirst(p *pass, step *api.Checkpoint, c call) (api.CloudID, error) {
	if step.State == api.StepMarked {
		return "", hopeless{errMarked}
	}
	if err := p.mark(step); err != nil {
		return "", err
	}
	return c.make("")
}
