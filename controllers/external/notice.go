package external

import (
	"fmt"

	"github.com/loopsim/loopsim/plant/api"
)

// notice announces each generation of the spec that it sees. A second resource can
// be swept up later, and a second message cannot.
type notice struct {
	cloud api.Cloud
	once  once
}

func (n notice) converge(p *pass) error {
	step := &p.ledger.Steps[0]
	if p.ledger.Announcing != p.cluster.Generation {
		p.ledger.Announcing, *step = p.cluster.Generation, api.Checkpoint{}
	}
	if step.ID != "" {
		return nil
	}
	message := api.Notification{Tags: p.tags(0), Generation: p.cluster.Generation}
	id, err := n.once(p, step, call{
		token: fmt.Sprintf("uid%d/generation/%d", p.cluster.UID, p.cluster.Generation),
		make: func(token string) (api.CloudID, error) {
			message.Token = token
			return n.cloud.Notify(p.Context, message)
		},
		find: func() (api.CloudID, error) { return n.cloud.FindSent(p.Context, message) },
	})
	if err == nil {
		*step = api.Checkpoint{State: api.StepMade, ID: id, At: p.now()}
	}
	return err
}
