package external

import (
	"fmt"
	"time"

	"github.com/loopsim/loopsim/plant/api"
	"github.com/loopsim/loopsim/sim/record"
)

// twoPhase notes its intent and then acts. A pass that finds the intent with no ID
// looks for the tag. Finding nothing proves nothing until the provider's reads have
// caught up, so this is right only while they lag by less than tagWait.
func twoPhase(tagWait time.Duration) once {
	return func(p *pass, step *api.Checkpoint, c call) (api.CloudID, error) {
		if step.State == api.StepMarked {
			doubt := time.Duration(step.At-p.now()) + tagWait
			id, err := c.find()
			if id != "" {
				p.RemarkSafeguard(record.Left, func() string { return fmt.Sprintf("finds %s by its tag, and does not make another", id) })
			}
			if id != "" || err != nil {
				return id, err
			}
			if doubt > 0 {
				return "", wait{doubt, api.Waiting, "an earlier call may yet show"}
			}
		}
		if err := p.mark(step); err != nil {
			return "", err
		}
		return c.make("")
	}
}
