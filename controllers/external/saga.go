package external

import (
	"errors"
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
)

// saga builds a stack of five resources, each inside the one before. No transaction spans
// them, so it achieves all or nothing by undoing the completed steps.
type saga struct {
	*resources
	// compensates says whether an error that retry treats as final starts a rollback.
	compensates bool
	retry       retry
}

func (s saga) converge(rec *reconciliation) error {
	switch undo := rec.ledger.Rollback; {
	case undo.Done && undo.Generation != rec.cluster.Generation:
		if err := s.startOver(rec); err != nil {
			return err
		}
	case undo.Because != "": // the decision stands, even if the step would now succeed
		return s.compensate(rec, undo.Because)
	}
	var parent api.CloudID
	for i, t := range s.types {
		have, err := s.ensure(rec, &rec.ledger.Steps[i], api.Order{Type: t, Parent: parent})
		// A stack that was once complete is repaired, and never torn down because of an error.
		if err != nil && s.compensates && s.retry.isFinal(err) && !rec.ledger.Built {
			because := fmt.Sprintf("step %d, the %s, failed (%v)", i+1, t, err)
			rec.Remark("compensated", func() string { return "starts to roll back, because " + because })
			return s.compensate(rec, because)
		}
		if err != nil {
			return err
		}
		parent = have.ID
	}
	rec.ledger.Built = true
	return nil
}

func (s saga) compensate(rec *reconciliation, because string) error {
	if err := s.release(rec, because); err != nil {
		return mustRetry{err}
	}
	return permanentError{errors.New("rolled back, because " + because)}
}

// startOver begins again for a new spec, with new tokens. It saves the ledger before any call.
// Otherwise a deletion could see the rollback as done, and skip the new resources.
func (s saga) startOver(rec *reconciliation) error {
	rec.ledger.Rollback = api.Rollback{}
	for i, step := range rec.ledger.Steps {
		rec.ledger.Steps[i] = api.Checkpoint{Attempt: step.Attempt + 1}
	}
	return rec.save()
}
