package external

import (
	"errors"
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
)

// saga builds a stack of five resources, each in the one before. No transaction
// spans them, so it gets all or nothing by undoing what it has done.
type saga struct {
	*resources
	// turnsBack picks the errors that end the attempt.
	turnsBack func(error) bool
}

func (s saga) converge(p *pass) error {
	switch undo := p.ledger.Rollback; {
	case undo.Done && undo.Generation != p.cluster.Generation:
		if err := s.startOver(p); err != nil {
			return err
		}
	case undo.Because != "": // the decision stands, even if the step would now succeed
		return s.compensate(p, undo.Because)
	}
	var parent api.CloudID
	for i, t := range s.types {
		have, err := s.ensure(p, &p.ledger.Steps[i], api.Order{Type: t, Parent: parent})
		// A stack that has served is mended, and never torn down over an error.
		if err != nil && s.turnsBack(err) && !p.ledger.Built {
			because := fmt.Sprintf("step %d, the %s, failed (%v)", i+1, t, err)
			p.Remark("compensated", func() string { return "turns back, as " + because })
			return s.compensate(p, because)
		}
		if err != nil {
			return err
		}
		parent = have.ID
	}
	p.ledger.Built = true
	return nil
}

func (s saga) compensate(p *pass, because string) error {
	if err := s.release(p, because); err != nil {
		return mustRetry{err}
	}
	return hopeless{errors.New("rolled back, as " + because)}
}

// startOver begins again for a new spec, with new tokens. That is saved before any
// call, or a deletion might find the rollback done and look for nothing.
func (s saga) startOver(p *pass) error {
	p.ledger.Rollback = api.Rollback{}
	for i, step := range p.ledger.Steps {
		p.ledger.Steps[i] = api.Checkpoint{Attempt: step.Attempt + 1}
	}
	return p.save()
}
